"""A document to check, and the part of a segment that it may be checked against."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from milaan_engine.model.frequencies import hashes
from milaan_engine.model.lexicon import load_lexicon
from milaan_engine.model.sentence import look_up_sentences
from milaan_engine.results import Span
from milaan_engine.search import analysis
from milaan_engine.search.postings import best_per_query
from milaan_engine.search.segment import Segment
from milaan_engine.text.words import Word, split_words


class Query:
    def __init__(self, text: str, spans: list[Span]) -> None:
        self.text = text
        self.spans = spans
        self.sentences = look_up_sentences([text[start:end] for start, end in spans])
        # Sentence n holds the words from bounds[n] to bounds[n + 1].
        self.bounds = np.cumsum([0, *(len(sentence.words) for sentence in self.sentences)])
        entries = load_lexicon().look_up([w for s in self.sentences for w in s.words])
        self.traits = entries.traits
        self.vectors = analysis.sentence_vectors(entries, self.bounds)
        self.devanagari = analysis.mostly_devanagari(self.traits, self.bounds)
        self.terms = analysis.sentence_terms(self.traits, self.bounds, asking=True)

    @cached_property
    def words(self) -> list[Word]:
        """As typed: romanised Hindi can be copied too."""
        return split_words(self.text)

    @cached_property
    def runs(self) -> np.ndarray:
        return analysis.run_hashes(hashes(word.fold for word in self.words))


@dataclass(eq=False)
class View:
    segment: Segment
    # Which of the segment's documents are allowed.
    documents: np.ndarray

    @cached_property
    def sentences(self) -> np.ndarray:
        return self.segment.per_sentence(self.documents)

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.sentences[self.segment.vector_rows]

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.sentences))

    @property
    def dilution(self) -> float:
        """How many postings must be read for each allowed one."""
        return len(self.sentences) / max(1, self.count)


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
