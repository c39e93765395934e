"""A site's pages: those of its sitemaps, or else those that its links lead to."""

import mimetypes
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Any

from urllib3.util import Url

from milaan_engine.errors import MilaanError
from milaan_store.corpus.addresses import name_of_address
from milaan_store.fetching import Answer, Refusal, parse_address
from milaan_store.harvests.models import HarvestItem
from milaan_worker.harvesting.markup import addresses_in, parse_xml, texts
from milaan_worker.harvesting.steps import Cursor, Download, Step
from milaan_worker.harvesting.visitor import Visitor
from milaan_worker.importing.addresses import file_name_of

# The sitemap protocol's own limit.
SITEMAP_BYTES = 52_428_800
MAX_SITEMAPS = 500
_NOT_PROSE = (
    "image/",
    "audio/",
    "video/",
    "font/",
    "/css",
    "script",
    "json",
    "zip",
    "/xml",
    "s+xml",
    "atom",
)
_TRACKING = ("utm_", "fbclid=", "gclid=", "replytocom=", "share=")
_LINKS = "//a[not(contains(@rel, 'nofollow'))]/@href"
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Site:
    revisits = True

    def __init__(self, url: str, visitor: Visitor) -> None:
        start = parse_address(url)
        self.start, self.visitor = start._replace(path=start.path or "/"), visitor
        path = PurePosixPath(self.start.path or "/")
        self.folder = path.parent if path.suffix else path

    def restarted(self, cursor: Cursor) -> Cursor:
        return {}

    def list_more(self, cursor: Cursor, room: bool) -> Step | None:
        if not cursor:
            named = self._on_host(self.visitor.rules(self.start.url).sitemaps)
            usual = self.start._replace(path="/sitemap.xml", query=None).url
            return Step({"sitemaps": named or [usual], "read": 0, "has_pages": False})
        sitemaps, read = cursor["sitemaps"], cursor["read"]
        if read < len(sitemaps):
            further, listed = self._sitemap(sitemaps[read])
            pages = self._pages(listed)
            known = list(dict.fromkeys(sitemaps + self._on_host(further)))[:MAX_SITEMAPS]
            has_pages = cursor["has_pages"] or bool(pages)
            return Step({"sitemaps": known, "read": read + 1, "has_pages": has_pages}, pages)
        if not cursor["has_pages"]:
            return Step(cursor | {"has_pages": True, "by_links": True}, {self.start.url: {}})
        return None

    def fetch(self, item: HarvestItem, cursor: Cursor, file: IO[bytes]) -> Step:
        answer = self.visitor.visit(item.address, file, item.version, within=self._is_on_host)
        if answer.status == 304:
            return Step(version=item.version, is_unchanged=True)
        step = Step(version=_validators(answer))
        media_type = answer.headers.get("content-type", "").lower()
        if _may_be_prose(media_type):
            step.download = Download(name_of_address(answer.url), file_name_of(answer), answer.url)
        if cursor.get("by_links") and "html" in media_type:
            file.seek(0)
            step.found = self._pages(addresses_in(file.read(), answer.url, _LINKS))
        return step

    def _sitemap(self, url: str) -> tuple[list[str], list[str]]:
        """Further sitemaps, and pages. Many sites have none, or answer with their front page."""
        try:
            data = self.visitor.read(url, max_bytes=SITEMAP_BYTES)
        except MilaanError as error:
            if error.code == "redirects" or (isinstance(error, Refusal) and not error.may_pass):
                return [], []
            raise
        with suppress(zlib.error):
            data = zlib.decompressobj(wbits=31).decompress(data, SITEMAP_BYTES)
        if (root := parse_xml(data)) is None:
            return [], [] if b"<" in data else data.decode(errors="replace").split()
        return texts(root, "{*}sitemap/{*}loc"), texts(root, "{*}url/{*}loc")

    def _pages(self, urls: Iterable[str]) -> dict[str, dict[str, Any]]:
        pages: dict[str, dict[str, Any]] = {}
        for address in map(parse_address, self._on_host(urls)):
            path = address.path or "/"
            guessed = mimetypes.guess_type(path)[0] or ""
            if PurePosixPath(path).is_relative_to(self.folder) and _may_be_prose(guessed):
                kept = [
                    one for one in (address.query or "").split("&") if not one.startswith(_TRACKING)
                ]
                plain = address._replace(path=path, query="&".join(kept) or None, fragment=None)
                pages[plain.url] = {}
        return pages

    def _on_host(self, urls: Iterable[str]) -> list[str]:
        return list(filter(self._is_on_host, urls))

    def _is_on_host(self, url: str) -> bool:
        try:
            # Parsed twice, since quoting may make it too long.
            return _host(parse_address(parse_address(url).url)) == _host(self.start)
        except MilaanError:
            return False


def _host(address: Url) -> tuple[str, int | None]:
    port = None if address.port in (80, 443) else address.port
    return str(address.host).removeprefix("www."), port


def _may_be_prose(media_type: str) -> bool:
    return not any(sign in media_type for sign in _NOT_PROSE)


def _validators(answer: Answer) -> dict[str, str]:
    return {
        asked: answer.headers[told] for told, asked in _VALIDATORS.items() if told in answer.headers
    }
