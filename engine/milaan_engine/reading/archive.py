"""The files of folders, ZIPs and gzip or xz streams, within one budget of unpacked bytes."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import limits
from milaan_engine.reading.causes import encrypted

_JUNK = re.compile(
    r"(^|/)(\.[^./]|~\$|__MACOSX(/|$)|(thumbs\.db|desktop\.ini|Icon\r)$)", re.IGNORECASE
)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


class Budget:
    """What a file may still unpack to, with everything nested in it."""

    def __init__(self, packed_bytes: int) -> None:
        self.allowance = limits.unpacking_allowance(packed_bytes, limits.UNPACKED_BYTES)
        self.spent = 0

    def spend(self, count: int) -> None:
        self.spent += count
        if self.spent > self.allowance:
            raise limits.unpacks_too_far(self.allowance)


class _Metered(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, budget: Budget) -> None:
        self.stream, self.budget = stream, budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 hands over what precedes a cut in the stream; read would drop it with the error.
        chunk = self.stream.read1(len(buffer))
        self.budget.spend(len(chunk))
        buffer[: len(chunk)] = chunk
        return len(chunk)


def metered(stream: Any, budget: Budget) -> io.BufferedReader:
    return io.BufferedReader(_Metered(stream, budget), 1 << 16)


def is_junk(path: str) -> bool:
    """Whether this is a hidden file, a lock file or another by-product of an operating system."""
    return bool(_JUNK.search(path))


def walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """A folder's files, without junk or loops."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_junk(path.name) or (path.is_dir() and path.resolve() in seen):
            continue
        try:
            yield from walk(path, seen) if path.is_dir() else [path]
        except PermissionError:
            yield path


def list_entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files worth reading, by a path that is unique in the archive."""
    entries: dict[str, zipfile.ZipInfo] = {}
    for number, entry in enumerate(archive.infolist(), 1):
        path = _path_of(entry)
        if path and not path.endswith("/") and not is_junk(path):
            entries[f"{number}/{path}" if path in entries else path] = entry
    return entries


def open_entry(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, budget: Budget
) -> io.BufferedReader:
    if entry.flag_bits & _ENCRYPTED:
        raise encrypted()
    # zipfile unpacks the other methods with no bound on a single step.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise MilaanError("It is packed by an unusual method. Zip it again.", "unsupported")
    # Refused before it spends anything, so that one bomb does not cost the class its other files.
    allowance = limits.unpacking_allowance(entry.compress_size, limits.UNPACKED_BYTES)
    if entry.file_size > min(allowance, budget.allowance):
        raise limits.unpacks_too_far(min(allowance, budget.allowance))
    return metered(archive.open(entry), budget)


def _path_of(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS and many servers write UTF-8 without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    # Names end up in exported ZIP files, so none may climb out of its folder.
    path = re.sub(r"(?<![^/])\.{0,2}/", "", path.replace("\\", "/"))
    return unicodedata.normalize("NFC", path)
