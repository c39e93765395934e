"""A repository's record as one document: from OAI-PMH, or from DSpace's export."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import IO, Any

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading, archive
from milaan_engine.reading.causes import DAMAGE
from milaan_engine.results import Unchecked
from milaan_store.imports.items import DESCRIPTION
from milaan_worker.harvesting.markup import parse_xml, texts

Outcome = Reading | Failure

MAX_DESCRIPTION_BYTES = 1_000_000
MAX_TITLE_LENGTH = 300
# Shodhganga names the scholar as the researcher. A bare contributor may be the guide.
_AUTHORS = ("creator.researcher", "contributor.author", "creator")
_DATES = ("date.issued", "date.awarded", "date.completed", "date")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_FILE = re.compile(r"(?i)\.(?:pdf|docx?|odt|rtf|txt|epub)$")


def described(fields: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """From Dublin Core, by element or `element.qualifier`."""

    def first(*names: str) -> Sequence[str]:
        return next((fields[name] for name in names if fields.get(name)), [])

    addresses = [*first("identifier.uri", "identifier"), *fields.get("relation", [])]
    pages = [one for one in addresses if re.match("https?://", one) and not _FILE.search(one)]
    known = {
        "title": "".join(first("title")[:1]),
        "author": "; ".join(dict.fromkeys(first(*_AUTHORS))),
        # Unqualified dates include the day of depositing, which is the later one.
        "published": min(_YEAR.findall(" ".join(first(*_DATES))), default=""),
        "url": "".join(pages[:1]),
    }
    return {name: value[:1000] for name, value in known.items() if value}


def title_of(details: Mapping[str, str], otherwise: str) -> str:
    return details.get("title", otherwise)[:MAX_TITLE_LENGTH]


def joined(
    name: str, outcomes: Iterable[Outcome], details: dict[str, Any], origin: str | None
) -> Outcome:
    """A file that could not be read is a warning, unless none could."""
    parts, unread, failure = [], [], None
    for one in outcomes:
        if isinstance(one, Failure):
            failure = failure or one
            reason = Worded("{name}: {cause}", name=PurePosixPath(one.name).name, cause=one.message)
            unread.append(Unchecked(0, 0, one.code, reason))
        else:
            parts.append(one.text)
            unread += [replace(passage, start=0, end=0) for passage in one.unchecked]
    if parts:
        return Reading(name, "\n\n".join(parts), details, unchecked=unread, origin=origin)
    if failure:
        return Failure(name, failure.code, failure.message)
    return Failure(name, "no-full-text", "The record has no full-text file.")


@dataclass(frozen=True)
class Item:
    """A folder of DSpace's Simple Archive Format."""

    details: dict[str, str]
    handle: str
    # Its full text, in order.
    files: list[str]


def items_of_folder(folder: Path, name: str) -> dict[str, Item]:
    def read(path: str) -> bytes:
        with suppress(OSError), (folder / path).open("rb") as file:
            return file.read(MAX_DESCRIPTION_BYTES)
        return b""

    found = (path for path in folder.rglob(DESCRIPTION) if path.is_file())
    return _items(name, [path.relative_to(folder).as_posix() for path in found], read)


def items_of_zip(file: Path | IO[bytes], name: str) -> dict[str, Item]:
    """None if it is no ZIP. What is wrong with a damaged one is for the reader to say."""
    with suppress(MilaanError, *DAMAGE), zipfile.ZipFile(file) as bundle:
        entries = archive.list_entries(bundle)

        def read(path: str) -> bytes:
            if path not in entries:
                return b""
            with bundle.open(entries[path]) as entry:
                return entry.read(MAX_DESCRIPTION_BYTES)

        return _items(name, entries, read)
    return {}


def _items(name: str, paths: Iterable[str], read: Callable[[str], bytes]) -> dict[str, Item]:
    """By their folders, as the reader names them."""
    items = {}
    for path in (one for one in map(PurePosixPath, paths) if one.name == DESCRIPTION):
        root = parse_xml(read(str(path)))
        contents, handle = (
            read(str(path.with_name(other))).decode("utf-8-sig", "replace")
            for other in ("contents", "handle")
        )
        if root is None or not contents.strip():
            continue
        fields: dict[str, list[str]] = defaultdict(list)
        for value in root.iterfind("dcvalue"):
            field = f"{value.get('element')}.{value.get('qualifier') or 'none'}"
            fields[field.removesuffix(".none")] += texts(value, ".")
        lines = [line.strip().split("\t") for line in contents.splitlines() if line.strip()]
        files = [file for file, *notes in lines if _is_original(notes)]
        items[str(name / path.parent)] = Item(described(fields), handle.strip(), files)
    return items


def _is_original(notes: list[str]) -> bool:
    return all(note == "bundle:ORIGINAL" for note in notes if note.startswith("bundle:"))


def with_items(outcomes: Iterable[Outcome], items: Mapping[str, Item]) -> Iterator[Outcome]:
    """Each item's files become one document. What lies in no item passes through."""
    for folder, group in groupby(outcomes, lambda one: str(PurePosixPath(one.name).parent)):
        if (item := items.get(folder)) is None:
            yield from group
            continue
        by_file = defaultdict(list)
        for one in group:
            by_file[PurePosixPath(one.name).name].append(one)
        missing = "It is listed in the item's contents, and is not there."
        parts = [
            one
            for file in item.files
            for one in by_file.get(file, [Failure(file, "missing", missing)])
        ]
        name = title_of(item.details, folder)
        # Every DSpace that has no prefix of its own gives out the same handles.
        origin = f"{item.handle}#{name}" if item.handle else None
        yield joined(name, parts, item.details, origin)
