"""The one way into reading."""

import gzip
import io
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from milaan_engine.errors import MilaanError
from milaan_engine.reading.compose import read_text
from milaan_engine.reading.jsonl import read_jsonl
from milaan_engine.reading.plain import decode
from milaan_engine.reading.results import Failure, Reading


def read_path(path: Path | str, name: str | None = None) -> Iterator[Reading | Failure]:
    path = Path(path)
    name = name or path.as_posix()
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "~$")):
                yield from read_path(child, f"{name}/{child.name}")
        return
    try:
        with path.open("rb") as file:
            yield from _read(name, file)
    except OSError as error:
        yield Failure(name, "missing", f"{error.strerror}.")


def read_bytes(name: str, data: bytes) -> Iterator[Reading | Failure]:
    return _read(name, io.BytesIO(data))


def _read(name: str, file: IO[bytes]) -> Iterator[Reading | Failure]:
    if name.endswith((".gz", ".xz")):
        file = cast(IO[bytes], gzip.open(file) if name.endswith(".gz") else lzma.open(file))
    try:
        if ".jsonl" in name:
            yield from read_jsonl(name, file)
        else:
            yield read_text(name, decode(file.read()))
    except MilaanError as error:
        yield Failure(name, error.code, error.message)
