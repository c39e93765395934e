"""What the settings mean for the store."""

from pathlib import Path

from platformdirs import user_data_path

from milaan_engine.errors import MilaanError
from milaan_engine.settings import current


def home() -> Path:
    """The data folder. It holds people's texts, so only its owner may enter it."""
    folder = Path(current().home or user_data_path("milaan")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise MilaanError(f"MILAAN_HOME: {folder}: {error.strerror}", "setting") from error
    return folder


def database_url() -> str:
    return current().database_url or f"sqlite:///{home() / 'milaan.db'}"


def broker_url() -> str | None:
    """None means the embedded broker, a folder under `home()`."""
    return current().broker_url


def lease_seconds() -> int:
    """How long a silent worker keeps a job."""
    return current().lease_seconds


def max_upload_bytes() -> int:
    return current().max_upload_mb * 2**20


def is_college() -> bool:
    """Without this there is no pool, and there are no roles or cases."""
    return current().kind in ("college", "both")
