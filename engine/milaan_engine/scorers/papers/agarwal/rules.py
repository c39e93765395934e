"""The rule-based aligner (4.1): by dependencies first, then by textual neighbourhood."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from milaan_engine.scorers.papers.agarwal.equivalence import Equivalence
from milaan_engine.scorers.papers.agarwal.paninian import Category, Edge, Sentence
from milaan_engine.scorers.papers.agarwal.score import WEIGHTS, Alignment
from milaan_engine.scorers.papers.agarwal.similarity import SAME

WINDOW = 3
_DOER, _UNDERGOERS = "k1", ("k2", "k4")


@dataclass
class RuleAligner:
    """Aligns one pair. `similarity` has a row for each word of `first`."""

    first: Sentence
    second: Sentence
    similarity: np.ndarray
    equivalent: Equivalence
    alignment: Alignment = field(default_factory=set)

    def align(self) -> Alignment:
        for context in (self.dependency_context, self.window_context, self.same_word):
            for category in WEIGHTS:
                self._align_category(category, context)
        return self.alignment

    @cached_property
    def categories(self) -> tuple[list[Category], list[Category]]:
        """The category under which each word is aligned and scored."""
        return [word.category for word in self.first], [word.category for word in self.second]

    @cached_property
    def candidates(self) -> list[tuple[int, int]]:
        similar = np.argwhere(self.similarity).tolist()
        return [(i, j) for i, j in similar if not self._swapped(i, j)]

    def dependency_context(self, i: int, j: int) -> float:
        if not self.same_category(i, j):
            return 0.0
        return sum(self.similarity[a.other, b.other] for a, b in self.shared_edges(i, j))

    def window_context(self, i: int, j: int) -> float:
        rows = slice(max(0, i - WINDOW), i + WINDOW + 1)
        columns = slice(max(0, j - WINDOW), j + WINDOW + 1)
        window = self.similarity[rows, columns].copy()
        window[i - rows.start, :] = window[:, j - columns.start] = 0
        return window.sum()

    def same_word(self, i: int, j: int) -> float:
        """The paper's example 4.1 links सिन्हा to सिन्हा, though they share no context."""
        return float(self.similarity[i, j] == SAME)

    def same_category(self, i: int, j: int) -> bool:
        return self.first[i].category == self.second[j].category

    def shared_edges(self, i: int, j: int) -> list[tuple[Edge, Edge]]:
        """Pairs of edges that lead by equivalent relations to similar words."""
        a, b = self.first[i], self.second[j]
        return [
            (from_a, from_b)
            for from_a in a.edges
            for from_b in b.edges
            if self.is_similar(from_a.other, from_b.other)
            and self.same_category(from_a.other, from_b.other)
            and self.equivalent(a, from_a, b, from_b)
        ]

    def is_similar(self, i: int, j: int) -> bool:
        return bool(self.similarity[i, j])

    def _align_category(self, category: Category, context: Callable[[int, int], float]) -> None:
        """Give each free word its best partner, from both sides, which allows many to one."""
        first, second = self.categories
        taken_first = {i for i, _ in self.alignment}
        taken_second = {j for _, j in self.alignment}
        ranked = sorted(
            (context(i, j), self.similarity[i, j], -abs(i - j), i, j)
            for i, j in self.candidates
            if category in (first[i], second[j]) and i not in taken_first and j not in taken_second
        )
        supported = [(i, j) for evidence, _, _, i, j in ranked if evidence > 0]
        # The best comes last, and so is the one that a dictionary keeps.
        self.alignment.update({i: (i, j) for i, j in supported}.values())
        self.alignment.update({j: (i, j) for i, j in supported}.values())

    def _swapped(self, i: int, j: int) -> bool:
        """Whether the word is the doer in one sentence, and is done to by another in the other.

        Without this, the window would link राम to राम whoever killed whom.
        """
        a, b = self.first[i], self.second[j]
        if a.parent is None or b.parent is None or not self.similarity[a.parent, b.parent]:
            return False
        return any(
            doer.relation == _DOER
            and undergoer.relation in _UNDERGOERS
            and any(word.parent == undergoer.parent and word.relation == _DOER for word in sentence)
            for doer, undergoer, sentence in ((a, b, self.second), (b, a, self.first))
        )
