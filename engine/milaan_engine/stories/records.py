"""What an archive's record says of its story."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import regex

from milaan_engine.reading import Reading
from milaan_engine.stories.times import TIME_KEYS

# What the readers call a record that has no id: its file and its line or row.
_PLACE_IN_A_FILE = regex.compile(r"(?i)\.(?:jsonl?|ndjson|[ct]sv|xlsx?|ods|gz|xz)\b[^:]*(?::\d+)+$")
_KEYS = {
    "outlet": ("outlet", "publication", "publisher", "newspaper"),
    "author": ("author", "byline"),
    "url": ("url", "link", "address"),
    "title": ("title", "headline"),
    "agency": ("agency",),
    "published": TIME_KEYS,
}
_LONGEST = {"url": 2000}
_HEADLINE_CHARACTERS = 120


def has_id(reading: Reading) -> bool:
    return not _PLACE_IN_A_FILE.search(reading.name)


def synonyms_of(name: str) -> tuple[str, ...]:
    return _KEYS.get(name, ())


def field_of(metadata: dict[str, Any], name: str) -> str | None:
    given = next((metadata[key] for key in _KEYS[name] if metadata.get(key)), "")
    written = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
    return " ".join(written.split())[: _LONGEST.get(name, 300)] or None


def origin_of_record(id_: str, metadata: dict[str, Any], file: str | None = None) -> str | None:
    """An id names a record within its outlet, its site or its file: many number from 1."""
    sender = field_of(metadata, "outlet") or _site(field_of(metadata, "url") or "") or file
    return f"{sender}#{id_}" if sender else None


def _site(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).netloc
    return ""


def headline_of(text: str, metadata: dict[str, Any]) -> str:
    """The title, or else how the text begins."""
    if title := field_of(metadata, "title"):
        return title
    line = " ".join(text.lstrip()[: 2 * _HEADLINE_CHARACTERS].partition("\n")[0].split())
    if len(line) <= _HEADLINE_CHARACTERS:
        return line
    return f"{line[:_HEADLINE_CHARACTERS].rsplit(' ', 1)[0]}…"
