"""Where downloads and files built from them are kept."""

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return user_cache_path("milaan")
