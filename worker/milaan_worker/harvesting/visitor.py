"""Fetching as a guest: by robots.txt, and slowly."""

import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from io import BytesIO
from math import inf
from typing import IO, Any

from protego import Protego

from milaan_engine.errors import MilaanError, Worded
from milaan_store import fetching
from milaan_store.fetching import ROBOT_NAME, Answer, Refusal

PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60
# RFC 9309 lets a crawler ignore what comes after this.
ROBOTS_BYTES = 512_000

_parsed = lru_cache(maxsize=8)(Protego.parse)


class Visitor:
    def __init__(
        self,
        robots: Mapping[str, str],
        headers: Mapping[str, str],
        between: Callable[[], None],
        *,
        is_crawling: bool = True,
    ) -> None:
        """One who is not crawling wants a few pages now, and so does not pause."""
        self.robots = dict(robots)
        self.pause = PAUSE_SECONDS if is_crawling else 0.0
        self._is_crawling = is_crawling
        self._headers, self._between = headers, between
        self._answered_at: float | None = None

    def rules(self, url: str, seconds: float = fetching.MAX_SECONDS) -> Protego:
        """By RFC 9309 a missing file allows everything, and one that cannot be had, nothing."""
        address = fetching.parse_address(url)._replace(
            path="/robots.txt", query=None, fragment=None
        )
        if address.url not in self.robots:
            try:
                body = self.read(address.url, seconds=seconds)
            except Refusal as refusal:
                if refusal.may_pass:
                    raise
                body = b""
            self.robots[address.url] = body[:ROBOTS_BYTES].decode("utf-8-sig", "replace")
        return _parsed(self.robots[address.url])

    def read(self, url: str, **options: Any) -> bytes:
        """For what is meant for robots, and so needs no leave."""
        body = BytesIO()
        self._request(url, body, {}, **options)
        return body.getvalue()

    def visit(
        self,
        url: str,
        file: IO[bytes],
        headers: Mapping[str, str] | None = None,
        *,
        within: Callable[[str], bool] = lambda url: True,
        **options: Any,
    ) -> Answer:
        """Follows redirects itself, since each address needs leave."""
        for _ in range(fetching.MAX_REDIRECTS + 1):
            if not within(url):
                wording = Worded("It leads to {url}, outside the site.", url=url[:200])
                raise MilaanError(wording, "off-site")
            self._ask_leave(url, min(options.get("seconds", inf), fetching.MAX_SECONDS))
            try:
                return self._request(url, file, headers or {}, redirects=False, **options)
            except Refusal as refusal:
                if not (refusal.answer.status < 400 and "location" in refusal.answer.headers):
                    raise
                url = refusal.answer.location
        raise MilaanError("The address redirects too many times.", "redirects")

    def _ask_leave(self, url: str, seconds: float) -> None:
        rules = self.rules(url, seconds)
        if not rules.can_fetch(url, ROBOT_NAME):
            raise MilaanError("The site's robots.txt does not allow fetching it.", "robots")
        if not self._is_crawling:
            return
        wanted = rules.crawl_delay(ROBOT_NAME) or 0
        if wanted > LONGEST_PAUSE_SECONDS:
            raise MilaanError("The site's robots.txt asks for over a minute a page.", "robots")
        self.pause = max(PAUSE_SECONDS, wanted)

    def _request(
        self, url: str, file: IO[bytes], headers: Mapping[str, str], **options: Any
    ) -> Answer:
        if self._answered_at is not None:
            time.sleep(max(0, self._answered_at + self.pause - time.monotonic()))
        self._between()
        try:
            return fetching.download(
                url, file, headers={**self._headers, **headers}, between=self._between, **options
            )
        finally:
            self._answered_at = time.monotonic()
