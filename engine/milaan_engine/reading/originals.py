"""Finds again the files that a reading was made from."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from milaan_engine.errors import MilaanError
from milaan_engine.reading import archive, isolation, limits, mime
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


def holds_others(kind: str, data: bytes) -> bool:
    """Whether it has attachments, which are checked, shared and erased apart from it."""
    return kind == "mime" and bool(isolation.call(mime.attachments_of, data))


def on_disk() -> Finder:
    """By a path, which may go on inside a ZIP or an e-mail."""

    @lru_cache(maxsize=1)
    def in_file(path: str) -> Finder:
        return in_upload(path, Path(path).read_bytes())

    def find(name: str) -> bytes | None:
        for path in _with_parents(name):
            with suppress(OSError):
                if Path(path).is_file():
                    return in_file(path)(name)
        return None

    return find


def in_upload(upload: str, data: bytes, depth: int = 0) -> Finder:
    """The upload itself, or a file within it if it is a ZIP or an e-mail."""
    entries = lru_cache(maxsize=1)(lambda: _entries(upload, data))

    @lru_cache(maxsize=1)
    def in_entry(path: str) -> Finder:
        return in_upload(f"{upload}/{path}", entries()[path](), depth + 1)

    def find(name: str) -> bytes | None:
        if name == upload:
            return data
        with suppress(MilaanError, *DAMAGE):
            for path in _with_parents(name.removeprefix(f"{upload}/")):
                if depth < limits.ZIP_DEPTH and path in entries():
                    return in_entry(path)(name)
        return None

    return find


def _with_parents(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts), 0, -1)]


def _entries(name: str, data: bytes) -> dict[str, Callable[[], bytes]]:
    kind = kind_of(name, data)
    if kind == "mime":
        attachments = isolation.call(mime.attachments_of, data)
        return {path: partial(bytes, one) for path, one in attachments.items()}
    if kind != "zip":
        return {}
    bundle = open_zip(io.BytesIO(data))

    def unpack(entry: ZipInfo) -> bytes:
        return archive.open_entry(bundle, entry, archive.Budget(len(data))).read()

    return {path: partial(unpack, one) for path, one in archive.list_entries(bundle).items()}
