"""The search services. Each turns a query into addresses, the best first."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.languages import HINDI, language_of_word
from milaan_engine.queries import MOST_WORDS
from milaan_store import fetching
from milaan_store.websearch.models import WebSettings

HITS = 5
SECONDS = 15.0
MAX_BYTES = 2_000_000
# How often, and for how long at most, a service that says "later" is waited for.
TRIES = 3
LONGEST_WAIT_SECONDS = 10.0
WIKIPEDIA = "https://{language}.wikipedia.org/w/api.php"
BRAVE = "https://api.search.brave.com/res/v1/web/search"

Headers = Mapping[str, str]
T = TypeVar("T")


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def words(self) -> int:
        """How many words of a query it does best with."""

    def search(self, query: str, headers: Headers) -> list[str]: ...


@dataclass(frozen=True)
class MediaWiki:
    name: str
    api: str
    # It wants every word, and each further one may be a rewriter's own.
    words: int = 2

    def search(self, query: str, headers: Headers) -> list[str]:
        is_hindi = any(language_of_word(word) is HINDI for word in query.split())
        url = fetching.with_query(
            self.api.replace("{language}", "hi" if is_hindi else "en"),
            action="query",
            generator="search",
            gsrsearch=query,
            # Without it, a wiki that has no CirrusSearch looks only at titles.
            gsrwhat="text",
            gsrlimit=HITS,
            prop="info",
            inprop="url",
            format="json",
            formatversion=2,
        )
        with _answer(self.name, url, headers) as answer:
            # Its errors come with status 200, and no hits with no "query".
            if "error" in answer:
                raise _refused(self.name, answer["error"]["code"])
            if "batchcomplete" not in answer:
                raise ValueError
            pages = answer.get("query", {}).get("pages", [])
            return [str(page["fullurl"]) for page in sorted(pages, key=lambda page: page["index"])]


@dataclass(frozen=True)
class SearXNG:
    url: str
    name: str = "SearXNG"
    words: int = MOST_WORDS

    def search(self, query: str, headers: Headers) -> list[str]:
        endpoint = f"{self.url.rstrip('/').removesuffix('/search')}/search"
        url = fetching.with_query(endpoint, q=query, format="json", language="all")
        with _answer(self.name, url, headers) as answer:
            # It answers 200 even when the engines behind it have refused.
            if not answer["results"] and (silent := answer.get("unresponsive_engines")):
                raise _refused(self.name, ", ".join(": ".join(map(str, one)) for one in silent))
            return [str(result["url"]) for result in answer["results"][:HITS]]


@dataclass(frozen=True, repr=False)
class Brave:
    key: str
    name: str = "Brave"
    words: int = MOST_WORDS

    def search(self, query: str, headers: Headers) -> list[str]:
        # Its spelling check would turn a rare word into a common one.
        url = fetching.with_query(BRAVE, q=query, count=HITS, spellcheck="false")
        signed = {**headers, "X-Subscription-Token": self.key}
        with _answer(self.name, url, signed, redirects=False) as answer:
            if answer["type"] != "search":
                raise ValueError
            return [str(result["url"]) for result in (answer.get("web") or {}).get("results", [])]


def providers_of(settings: WebSettings) -> list[Provider]:
    offered: list[tuple[object, Provider]] = [
        (settings.wikipedia, MediaWiki("Wikipedia", WIKIPEDIA)),
        (settings.mediawiki_url, MediaWiki("MediaWiki", settings.mediawiki_url)),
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


def _refused(name: str, why: object) -> MilaanError:
    wording = Worded("{name} refused the search ({why}).", name=name, why=str(why)[:200])
    return MilaanError(wording, "bad-answer")
