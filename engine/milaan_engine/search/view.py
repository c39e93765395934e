"""The part of a segment that a check may search, and what a search of it finds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from milaan_engine.search.postings import best_per_query
from milaan_engine.search.segment import Segment
from milaan_engine.search.vector_lists import VectorLists


@dataclass(eq=False)
class Rows:
    """A segment's sentences, or its windows."""

    lists: VectorLists
    allowed: np.ndarray
    # For each sentence, its row. None where the rows are the sentences.
    of_sentence: np.ndarray | None = None

    @cached_property
    def allowed_vectors(self) -> np.ndarray:
        return self.allowed[self.lists.rows]


@dataclass(eq=False)
class View:
    segment: Segment
    # Which of the segment's documents are allowed.
    documents: np.ndarray

    @cached_property
    def sentences(self) -> Rows:
        return Rows(self.segment.sentences, self.segment.per_sentence(self.documents))

    @cached_property
    def windows(self) -> Rows:
        segment = self.segment
        return Rows(segment.windows, segment.per_window(self.documents), segment.sentence_windows)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.sentences.allowed))

    @property
    def dilution(self) -> float:
        """How many postings must be read for each allowed one."""
        return len(self.segment.spans) / max(1, self.count)


class Hits(NamedTuple):
    asked: np.ndarray
    rows: np.ndarray
    scores: np.ndarray

    @classmethod
    def best(cls, parts: list["Hits"], count: int) -> "Hits":
        empty = cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
        asked, rows, scores = map(np.concatenate, zip(empty, *parts, strict=True))
        kept = best_per_query(asked, scores, count)
        return cls(asked[kept], rows[kept], scores[kept])
