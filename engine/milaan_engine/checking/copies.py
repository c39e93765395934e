"""Copies: chains of shared runs, confirmed and extended on the source's own words."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from operator import attrgetter

import numpy as np
import regex

from milaan_engine.checking.sources import Sources
from milaan_engine.results import Link, Match, Span
from milaan_engine.scorers.default.alignment import same_fold_kind
from milaan_engine.search.analysis import RUN_STEP
from milaan_engine.search.query import Query
from milaan_engine.search.scope import Searcher, SourceRun
from milaan_engine.text.folds import fold
from milaan_engine.text.words import WORD, Word

# Honest writers share shorter or emptier runs by chance.
LEAST_WORDS = 8
LEAST_MASS = 3.0
# In words: a copy goes on past its chain where its runs are too common to be listed.
_REACH = 100
_FULL_STOP = regex.compile(r" ?[।॥|.?!]")


@dataclass(frozen=True, slots=True)
class Copy:
    """Words `first` to `last` (exclusive) of the query, as a match."""

    first: int
    last: int
    # The numbers of the sentences that it reaches into.
    sentences: range
    match: Match


def find_copies(query: Query, searcher: Searcher, sources: Sources) -> list[Copy]:
    runs, words = _longest(query, searcher), query.words
    copies = []
    for text, own in sources.each(runs, attrgetter("key")):
        # Finding where words lie is quick; only those round a run are folded.
        reach = max(run.last + run.shift for run in own) + _REACH
        found = list(islice(WORD.finditer(text), reach))
        for run in own:
            first, last = _trimmed(query, *_extent(run, words, found))
            if _is_evidence(query, first, last):
                links = [
                    _link(query.text, words[i], found[i + run.shift]) for i in range(first, last)
                ]
                after, until = np.searchsorted(query.bounds, [first + 1, last]).tolist()
                match = _match(query.text, text, run.key, links)
                copies.append(Copy(first, last, range(after - 1, until), match))
    return copies


def _link(text: str, word: Word, source_word: regex.Match[str]) -> Link:
    kind = same_fold_kind(text[word.start : word.end], source_word[0])
    return Link(Span(word.start, word.end), Span(*source_word.span()), kind)


def _longest(query: Query, searcher: Searcher) -> list[SourceRun]:
    """The longest chains, until each word has as many sources as the scope keeps."""
    slack = RUN_STEP - 1
    is_evidence = cache(partial(_is_evidence, query))
    runs = [r for r in searcher.runs(query) if is_evidence(r.first - slack, r.last + slack)]
    runs.sort(key=lambda run: (run.first - run.last, run.key))
    depth = np.zeros(len(query.traits), np.int32)
    covered: dict[int, set[int]] = {}
    kept = []
    for run in runs:
        if depth[run.first : run.last].min() >= searcher.keep:
            continue
        # A source that repeats itself counts once.
        own = covered.setdefault(run.key, set())
        if len(new := set(range(run.first, run.last)) - own) > slack:
            own |= new
            depth[list(new)] += 1
            kept.append(run)
    return kept


def _is_evidence(query: Query, first: int, last: int) -> bool:
    weights = query.traits["weight"][max(0, first) : last]
    return len(weights) >= LEAST_WORDS and weights.sum() >= LEAST_MASS


def _extent(
    run: SourceRun, words: list[Word], source_words: list[regex.Match[str]]
) -> tuple[int, int]:
    def agrees(position: int) -> bool:
        there = position + run.shift
        inside = 0 <= position < len(words) and 0 <= there < len(source_words)
        return inside and words[position].fold == fold(source_words[there][0])

    # Hashes can collide, so every word is compared. Starting in the middle passes over a
    # collision at either end of a true chain.
    first = last = (run.first + run.last) // 2
    while agrees(first - 1):
        first -= 1
    while agrees(last):
        last += 1
    return first, last


def _trimmed(query: Query, first: int, last: int) -> tuple[int, int]:
    """Without the function word or two by which a copy spills into the sentences beside it."""
    inner = query.bounds[slice(*np.searchsorted(query.bounds, [first + 1, last]))].tolist()
    if inner and first not in query.bounds and _is_spill(query, first, inner[0]):
        first = inner[0]
    if inner and last not in query.bounds and _is_spill(query, inner[-1], last):
        last = inner[-1]
    return first, last


def _is_spill(query: Query, first: int, last: int) -> bool:
    return last - first <= 2 and bool(query.traits["stop"][first:last].all())


def _match(text: str, source_text: str, key: int, links: list[Link]) -> Match:
    def with_full_stop(text: str, end: int) -> int:
        stop = _FULL_STOP.match(text, end)
        return stop.end() if stop else end

    return Match(
        start=links[0].a[0],
        end=with_full_stop(text, links[-1].a[1]),
        source=key,
        source_start=links[0].b[0],
        source_end=with_full_stop(source_text, links[-1].b[1]),
        kind="copied",
        label="P",
        score=5.0,
        links=links,
    )
