"""When two dependency relations count as the same: by table (4.1.2) or by clusters (4.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from milaan_engine.scorers.papers.agarwal.paninian import Edge, Side, Word, to_paninian
from milaan_engine.scorers.papers.resources.vectors import Vectors
from milaan_engine.scorers.papers.tokens import Tree

# The sides on which the two context words lie. Each has a threshold of its own.
PERMUTATIONS = ("parent-parent", "parent-child", "child-parent", "child-child")

_SAME_SIDE = (
    {"k1", "k4a"},
    {"k2", "pof"},
    {"k4", "k4a", "rd"},
    {"k7", "k7t"},
    {"rt", "vmod"},
    {"r6", "nmod", "k7", "rt"},
    {"nmod__adj", "nmod__relc", "nmod"},
)
# Head and dependant trade places: किताब लिखी and लिखी किताब; घर बड़ा है and बड़ा घर.
_OPPOSITE_SIDES = ({"k2", "nmod__relc"}, {"k1", "nmod__adj"}, {"k1", "nmod__relc"}, {"ccof"})

# For "side lemma relation", how often each lemma was seen there.
Members = dict[str, dict[str, int]]


class Equivalence(Protocol):
    def __call__(self, a: Word, from_a: Edge, b: Word, from_b: Edge) -> bool: ...


def by_table(a: Word, from_a: Edge, b: Word, from_b: Edge) -> bool:
    relations = {from_a.relation, from_b.relation}
    if from_a.side != from_b.side:
        return relations in _OPPOSITE_SIDES
    return len(relations) == 1 or any(relations <= group for group in _SAME_SIDE)


def collect_members(trees: Iterable[Tree]) -> Members:
    """Algorithm 1, lines 2 to 10: each word's parents and children, by relation."""
    members: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        sentence = to_paninian(tree, lift_conjuncts=True)
        for word in sentence:
            for edge in word.edges:
                other = sentence[edge.other]
                members[f"{edge.side} {word.lemma} {edge.relation}"][other.lemma] += 1
    return {key: dict(counts) for key, counts in members.items()}


class Clusters:
    def __init__(self, members: Members, vectors: Vectors) -> None:
        self._members = members
        self._vectors = vectors
        self.mean = lru_cache(maxsize=50_000)(self._mean)

    def _mean(self, side: Side, lemma: str, relation: str) -> np.ndarray | None:
        """Algorithm 1, lines 11 to 22. None if the treebank never has the word in that place."""
        members = self._members.get(f"{side} {lemma} {relation}", {})
        known = {word: count for word, count in members.items() if word in self._vectors}
        if not known:
            return None
        vectors = [self._vectors[word] for word in known]
        return np.average(vectors, axis=0, weights=list(known.values())).astype(np.float32)


@dataclass(frozen=True)
class ByClusters:
    clusters: Clusters
    thresholds: Mapping[str, float]

    def __call__(self, a: Word, from_a: Edge, b: Word, from_b: Edge) -> bool:
        if (from_a.side, from_a.relation) == (from_b.side, from_b.relation):
            return True
        x = self.clusters.mean(from_a.side, a.lemma, from_a.relation)
        y = self.clusters.mean(from_b.side, b.lemma, from_b.relation)
        if x is None or y is None:
            return False
        return bool(np.linalg.norm(x - y) < self.thresholds[f"{from_a.side}-{from_b.side}"])
