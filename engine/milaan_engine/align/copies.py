"""Copies: chains of shared runs, confirmed and extended on the source's own words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from operator import attrgetter

import numpy as np
import regex

from milaan_engine.align.words import same_fold_kind
from milaan_engine.document import RUN_WORDS, Document
from milaan_engine.results import Link, SentencePair, Span
from milaan_engine.search import postings
from milaan_engine.search.analysis import RUN_STEP
from milaan_engine.search.scope import Searcher, SourceRun
from milaan_engine.search.sources import Sources
from milaan_engine.text.folds import fold
from milaan_engine.text.words import WORD

# Honest writers share shorter or emptier runs by chance.
LEAST_WORDS = 8
LEAST_MASS = 3.0
# Not even two tables or forms agree in a run with this many different words.
_DIFFERENT_WORDS = 30
# Of wording that a source repeats. A copy is extended from there over the rest.
_MOST_PLACES = 2
_SETTING_WORDS = 3
_FULL_STOP = regex.compile(r" ?[।॥|.?!]")


@dataclass(frozen=True, slots=True)
class Copy:
    """Words `first` to `last` (exclusive) of the document stand in the source with this key."""

    key: int
    first: int
    last: int
    pair: SentencePair
    # The source's words on either side, by which its duplicates are told from other documents.
    setting: tuple[str, ...]


class _SourceWords:
    """Found only as far as they are asked for, since a source may be a whole book."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found: list[regex.Match[str]] = []
        self._more = WORD.finditer(text)

    def get(self, position: int) -> regex.Match[str] | None:
        self._found += islice(self._more, max(0, position + 1 - len(self._found)))
        return self._found[position] if 0 <= position < len(self._found) else None


def find_copies(document: Document, searcher: Searcher, sources: Sources) -> list[Copy]:
    return [
        copy
        for text, runs in sources.each(_longest(document, searcher), attrgetter("key"))
        for copy in _copies(document, runs, _SourceWords(text))
    ]


def copies_between(document: Document, source: Document) -> list[SourceRun]:
    """The same copies between two documents in memory, with no index. Their key is 0."""
    filed = postings.build(source.runs, np.arange(len(source.runs)))
    starts, lengths = postings.ranges(filed, document.runs)
    words, places = postings.gather(filed, starts, lengths.clip(max=_MOST_PLACES))
    if not len(words):
        return []
    order = np.lexsort((words, places - words))
    words, shifts = words[order], (places - words)[order]
    firsts = np.flatnonzero(np.append(True, (np.diff(words) != 1) | (np.diff(shifts) != 0)))
    ends = words[np.append(firsts[1:], len(words)) - 1] + RUN_WORDS
    chains = np.transpose([words[firsts], ends, shifts[firsts]])[
        ends - words[firsts] >= LEAST_WORDS
    ]
    runs = [SourceRun(0, *run) for run in chains.tolist() if _is_evidence(document, *run[:2])]
    runs.sort(key=lambda run: (run.first - run.last, run.first, abs(run.shift)))
    ours, theirs = document.typed.tolist(), source.typed.tolist()

    def same(position: int, there: int) -> bool:
        return 0 <= there < len(theirs) and ours[position] == theirs[there]

    return list(_confirmed(document, runs, same))


def _longest(document: Document, searcher: Searcher) -> list[SourceRun]:
    """The longest chains, until each word has as many sources as the scope keeps."""
    slack = RUN_STEP - 1
    is_evidence = cache(partial(_is_evidence, document))
    runs = [r for r in searcher.runs(document) if is_evidence(r.first - slack, r.last + slack)]
    runs.sort(key=lambda run: (run.first - run.last, run.key, run.first, abs(run.shift)))
    depth = np.zeros(len(document.words), np.int32)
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


def _is_evidence(document: Document, first: int, last: int) -> bool:
    words = slice(max(0, first), last)
    prose = document.traits["weight"][words][document.prose[words]]
    if len(prose) >= LEAST_WORDS and prose.sum() >= LEAST_MASS:
        return True
    return last - first >= _DIFFERENT_WORDS <= len(np.unique(document.typed[words]))


def _copies(document: Document, runs: list[SourceRun], source: _SourceWords) -> Iterator[Copy]:
    def same(position: int, there: int) -> bool:
        theirs = source.get(there)
        return bool(theirs and fold(document.typed_word(position)) == fold(theirs[0]))

    for key, first, last, shift in _confirmed(document, runs, same):
        beside = (*range(first - _SETTING_WORDS, first), *range(last, last + _SETTING_WORDS))
        setting = tuple(fold(word[0]) for at in beside if (word := source.get(at + shift)))
        yield Copy(key, first, last, _pair(document, first, last, shift, source), setting)


def _confirmed(
    document: Document, runs: list[SourceRun], same: Callable[[int, int], bool]
) -> Iterator[SourceRun]:
    """No word is compared again once it lies in a copy, however often the two repeat it."""
    copied = bytearray(len(document.words))

    def agrees(position: int, shift: int) -> bool:
        is_free = 0 <= position < len(copied) and not copied[position]
        return is_free and same(position, position + shift)

    for run in runs:
        free = [position for position in range(run.first, run.last) if not copied[position]]
        if not free:
            continue
        # Hashes can collide, so every word is compared. Starting in the middle passes over a
        # collision at either end of a true chain.
        first = last = free[len(free) // 2]
        while agrees(first - 1, run.shift):
            first -= 1
        while agrees(last, run.shift):
            last += 1
        first, last = _trimmed(document, first, last)
        # The rest of a chain that an earlier copy cut short needs no evidence of its own.
        is_rest = len(free) < run.last - run.first and last - first >= len(free) > RUN_STEP
        if is_rest or _is_evidence(document, first, last):
            copied[first:last] = b"\1" * (last - first)
            yield run._replace(first=first, last=last)


def _trimmed(document: Document, first: int, last: int) -> tuple[int, int]:
    """Without the function word or two by which a copy spills into the sentences beside it."""
    bounds = document.bounds
    after, until = np.searchsorted(bounds, [first + 1, last]).tolist()
    if after < until and bounds[after - 1] != first and _is_spill(document, first, bounds[after]):
        first = int(bounds[after])
    if after < until and bounds[until] != last and _is_spill(document, bounds[until - 1], last):
        last = int(bounds[until - 1])
    return first, last


def _is_spill(document: Document, first: int, last: int) -> bool:
    return last - first <= 2 and bool(document.traits["stop"][first:last].all())


def _pair(
    document: Document, first: int, last: int, shift: int, source: _SourceWords
) -> SentencePair:
    def with_full_stop(text: str, end: int) -> int:
        stop = _FULL_STOP.match(text, end)
        return stop.end() if stop else end

    links = [
        Link(
            Span(start, end), Span(*word.span()), same_fold_kind(document.text[start:end], word[0])
        )
        for position, (start, end) in enumerate(document.word_spans[first:last].tolist(), first)
        if (word := source.get(position + shift))
    ]
    return SentencePair(
        start=links[0].a.start,
        end=with_full_stop(document.text, links[-1].a.end),
        source_start=links[0].b.start,
        source_end=with_full_stop(source.text, links[-1].b.end),
        kind="copied",
        label="P",
        score=5.0,
        links=links,
    )
