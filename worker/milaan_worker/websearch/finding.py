"""Asking the providers, and reading the best pages that they name."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from typing import TypeVar

from milaan_engine.errors import MilaanError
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


def ask(
    providers: Sequence[Provider],
    queries: Sequence[Sequence[str]],
    headers: Headers,
    between: Callable[[], None] = lambda: None,
) -> tuple[list[Asked], list[str]]:
    """What was asked, and the addresses: first those that lead a list, or are in many."""
    breaker, asked = _Breaker(), []
    votes: dict[str, float] = defaultdict(float)
    for provider in providers:
        for query in dict.fromkeys(" ".join(words[: provider.words]) for words in queries):
            between()
            try:
                urls = breaker.call(provider.name, provider.search, query, headers)
            except MilaanError as error:
                asked.append(Asked(query, provider.name, 0, error.message, error.code))
                continue
            asked.append(Asked(query, provider.name, len(urls)))
            for rank, url in enumerate(urls, 1):
                votes[url.partition("#")[0]] += 1 / rank
    return asked, sorted(votes, key=lambda url: -votes[url])


def read_pages(urls: Sequence[str], headers: Headers) -> Iterator[Reading | Failure]:
    """By robots.txt, and one at a time, as Wikimedia asks. Each is named by its address."""
    breaker, visitor = _Breaker(), Visitor({}, headers, lambda: None, is_crawling=False)

    def fetch(url: str) -> tuple[str, bytes]:
        body = BytesIO()
        return file_name_of(patiently(visitor.visit, url, file=body)), body.getvalue()

    for url in urls:
        try:
            name, body = breaker.call(str(parse_address(url).netloc), fetch, url)
        except MilaanError as error:
            yield Failure(url, error.code, error.message)
        else:
            yield _as_one(url, list(read_bytes(name, body)))


def _as_one(url: str, outcomes: Sequence[Reading | Failure]) -> Reading | Failure:
    readings = [one for one in outcomes if isinstance(one, Reading)]
    if not readings:
        return next(
            Failure(url, one.code, one.message) for one in outcomes if isinstance(one, Failure)
        )
    text = "\n\n".join(reading.text for reading in readings)
    if len(text) > MAX_PAGE_CHARACTERS:
        return Failure(url, "too-large", "The page is too long. Add it to a collection instead.")
    return Reading(url, text, readings[0].metadata)
