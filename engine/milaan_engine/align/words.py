"""Word alignment: the same fold or stem, else a near spelling, sound or word vector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from milaan_engine.model.lexicon import Entries
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Link, LinkKind

# Unrelated words are this alike.
_CHANCE = 0.15
_INFLECTION = 0.95
_NEAR_SPELLING = 0.78
_LINKED = 0.38
# Of two equal words, the one whose neighbours also match is the better link.
_CONTEXT = 0.05
# By the number of consonants that two scripts agree on.
_SAME_SOUND = np.array([0, 0, 0.45, 0.7, 0.85], np.float32)


def word_similarities(a: Entries, b: Entries) -> np.ndarray:
    """How alike each word of `a` is to each word of `b`, from 0 to 1."""

    def equal(trait: str) -> np.ndarray:
        return a.traits[trait].copy()[:, None] == b.traits[trait].copy()

    alike = a.vectors @ b.vectors.T
    alike.clip(0, 0.9, out=alike)
    if (numbers := a.traits["number"]).any():
        alike[numbers] *= ~b.traits["number"]
    rows, columns = np.divmod(np.flatnonzero(equal("sound")), len(b.rows))
    ours, theirs = a.traits.take(rows), b.traits.take(columns)
    sounds = _SAME_SOUND.take(ours["consonants"], mode="clip")
    sounds *= ours["language"] != theirs["language"]
    alike[rows, columns] = np.maximum(alike[rows, columns], sounds)
    alike[equal("stem")] = _INFLECTION
    alike[equal("fold")] = 1
    return alike


def above_chance(alike: np.ndarray, chance: float = _CHANCE) -> np.ndarray:
    return np.maximum(alike - chance, 0) / (1 - chance)


@dataclass(eq=False)
class Alignment:
    """Both sentences must have words."""

    a: Sentence
    b: Sentence

    @property
    def translated(self) -> bool:
        return self.a.language != self.b.language

    @cached_property
    def spellings(self) -> np.ndarray:
        """1 for one stem or one number, a little less for a near spelling, else 0."""
        a, b = self.a, self.b
        near = cdist(
            a.folds, b.folds, scorer=Indel.normalized_similarity, score_cutoff=_NEAR_SPELLING
        )
        near[a.traits["number"] | a.traits["stop"]] = 0
        near[:, b.traits["number"] | b.traits["stop"]] = 0
        near[a.traits["stem"][:, None] == b.traits["stem"]] = _INFLECTION
        near[a.traits["fold"][:, None] == b.traits["fold"]] = 1
        if a.has_numbers and b.has_numbers:
            near[a.values[:, None] == b.values] = 1
        return near

    @cached_property
    def similarities(self) -> np.ndarray:
        a, b = self.a, self.b
        alike = word_similarities(a.entries, b.entries)
        if a.has_numbers and b.has_numbers:
            # बीस and तीस have near vectors, but are different numbers.
            alike[np.abs(a.values[:, None] - b.values) > 0] = 0
        return np.maximum(alike, self.spellings)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """One-to-one links between word positions, chosen best first."""
        alike = self.similarities
        stop_a, stop_b = self.a.traits["stop"], self.b.traits["stop"]
        grammatical = stop_a[:, None] | stop_b
        supported = alike.copy()
        for step in (1, 2):
            supported[step:, step:] += _CONTEXT / step * alike[:-step, :-step]
            supported[:-step, :-step] += _CONTEXT / step * alike[step:, step:]
        rows, columns = np.nonzero(alike >= np.where(grammatical, 1, _LINKED))
        order = np.argsort(-supported[rows, columns], kind="stable")
        linked: dict[int, int] = {}
        taken = set()
        for i, j in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            if i not in linked and j not in taken:
                linked[i] = j
                taken.add(j)
        # A function word on its own is no evidence.
        return [
            (i, j)
            for i, j in sorted(linked.items())
            if not stop_a[i] or linked.get(i - 1) == j - 1 or linked.get(i + 1) == j + 1
        ]

    def links(self) -> list[Link]:
        return [Link(self.a.spans[i], self.b.spans[j], self._kind(i, j)) for i, j in self.pairs]

    def _kind(self, i: int, j: int) -> LinkKind:
        a, b = self.a, self.b
        if a.folds[i] == b.folds[j]:
            return same_fold_kind(a.typed(i), b.typed(j))
        if a.traits["stem"][i] == b.traits["stem"][j]:
            return "inflection"
        crosses = a.traits["language"][i] != b.traits["language"][j]
        if self.spellings[i, j] and not (crosses and self.translated):
            return "spelling"
        return "translation" if crosses else "synonym"


def same_fold_kind(a: str, b: str) -> LinkKind:
    return "same" if a.lower() == b.lower() else "spelling"
