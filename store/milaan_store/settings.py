"""Settings are environment variables, read when they are used."""

import os
from pathlib import Path

from platformdirs import user_data_path

from milaan_engine.errors import MilaanError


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


def number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise MilaanError(f"{name} must be a whole number above 0, not {value!r}", "setting")
    return int(value)


def flag(name: str) -> bool:
    value = (os.environ.get(name) or "0").lower()
    if value not in ("1", "true", "yes", "0", "false", "no"):
        raise MilaanError(f"{name} must be 1 or 0, not {value!r}", "setting")
    return value in ("1", "true", "yes")
