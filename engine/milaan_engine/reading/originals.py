"""Finds again the files that a reading was made from."""

import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from milaan_engine.errors import MilaanError
from milaan_engine.reading import archive
from milaan_engine.reading.causes import DAMAGE
from milaan_engine.reading.containers import open_zip
from milaan_engine.reading.formats import format_of
from milaan_engine.reading.results import Reading

# A file's bytes by the name of its reading, if it is a file by itself.
Finder = Callable[[str], bytes | None]
PAGED = ("pdf", "image")


def kind_of(name: str, data: bytes) -> str:
    return format_of(name, io.BufferedReader(io.BytesIO(data)))


def file_names(reading: Reading) -> list[str]:
    """An album has several. A record or a row has none."""
    if reading.file or reading.row:
        return []
    photos = reading.metadata.get("photos") if reading.pages else None
    return (
        [str(PurePosixPath(reading.name).with_name(one)) for one in photos]
        if photos
        else [reading.name]
    )


def on_disk(name: str) -> bytes | None:
    with suppress(OSError):
        return Path(name).read_bytes() if Path(name).is_file() else None
    return None


def in_upload(upload: str, data: bytes) -> Finder:
    """The upload itself, or an entry of it if it is a ZIP."""
    bundle, entries = None, {}
    with suppress(MilaanError, *DAMAGE):
        if kind_of(upload, data) == "zip":
            entries = archive.list_entries(bundle := open_zip(io.BytesIO(data)))

    def find(name: str) -> bytes | None:
        entry = entries.get(name.removeprefix(f"{upload}/"))
        if name != upload and bundle and entry:
            with suppress(MilaanError, *DAMAGE):
                return archive.open_entry(bundle, entry, archive.Budget(len(data))).read()
        return data if name == upload else None

    return find
