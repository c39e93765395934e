"""Asking the providers, and reading the best pages that they name."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from typing import TypeVar

from milaan_engine.errors import MilaanError
from milaan_engine.queries.budget import Budget
from milaan_engine.queries.hunt import Hunt
from milaan_engine.queries.service import HITS, Hit, Service
from milaan_engine.reading import Failure, Reading, read_bytes
from milaan_store.fetching import Refusal, parse_address
from milaan_store.websearch.record import Asked
from milaan_worker.harvesting.visitor import Visitor
from milaan_worker.importing.addresses import file_name_of
from milaan_worker.websearch.providers import Headers, Provider, patiently

T = TypeVar("T")

# After so many failures in a row, a provider or a site is not asked again for this check.
MOST_FAILURES = 2
# A result may be a whole book, and it counts against the member's storage.
MAX_PAGE_CHARACTERS = 2_000_000


class _Breaker:
    def __init__(self) -> None:
        self._failures: dict[str, list[MilaanError]] = defaultdict(list)

    def call(self, party: str, work: Callable[..., T], *arguments: object) -> T:
        failures = self._failures[party]
        if len(failures) >= MOST_FAILURES:
            raise failures[-1]
        try:
            result = work(*arguments)
        except MilaanError as error:
            is_missing = isinstance(error, Refusal) and error.answer.status in (404, 410)
            if not is_missing and error.code != "robots":
                failures.append(error)
            raise
        failures.clear()
        return result


def find_sources(
    hunt: Hunt,
    providers: Sequence[Provider],
    budget: Budget,
    headers: Headers,
    fetch: Callable[[str], str],
    between: Callable[[], None] = lambda: None,
) -> list[Asked]:
    """`fetch` keeps a page and gives its text, or "" if it has none."""
    breaker, asked, pages_left = _Breaker(), [], budget.pages

    def ask(provider: Provider, service: Service, words: list[str]) -> list[Hit] | None:
        between()
        query = provider.query(words, service.is_strict)
        try:
            hits = breaker.call(provider.name, provider.search, query, headers)[:HITS]
        except MilaanError as error:
            asked.append(Asked(query, provider.name, 0, error.message, error.code))
            return None
        asked.append(Asked(query, provider.name, len(hits)))
        return hits

    def read_best() -> bool:
        if url := hunt.next_page():
            between()
            hunt.read(fetch(url))
        return bool(url)

    services = [(provider, hunt.service(is_strict=provider.is_strict)) for provider in providers]
    for _ in range(budget.queries):
        before = len(asked)
        for provider, service in services:
            if words := hunt.next_query(service):
                hunt.answered(service, ask(provider, service, words))
        if len(asked) == before:
            break
        pages_left -= read_best()
    while pages_left and read_best():
        pages_left -= 1
    return asked


class PageReader:
    """By robots.txt, and one at a time, as Wikimedia asks."""

    def __init__(self, headers: Headers) -> None:
        self._breaker = _Breaker()
        self._visitor = Visitor({}, headers, lambda: None, is_crawling=False)

    def read(self, url: str) -> Reading:
        body = BytesIO()
        visit = partial(patiently, self._visitor.visit, url, file=body)
        answer = self._breaker.call(str(parse_address(url).netloc), visit)
        return _as_one(url, list(read_bytes(file_name_of(answer), body.getvalue())))


def _as_one(url: str, outcomes: Sequence[Reading | Failure]) -> Reading:
    readings = [one for one in outcomes if isinstance(one, Reading)]
    if not readings:
        failure = next(one for one in outcomes if isinstance(one, Failure))
        raise MilaanError(failure.message, failure.code)
    text = "\n\n".join(reading.text for reading in readings)
    if len(text) > MAX_PAGE_CHARACTERS:
        raise MilaanError("The page is too long. Add it to a collection instead.", "too-large")
    return Reading(url, text, readings[0].metadata)
