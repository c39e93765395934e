"""The modified aligner (4.2). Its sentences come with their conjuncts lifted (ccof)."""

from dataclasses import dataclass
from functools import cached_property

from milaan_engine.scorers.papers.agarwal.paninian import Category, Sentence
from milaan_engine.scorers.papers.agarwal.rules import RuleAligner
from milaan_engine.scorers.papers.agarwal.score import Alignment

CHILD_THRESHOLD = 0.5


def event_categories(sentence: Sentence) -> list[Category]:
    """In मुलाकात की the noun is the event, so it counts as a verb."""
    return ["verb" if word.relation == "pof" else word.category for word in sentence]


@dataclass
class ClusterAligner(RuleAligner):
    def align(self) -> Alignment:
        forward = super().align()
        backward = {(j, i) for i, j in forward}
        added_first = _extend(self.first, self.second, forward)
        added_second = _extend(self.second, self.first, backward)
        self.alignment = forward | added_first | {(i, j) for j, i in added_second}
        return self.alignment

    @cached_property
    def categories(self) -> tuple[list[Category], list[Category]]:
        return event_categories(self.first), event_categories(self.second)

    def same_category(self, i: int, j: int) -> bool:
        relations = (self.first[i].relation, self.second[j].relation)
        return "pof" in relations or super().same_category(i, j)

    def is_similar(self, i: int, j: int) -> bool:
        return self.similarity[i, j] > CHILD_THRESHOLD or (i, j) in self.alignment

    def dependency_context(self, i: int, j: int) -> float:
        if not self.same_category(i, j):
            return 0.0
        context = self.children_context(i, j) + sum(
            self.similarity[a.other, b.other]
            for a, b in self.shared_edges(i, j)
            if "parent" in (a.side, b.side)
        )
        # A nominalised verb has other relations around it, so similarity alone suffices.
        if "pof" in (self.first[i].relation, self.second[j].relation):
            context += self.similarity[i, j]
        return context

    def children_context(self, i: int, j: int) -> float:
        """Algorithm 2: similar children add their similarity and that of their own children."""
        if (i, j) not in self._below:
            self._below[i, j] = sum(
                self.similarity[a.other, b.other] + self.children_context(a.other, b.other)
                for a, b in self.shared_edges(i, j)
                if a.side == b.side == "child"
            )
        return self._below[i, j]

    @cached_property
    def _below(self) -> dict[tuple[int, int], float]:
        return {}


def _extend(own: Sentence, other: Sentence, alignment: Alignment) -> Alignment:
    """Links that the free words of `own` get by the pof, nmod and chunk rules."""
    partners: dict[int, set[int]] = {}
    for i, j in alignment:
        partners.setdefault(i, set()).add(j)
    free = set(range(len(other))) - {j for _, j in alignment}
    incomplete_chunks = {other[j].chunk for j in free}
    for i, word in enumerate(own):
        if word.relation == "pof" and word.parent is not None and i in partners:
            partners.setdefault(word.parent, partners[i])
    # From right to left, since modifiers stand before their heads and may have their own.
    for i, word in reversed(list(enumerate(own))):
        if i in partners or word.parent not in partners:
            continue
        inherited = partners[word.parent]
        if word.relation == "nmod":
            partners[i] = inherited
        elif word.chunk != i:
            # भारतीय सेना may be the सेना of the other sentence, but is not its चीनी सेना.
            partners[i] = {j for j in inherited if other[j].chunk not in incomplete_chunks}
    return {(i, j) for i, found in partners.items() for j in found}
