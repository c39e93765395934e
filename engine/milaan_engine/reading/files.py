"""The one way into reading: paths and bytes in, readings and failures out."""

import gzip
import io
import lzma
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from milaan_engine.errors import MilaanError
from milaan_engine.reading import archive, isolation, limits, mime
from milaan_engine.reading.albums import MOST_PHOTOS, albums_of, as_one
from milaan_engine.reading.authors import authors_of, without_wrapping
from milaan_engine.reading.causes import DAMAGE, damaged
from milaan_engine.reading.compose import LONGEST_HEAD, read_text
from milaan_engine.reading.containers import open_zip
from milaan_engine.reading.formats import format_of, ole_format, zip_format
from milaan_engine.reading.jsonl import read_json, read_jsonl
from milaan_engine.reading.markdown import has_pictures
from milaan_engine.reading.office import READERS, read_office
from milaan_engine.reading.paged import OcrResults, read_image, read_pdf
from milaan_engine.reading.plain import decode
from milaan_engine.reading.results import Failure, Reading
from milaan_engine.reading.spreadsheet import read_csv, read_workbook
from milaan_engine.text.storable import storable

Results = Iterator[Reading | Failure]


@dataclass(frozen=True, slots=True)
class _Job:
    budget: archive.Budget
    depth: int = 0
    entries: Collection[str] | None = None
    ocr: OcrResults | None = None
    # Whether all that it holds came from one person.
    of_one: bool = False

    def deeper(self) -> "_Job":
        if self.depth >= limits.ZIP_DEPTH:
            raise limits.exceeded("{most:,} archives inside one another", limits.ZIP_DEPTH)
        return _Job(self.budget, self.depth + 1, of_one=self.of_one)


def read_path(path: Path | str, name: str | None = None) -> Results:
    """Read a file or a folder. Results are named after `name`, by default the path as given."""
    path = Path(path)
    return _read_path(path, storable(name or path.as_posix()), of_one=False)


def _read_path(path: Path, name: str, of_one: bool) -> Results:
    try:
        if path.is_dir():
            yield from _read_folder(path, name)
        else:
            with path.open("rb") as file:
                job = _Job(archive.Budget(path.stat().st_size), of_one=of_one)
                yield from _read(name, file, job)
    except OSError as error:
        code = "missing" if isinstance(error, FileNotFoundError) else "unreadable"
        yield Failure(name, code, f"{error.strerror}.")


def read_bytes(
    name: str, data: bytes, entries: Collection[str] | None = None, ocr: OcrResults | None = None
) -> Results:
    """Read an uploaded file. `entries` and `ocr` finish work shared out with `reading.parts`."""
    job = _Job(archive.Budget(len(data)), entries=entries, ocr=ocr)
    return _read(storable(name), io.BufferedReader(io.BytesIO(data)), job)


def _read(name: str, file: io.BufferedReader, job: _Job) -> Results:
    try:
        results = _read_format(name, file, job)
        if (first := next(results, None)) is None:
            if job.entries is not None:
                # These are further photos, which are read with their essay's first.
                return
            raise MilaanError("There is nothing to read in it.", "empty")
        for result in chain([first], results):
            if isinstance(result, Reading) and not _is_named_after(result.name, name):
                result.file = result.file or name
            yield result
    except MilaanError as error:
        yield Failure(name, error.code, error.message)
    except DAMAGE:
        damage = damaged()
        yield Failure(name, damage.code, damage.message)


def _is_named_after(name: str, file: str) -> bool:
    return name == file or name.startswith((f"{file}/", f"{file}:"))


def _read_format(name: str, file: io.BufferedReader, job: _Job) -> Results:
    kind = format_of(re.sub(r"\.(gz|xz)$", "", name, flags=re.IGNORECASE), file)
    if kind in ("gzip", "xz"):
        with gzip.open(file) if kind == "gzip" else lzma.open(file) as stream:
            yield from _read_format(name, archive.metered(stream, job.budget), job.deeper())
    elif kind == "jsonl":
        yield from read_jsonl(name, file)
    elif kind == "zip":
        if not file.seekable():
            file = io.BufferedReader(io.BytesIO(_whole(file)))
        if (kind := zip_format(file)) == "zip":
            yield from _read_zip(name, file, job)
        else:
            file.seek(0)
            yield from _read_whole(name, _whole(file), kind, job)
    else:
        yield from _read_whole(name, _whole(file), kind, job)


def _read_whole(name: str, data: bytes, kind: str, job: _Job) -> Iterable[Reading | Failure]:
    if kind == "ole":
        kind = isolation.call(ole_format, data)
    match kind:
        case "csv":
            return read_csv(name, data)
        case "workbook":
            return read_workbook(name, data)
        case "json":
            return read_json(name, data)
        case "html":
            return [read_office(name, without_wrapping(name, data), kind)]
        case "mime":
            return _read_mail(name, data, job)
        case "pdf":
            return [read_pdf(name, data, job.ocr)]
        case "image":
            return [read_image(name, data)]
        case _ if kind in READERS:
            return [read_office(name, data, kind)]
        case _:
            if has_pictures(text := decode(data)):
                return [read_office(name, data, "markdown")]
            return [read_text(name, text)]


def _whole(file: io.BufferedReader) -> bytes:
    too_large = limits.exceeded("{most:,} MB for one file", limits.FILE_BYTES // limits.MB)
    if file.seekable():
        if file.seek(0, io.SEEK_END) > limits.FILE_BYTES:
            raise too_large
        file.seek(0)
        return file.read()
    data = io.BytesIO()
    while chunk := file.read(1 << 16):
        data.write(chunk)
        if data.tell() > limits.FILE_BYTES:
            raise too_large
    return data.getvalue()


def _read_zip(name: str, file: io.BufferedReader, job: _Job) -> Results:
    inner, bundle = job.deeper(), open_zip(file)
    entries = archive.list_entries(bundle)

    def read_entry(path: str, of_one: bool) -> Results:
        try:
            stream = archive.open_entry(bundle, entries[path], job.budget)
        except (MilaanError, *DAMAGE) as error:
            cause = error if isinstance(error, MilaanError) else damaged()
            yield Failure(f"{name}/{path}", cause.code, cause.message)
        else:
            yield from _read(f"{name}/{path}", stream, replace(inner, of_one=of_one))

    return _read_each(list(entries), read_entry, job.of_one, job.entries)


def _read_mail(name: str, data: bytes, job: _Job) -> Results:
    attachments, inner = isolation.call(mime.attachments_of, data), job.deeper()
    try:
        letter = read_office(name, data, "mime")
        # A covering note is no piece of work.
        if not attachments or len(letter.text.split()) > LONGEST_HEAD or letter.unchecked:
            yield letter
    except MilaanError as error:
        if error.code != "empty" or not attachments:
            yield Failure(name, error.code, error.message)

    def read_attachment(path: str, _: bool) -> Results:
        return _read(f"{name}/{path}", io.BufferedReader(io.BytesIO(attachments[path])), inner)

    yield from _read_each(list(attachments), read_attachment, len(attachments) <= MOST_PHOTOS)


def _read_folder(folder: Path, name: str) -> Results:
    files = {
        storable(path.relative_to(folder).as_posix()): path for path in archive.walk(folder, set())
    }
    if not files:
        yield Failure(name, "empty", "There are no files in this folder.")

    def read_file(relative: str, of_one: bool) -> Results:
        path, child_name = files[relative], relative if name == "." else f"{name}/{relative}"
        if path.is_file() or not path.exists():
            yield from _read_path(path, child_name, of_one)
        else:
            yield Failure(child_name, "unreadable", "It cannot be opened as a file.")

    yield from _read_each(list(files), read_file, of_one=False)


def _read_each(
    paths: list[str],
    read: Callable[[str, bool], Results],
    of_one: bool,
    wanted: Collection[str] | None = None,
) -> Results:
    authors = dict(zip(paths, authors_of(paths), strict=True))
    for first, *others in albums_of(authors, of_one):
        if wanted is None or first in wanted:
            results: Iterable[Reading | Failure] = read(
                first, of_one or "author_id" in authors[first]
            )
            if others:
                results = as_one([*results, *(one for path in others for one in read(path, True))])
            yield from _signed(results, authors[first])


def _signed(results: Iterable[Reading | Failure], author: dict[str, str]) -> Results:
    """A platform's record of who handed a file in outranks what the file says of itself."""
    for result in results:
        metadata = result.metadata | author if "author_id" in author else author | result.metadata
        yield replace(result, metadata=metadata)
