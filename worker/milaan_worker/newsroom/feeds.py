"""The entries of an RSS or Atom feed."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from urllib.parse import urljoin, urlsplit

import feedparser
import regex

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading, read_text
from milaan_engine.reading.html import read_html
from milaan_engine.text.words import count_words
from milaan_store.corpus.documents import MAX_NAME_LENGTH, text_digest
from milaan_store.fetching import Answer
from milaan_store.newsroom.models import UPDATED
from milaan_store.newsroom.operations import story_name

MAX_ENTRIES = 5_000
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
# A description with fewer words is a summary, and so is any text that breaks off.
_SUMMARY_WORDS = 150
_BREAKS_OFF = regex.compile(r"(?i)(?:(?:…|\.\.\.)\W*|(?:read more|continue reading|पढ़?े[ंँ])\W*)$")


@dataclass(frozen=True, slots=True)
class Entry:
    reading: Reading
    # The address of its article, if the feed has only a summary.
    article: str | None

    @property
    def identity(self) -> str:
        return text_digest(str(self.reading.origin))

    @property
    def version(self) -> str:
        return text_digest(repr((self.reading.name, self.reading.text, self.reading.metadata)))


def validators_of(answer: Answer) -> dict[str, str]:
    return {ask: answer.headers[got] for got, ask in _CONDITIONS.items() if got in answer.headers}


def read_feed(answer: Answer, data: bytes, outlet: str | None) -> Iterator[Entry | Failure]:
    """The oldest first, so that of two versions of a story the later wins."""
    headers = {"content-type": answer.headers.get("content-type", "application/xml")}
    # Given a stream, feedparser opens no file and no address. The markup is only read as text.
    parsed = feedparser.parse(
        BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not parsed.get("version"):
        raise MilaanError("The address gave neither an RSS nor an Atom feed.", "not-a-feed")
    if len(parsed.entries) > MAX_ENTRIES:
        raise MilaanError(
            Worded("The feed has over {most:,} entries.", most=MAX_ENTRIES), "too-large"
        )
    host = urlsplit(answer.url).netloc
    outlet = outlet or _plain(parsed.feed.get("title_detail")) or host
    # Feeds list the latest first.
    parsed.entries.reverse()
    links = Counter(entry.get("link") for entry in parsed.entries)
    for entry in sorted(parsed.entries, key=lambda e: dict.get(e, "updated_parsed") or ()):
        metadata = _metadata(entry, outlet, answer.url, is_atom=parsed.version.startswith("atom"))
        try:
            text = _text(entry)
        except MilaanError as error:
            yield Failure(metadata.get("url") or host, error.code, error.message)
        else:
            guid = _name(entry.get("id"), host)
            # Many entries may link to one front page, so a link alone names none of them.
            told = metadata.get("url", host), metadata.get("title", text), metadata.get("published")
            origin = guid or repr(told)
            reading = Reading(guid or story_name(text, metadata), text, metadata, origin=origin)
            has_article = links[entry.get("link")] == 1 and _is_summary(entry, text)
            yield Entry(reading, metadata.get("url") if has_article else None)


def _is_summary(entry: Any, text: str) -> bool:
    is_short = not entry.get("content") and count_words(text) < _SUMMARY_WORDS
    return is_short or bool(_BREAKS_OFF.search(text[-40:]))


def _metadata(entry: Any, outlet: str, feed_url: str, *, is_atom: bool) -> dict[str, Any]:
    link = entry.get("link", "")
    found = {
        "title": _plain(entry.get("title_detail")),
        "outlet": outlet,
        "author": entry.get("author"),
        "url": _absolute(feed_url, link) if link else None,
        "published": entry.get("published"),
    }
    if not found["published"]:
        # Atom's `updated` says only that the story was out by then. feedparser gives Dublin
        # Core's date of publication the same name.
        found[UPDATED if is_atom else "published"] = dict.get(entry, "updated")
    return {key: value for key, value in found.items() if value}


def _absolute(feed_url: str, link: str) -> str | None:
    try:
        return urljoin(feed_url, link)
    except ValueError:
        return None


def _name(identifier: str | None, host: str) -> str | None:
    """Two outlets may both number their stories from 1."""
    if not identifier:
        return None
    name = identifier if ":" in identifier else f"{host}/{identifier}"
    return name if len(name) <= MAX_NAME_LENGTH else f"{host}/{text_digest(name)}"


def _text(entry: Any) -> str:
    """The fullest text that the entry has."""
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    text = max(map(_plain, bodies), key=len) or _plain(entry.get("title_detail"))
    return read_text("", text).text


def _plain(detail: Mapping[str, str] | None) -> str:
    value = detail["value"].strip() if detail else ""
    if not (detail and "html" in detail["type"] and "<" in value):
        return html.unescape(value) if detail and "html" in detail["type"] else value
    with suppress(MilaanError):
        return read_html("", value.encode(errors="replace")).text
    return ""
