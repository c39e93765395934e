"""Searching the allowed documents of an index. Rights apply before any top-k cut."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from milaan_engine.document import Document
from milaan_engine.search.by_runs import search_runs
from milaan_engine.search.by_terms import search_terms
from milaan_engine.search.by_vectors import search_vectors
from milaan_engine.search.index import Index
from milaan_engine.search.postings import are_among, best_per_query
from milaan_engine.search.questions import Questions
from milaan_engine.search.view import Hits, Rows, View


class Way(NamedTuple):
    """How one kind of search is made."""

    # Postings or vectors that a question may cost.
    budget: int
    # The least score: a share of the question's weight, or a cosine.
    least: float
    kept: int
    # A hit under this share of the best one's score is not worth fetching.
    nearly: float
    # The score of a hit that is more likely reuse than not.
    sure: float = 1.0


class Ways(NamedTuple):
    terms: Way
    same_language: Way
    other_language: Way
    # The least weight of shared terms lies between these.
    term_weights: tuple[float, float]


# Two ordinary words at least; one word in common, however rare, is a topic.
SENTENCE_WAYS = Ways(
    Way(3_000, 0.26, 5, 0.7), Way(2_000, 0.4, 3, 0.85), Way(64_000, 0.28, 4, 0.85), (1.1, 2.5)
)
WINDOW_WAYS = Ways(
    Way(10_000, 0.065, 3, 0.7, sure=0.13),
    Way(8_000, 0.38, 3, 0.88, sure=0.58),
    Way(24_000, 0.31, 3, 0.88, sure=0.45),
    (2.0, 5.0),
)
# The strength of a hit that only just made it; one that is sure has 1.
_WEAKEST = 0.15
_KEPT = 4
# A whole row of a class may share a passage.
PEERS_KEPT = 12


class SourceSentence(NamedTuple):
    key: int
    number: int
    # Two, where the document's sentence may have merged them.
    length: int = 1


class SourceWindow(NamedTuple):
    """Some sentences of the document resemble some of a source."""

    key: int
    sentences: range
    source_sentences: range


class SourceRun(NamedTuple):
    """Words `first` to `last` of the document probably stand in a source, `shift` words later."""

    key: int
    first: int
    last: int
    shift: int


@dataclass(frozen=True, eq=False)
class Scope:
    index: Index
    allowed: np.ndarray
    # Texts on the same subject by other writers: classmates' essays, or the wire's stories.
    are_peers: bool = False

    @property
    def keep(self) -> int:
        """How many sources are kept for one copied passage."""
        return PEERS_KEPT if self.are_peers else _KEPT


class Searcher:
    def __init__(self, scope: Scope) -> None:
        self.keep = scope.keep
        allowed = np.sort(scope.allowed)
        views = [
            View(segment, segment.alive & are_among(segment.keys, allowed))
            for segment in scope.index.segments
        ]
        self._views = [view for view in views if view.documents.any()]
        self._spans: dict[int, np.ndarray] = {}

    def sentence_spans(self, key: int) -> np.ndarray:
        """Of a source in which `sentences` or `windows` found something."""
        return self._spans[key]

    def runs(self, document: Document) -> Iterator[SourceRun]:
        for view in self._views:
            yield from map(SourceRun._make, search_runs(view, document.runs, self.keep).tolist())

    def sentences(self, document: Document, wanted: np.ndarray) -> dict[int, set[SourceSentence]]:
        """Candidates for the wanted sentences of the document."""
        found: dict[int, set[SourceSentence]] = defaultdict(set)
        questions = Questions.sentences(document, wanted)
        for _, view, hits in self._search(questions, attrgetter("sentences"), SENTENCE_WAYS):
            places = self._locate(view, hits.rows)
            for number, (key, there) in zip(questions.firsts[hits.asked], places, strict=True):
                found[int(number)].add(SourceSentence(key, there))
        return found

    def windows(self, document: Document, wanted: np.ndarray) -> dict[SourceWindow, float]:
        """Candidates for the windows that hold a wanted sentence, and the strength of each."""
        found: dict[SourceWindow, float] = defaultdict(float)
        questions = Questions.windows(document, wanted)
        for way, view, hits in self._search(questions, attrgetter("windows"), WINDOW_WAYS):
            starts = view.segment.window_starts
            sizes = (starts[hits.rows + 1] - starts[hits.rows]).tolist()
            places = self._locate(view, starts[hits.rows])
            strengths = np.interp(hits.scores, [way.least, way.sure], [_WEAKEST, 1])
            for asked, (key, there), size, strength in zip(
                hits.asked, places, sizes, strengths, strict=True
            ):
                here = range(questions.firsts[asked], questions.lasts[asked])
                found[SourceWindow(key, here, range(there, there + size))] += strength
        return found

    def _search(
        self, questions: Questions, rows: Callable[[View], Rows], ways: Ways
    ) -> Iterator[tuple[Way, View, Hits]]:
        if not self._views or not len(questions):
            return
        budget, share, count, *_ = ways.terms
        least = np.clip(share * questions.masses, *ways.term_weights)
        hits = [search_terms(v, rows(v), questions, budget, least, count) for v in self._views]
        yield from self._best(hits, ways.terms)
        total = sum(view.count for view in self._views)
        for crossing, way in ((False, ways.same_language), (True, ways.other_language)):
            # The views split the budget.
            budgets = [way.budget * (view.count / total) ** 0.75 for view in self._views]
            hits = [
                search_vectors(rows(view), questions, crossing, own, way.least, way.kept)
                for view, own in zip(self._views, budgets, strict=True)
            ]
            yield from self._best(hits, way)

    def _best(self, hits: list[Hits], way: Way) -> Iterator[tuple[Way, View, Hits]]:
        asked, rows, scores = map(np.concatenate, zip(*hits, strict=True))
        views = np.repeat(np.arange(len(hits)), [len(hit.rows) for hit in hits])
        best = best_per_query(asked, scores, way.kept)
        leaders = best[np.searchsorted(asked[best], asked[best])]
        best = best[scores[best] >= way.nearly * scores[leaders]]
        for number, view in enumerate(self._views):
            own = best[views[best] == number]
            yield way, view, Hits(asked[own], rows[own], scores[own])

    def _locate(self, view: View, rows: np.ndarray) -> Iterator[tuple[int, int]]:
        """For each of a segment's sentences, its document's key and its number there."""
        segment, bounds = view.segment, view.segment.sentence_bounds
        documents = np.searchsorted(bounds, rows, side="right") - 1
        columns = (segment.keys[documents], rows, bounds[documents], bounds[documents + 1])
        for key, row, first, last in np.transpose(columns).tolist():
            self._spans[key] = segment.spans[first:last]
            yield key, row - first
