"""Searching the allowed documents of an index, three ways. Rights apply before any top-k cut."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from milaan_engine.search.by_runs import search_runs
from milaan_engine.search.by_terms import search_terms
from milaan_engine.search.by_vectors import search_vectors
from milaan_engine.search.index import Index
from milaan_engine.search.postings import are_among, best_per_query
from milaan_engine.search.query import Hits, Query, View

_BY_TERMS = 5
_BY_SAME_SCRIPT = 4
_BY_OTHER_SCRIPT = 4
# A hit under this share of the best one's score is not worth fetching.
_NEARLY_BY_TERMS = 0.7
_NEARLY_BY_VECTORS = 0.85


class SourceSentence(NamedTuple):
    key: int
    number: int
    # Two, where the query's sentence may have merged them.
    length: int = 1


class SourceRun(NamedTuple):
    """Words `first` to `last` of the query probably stand in a source, `shift` words later."""

    key: int
    first: int
    last: int
    shift: int


@dataclass(frozen=True, eq=False)
class Scope:
    index: Index
    allowed: np.ndarray
    # How many sources are kept for one copied passage.
    keep: int = 4


class Searcher:
    def __init__(self, scope: Scope) -> None:
        self.keep = scope.keep
        allowed = np.sort(scope.allowed)
        views = [
            View(segment, segment.alive & are_among(segment.keys, allowed))
            for segment in scope.index.segments
        ]
        self._views = [view for view in views if view.documents.any()]
        self.count = sum(view.count for view in self._views)
        self._spans: dict[int, np.ndarray] = {}

    def sentence_spans(self, key: int) -> np.ndarray:
        """Of a document in which `sentences` found something."""
        return self._spans[key]

    def runs(self, query: Query) -> Iterator[SourceRun]:
        for view in self._views:
            yield from map(SourceRun._make, search_runs(view, query, self.keep).tolist())

    def sentences(self, query: Query, wanted: np.ndarray) -> dict[int, set[SourceSentence]]:
        """Candidates for the wanted sentences of the query."""
        found: dict[int, set[SourceSentence]] = defaultdict(set)
        if not self._views or not wanted.any():
            return found
        hits = [search_terms(view, query, wanted, _BY_TERMS) for view in self._views]
        ways = [(hits, _BY_TERMS, _NEARLY_BY_TERMS)]
        for crossing, count in ((False, _BY_SAME_SCRIPT), (True, _BY_OTHER_SCRIPT)):
            hits = [
                search_vectors(view, query, wanted, crossing, count, view.count / self.count)
                for view in self._views
            ]
            ways.append((hits, count, _NEARLY_BY_VECTORS))
        for hits, count, nearly in ways:
            for asked, sentence in self._best(hits, count, nearly):
                found[asked].add(sentence)
        return found

    def _best(
        self, hits: list[Hits], count: int, nearly: float
    ) -> Iterator[tuple[int, SourceSentence]]:
        asked, rows, scores = map(np.concatenate, zip(*hits, strict=True))
        views = np.repeat(np.arange(len(hits)), [len(hit.rows) for hit in hits])
        best = best_per_query(asked, scores, count)
        leaders = best[np.searchsorted(asked[best], asked[best])]
        best = best[scores[best] >= nearly * scores[leaders]]
        for number, view in enumerate(self._views):
            own, segment = best[views[best] == number], view.segment
            documents = np.searchsorted(segment.sentence_bounds, rows[own], side="right") - 1
            firsts, lasts = (
                segment.sentence_bounds[documents],
                segment.sentence_bounds[documents + 1],
            )
            columns = (asked[own], segment.keys[documents], rows[own], firsts, lasts)
            for sentence, key, row, first, last in np.transpose(columns).tolist():
                self._spans[key] = segment.spans[first:last]
                yield sentence, SourceSentence(key, row - first)
