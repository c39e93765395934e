"""The articles of a MediaWiki XML dump, one at a time."""

import bz2
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from milaan_engine.errors import MilaanError, Worded
from milaan_worker.importing.wikitext import prose

# MediaWiki holds a page to 2 MB. This leaves room for a page with some history.
MAX_PAGE_BYTES = 64_000_000
_SIGNATURE = re.compile(rb"BZh\d1AY|(\xef\xbb\xbf)?(<\?xml[^>]*>)?\s*<mediawiki\b")
_FILE_AND_CATEGORY = ("6", "14")
_CANONICAL_NAMESPACES = frozenset({"file", "image", "category"})


@dataclass(frozen=True)
class Wiki:
    name: str = ""
    article_path: str = ""
    unseen_namespaces: frozenset[str] = _CANONICAL_NAMESPACES


@dataclass(frozen=True)
class Article:
    wiki: Wiki
    title: str
    revision: str
    wikitext: str

    @property
    def name(self) -> str:
        """Two wikis in one collection keep their articles of the same title apart."""
        return f"{self.title} - {self.wiki.name}" if self.wiki.name else self.title

    def text(self) -> str:
        """A page of nothing but tables and templates still shows its title."""
        return prose(self.wikitext, self.wiki.unseen_namespaces) or self.title

    def metadata(self) -> dict[str, str]:
        path = self.wiki.article_path
        url = path and path + quote(self.title.replace(" ", "_"))
        known = {"revision": self.revision, "url": url, "outlet": self.wiki.name}
        return {key: value for key, value in known.items() if value}


def texts_of(numbers: Sequence[int], articles: Mapping[int, Article]) -> Iterator[str]:
    return (articles[number].text() for number in numbers)


class _PageLimit:
    """Counts the XML read since the last page, as a few kilobytes of bzip2 can hold gigabytes."""

    def __init__(self, xml: IO[bytes] | bz2.BZ2File) -> None:
        self.xml = xml
        self.since_page = 0

    def read(self, size: int) -> bytes:
        block = self.xml.read(size)
        self.since_page += len(block)
        if self.since_page > MAX_PAGE_BYTES:
            wording = "A page of the dump is over {most} MB: use a dump without page history."
            raise MilaanError(Worded(wording, most=MAX_PAGE_BYTES // 10**6), "too-large")
        return block


def is_dump(head: bytes) -> bool:
    """From a file's first bytes. Milaan reads no other kind of bzip2 file."""
    return _SIGNATURE.match(head) is not None


def read_articles(file: IO[bytes]) -> Iterator[Article]:
    """Skips redirects, and pages that are not articles. `file` may be plain XML or bzip2."""
    compressed = file.read(3) == b"BZh"
    file.seek(0)
    try:
        yield from _articles(_PageLimit(bz2.BZ2File(file) if compressed else file))
    except (EOFError, OSError, ParseError, DefusedXmlException, LookupError):
        raise MilaanError("This is not a whole MediaWiki dump (.xml.bz2).", "bad-dump") from None


def _articles(xml: _PageLimit) -> Iterator[Article]:
    events = iterparse(xml, events=("start", "end"))
    _, root = next(events)
    namespace, brace, tag = root.tag.rpartition("}")
    if tag != "mediawiki":
        raise ParseError(f"it starts with <{tag[:40]}>")
    wiki = Wiki()
    for event, element in events:
        tag = element.tag.removeprefix(namespace + brace)
        if event == "end" and tag == "siteinfo":
            wiki = _wiki(element)
        elif event == "end" and tag == "page":
            if article := _article(element, wiki):
                yield article
            root.clear()
            xml.since_page = 0


def _wiki(info: Element) -> Wiki:
    local_names = {
        (namespace.text or "").lower()
        for namespace in info.iterfind("{*}namespaces/{*}namespace")
        if namespace.get("key") in _FILE_AND_CATEGORY
    }
    folder, slash, _main_page = info.findtext("{*}base", "").rpartition("/")
    name = info.findtext("{*}sitename", "")
    return Wiki(name, folder + slash, _CANONICAL_NAMESPACES | local_names)


def _article(page: Element, wiki: Wiki) -> Article | None:
    title, revisions = page.findtext("{*}title"), page.findall("{*}revision")
    is_article = page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None
    if not (is_article and title and revisions):
        return None
    latest = revisions[-1]
    return Article(wiki, title, latest.findtext("{*}id", ""), latest.findtext("{*}text", ""))
