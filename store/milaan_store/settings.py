"""Settings are environment variables, read when they are used."""

import os
from pathlib import Path

from platformdirs import user_data_path

from milaan_engine.errors import MilaanError
from milaan_engine.settings import number


def home() -> Path:
    """The data folder. It holds people's texts, so only its owner may enter it."""
    folder = Path(os.environ.get("MILAAN_HOME") or user_data_path("milaan")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise MilaanError(f"MILAAN_HOME: {folder}: {error.strerror}", "setting") from error
    return folder


def database_url() -> str:
    return os.environ.get("MILAAN_DATABASE_URL") or f"sqlite:///{home() / 'milaan.db'}"


def broker_url() -> str | None:
    """None means the embedded broker, a folder under `home()`."""
    return os.environ.get("MILAAN_BROKER_URL") or None


def lease_seconds() -> int:
    """How long a silent worker keeps a job."""
    return number("MILAAN_LEASE_SECONDS", 20)


def max_upload_bytes() -> int:
    return number("MILAAN_MAX_UPLOAD_MB", 500) * 2**20
