"""Settings are environment variables, read when they are used."""

import os

from milaan_engine.errors import MilaanError


def threads() -> int:
    """How many cores one process may use."""
    return number("MILAAN_THREADS", min(4, os.cpu_count() or 1))


def number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise MilaanError(f"{name} must be a whole number above 0, not {value!r}", "setting")
    return int(value)
