"""The search services. Each turns a query into hits, the best first."""

import html
import json
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.languages import HINDI, language_of_word
from milaan_engine.queries.service import HITS, Hit
from milaan_store import fetching
from milaan_store.websearch.models import WebSettings

SECONDS = 15.0
MAX_BYTES = 2_000_000
MAX_SNIPPET_CHARACTERS = 2000
# How often, and for how long at most, a service that says "later" is waited for.
TRIES = 3
LONGEST_WAIT_SECONDS = 10.0
WIKIPEDIA = "https://{language}.wikipedia.org/w/api.php"
BRAVE = "https://api.search.brave.com/res/v1/web/search"

_TAG = re.compile(r"<[^<>]*>")

Headers = Mapping[str, str]
T = TypeVar("T")


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_strict(self) -> bool:
        """Whether it is expected to want every word of a query. Its answers may show otherwise."""

    def query(self, words: Sequence[str], is_strict: bool) -> str:
        return " ".join(words)

    def search(self, query: str, headers: Headers) -> list[Hit]: ...


@dataclass(frozen=True)
class MediaWiki(Provider):
    api: str
    name: str = "MediaWiki"
    is_strict: bool = True

    def search(self, query: str, headers: Headers) -> list[Hit]:
        is_hindi = any(language_of_word(word) is HINDI for word in query.split())
        own, other = ("hi", "en") if is_hindi else ("en", "hi")
        url = fetching.with_query(
            self.api.replace("{language}", own),
            action="query",
            generator="search",
            gsrsearch=query,
            # Without it, a wiki that has no CirrusSearch looks only at titles.
            gsrwhat="text",
            gsrlimit=HITS,
            gsrprop="snippet",
            prop="info|langlinks",
            inprop="url",
            lllang=other,
            llprop="url",
            lllimit="max",
            format="json",
            formatversion=2,
        )
        with _answer(self.name, url, headers) as answer:
            # Its errors come with status 200, and no hits with no "query".
            if "error" in answer:
                raise _refused(self.name, answer["error"]["code"])
            if "batchcomplete" not in answer:
                raise ValueError
            pages = sorted(answer.get("query", {}).get("pages", []), key=lambda page: page["index"])
            return [
                _hit(page, "fullurl", "snippet", (page.get("langlinks") or [{}])[0].get("url"))
                for page in pages
            ]


@dataclass(frozen=True)
class Wikipedia(MediaWiki):
    api: str = WIKIPEDIA
    name: str = "Wikipedia"
    is_strict: bool = False

    def query(self, words: Sequence[str], is_strict: bool) -> str:
        """With OR between all words, CirrusSearch wants none and ranks by all."""
        return (" " if is_strict else " OR ").join(words)


@dataclass(frozen=True)
class SearXNG(Provider):
    url: str
    name: str = "SearXNG"
    is_strict: bool = False

    def search(self, query: str, headers: Headers) -> list[Hit]:
        endpoint = f"{self.url.rstrip('/').removesuffix('/search')}/search"
        url = fetching.with_query(endpoint, q=query, format="json", language="all")
        with _answer(self.name, url, headers) as answer:
            # It answers 200 even when the engines behind it have refused.
            if not answer["results"] and (silent := answer.get("unresponsive_engines")):
                raise _refused(self.name, ", ".join(": ".join(map(str, one)) for one in silent))
            return [_hit(result, "url", "content") for result in answer["results"]]


@dataclass(frozen=True, repr=False)
class Brave(Provider):
    key: str
    name: str = "Brave"
    is_strict: bool = False

    def search(self, query: str, headers: Headers) -> list[Hit]:
        # Its spelling check would turn a rare word into a common one.
        url = fetching.with_query(BRAVE, q=query, count=HITS, spellcheck="false")
        signed = {**headers, "X-Subscription-Token": self.key}
        with _answer(self.name, url, signed, redirects=False) as answer:
            if answer["type"] != "search":
                raise ValueError
            results = (answer.get("web") or {}).get("results", [])
            return [_hit(result, "url", "description") for result in results]


def providers_of(settings: WebSettings) -> list[Provider]:
    offered: list[tuple[object, Provider]] = [
        (settings.wikipedia, Wikipedia()),
        (settings.mediawiki_url, MediaWiki(settings.mediawiki_url)),
        (settings.searxng_url, SearXNG(settings.searxng_url)),
        (settings.brave_key, Brave(settings.brave_key)),
    ]
    return [provider for is_chosen, provider in offered if is_chosen]


def patiently(fetch: Callable[..., T], url: str, **options: Any) -> T:
    """Waits out a short "too many requests"."""
    for _ in range(TRIES - 1):
        try:
            return fetch(url, seconds=SECONDS, **options)
        except fetching.Refusal as refusal:
            wait = refusal.wait(1.1)
            if wait is None or wait > LONGEST_WAIT_SECONDS:
                raise
            time.sleep(wait)
    return fetch(url, seconds=SECONDS, **options)


@contextmanager
def _answer(name: str, url: str, headers: Headers, redirects: bool = True) -> Iterator[Any]:
    """JSON of another shape, such as a captive portal's page, must not pass for "no hits"."""
    _, body = patiently(
        fetching.fetch,
        url,
        headers={**headers, "Accept": "application/json"},
        max_bytes=MAX_BYTES,
        redirects=redirects,
    )
    try:
        yield json.loads(body)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        wording = Worded("{name} did not answer with search results. Check its address.", name=name)
        raise MilaanError(wording, "bad-answer") from None


def _hit(result: Mapping[str, Any], url: str, snippet: str, twin: str | None = None) -> Hit:
    """`url` and `snippet` are the service's names for them."""
    title, shown = (
        html.unescape(_TAG.sub("", str(result.get(field) or "")[:MAX_SNIPPET_CHARACTERS]))
        for field in ("title", snippet)
    )
    address = str(result[url]).partition("#")[0]
    return Hit(
        address, title, shown, str(twin or ""), max(int(result.get("length") or 0), 0) or None
    )


def _refused(name: str, why: object) -> MilaanError:
    wording = Worded("{name} refused the search ({why}).", name=name, why=str(why)[:200])
    return MilaanError(wording, "bad-answer")
