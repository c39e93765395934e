"""The three systems differ in their aligner alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from milaan_engine.results import Comparison, Link
from milaan_engine.scorers.papers.agarwal.clusters import ClusterAligner, event_categories
from milaan_engine.scorers.papers.agarwal.cuts import Cuts
from milaan_engine.scorers.papers.agarwal.equivalence import ByClusters, Clusters, by_table
from milaan_engine.scorers.papers.agarwal.paninian import Category, Sentence, to_paninian
from milaan_engine.scorers.papers.agarwal.rules import RuleAligner
from milaan_engine.scorers.papers.agarwal.score import Alignment, scaled_score
from milaan_engine.scorers.papers.agarwal.similarity import WordSimilarity
from milaan_engine.scorers.papers.scorer import TreePair, link_kind


class Pair(NamedTuple):
    first: Sentence
    second: Sentence
    similarity: np.ndarray


class Aligned(NamedTuple):
    alignment: Alignment
    score: float


Aligner = Callable[[Pair], Aligned]


def prepare(
    trees: Sequence[TreePair], similarity: WordSimilarity, lift_conjuncts: bool
) -> list[Pair]:
    sentences = [(to_paninian(a, lift_conjuncts), to_paninian(b, lift_conjuncts)) for a, b in trees]
    similarity.prepare(sentence for pair in sentences for sentence in pair)
    return [Pair(a, b, similarity.matrix(a, b)) for a, b in sentences]


def align_by_rules(pair: Pair) -> Aligned:
    aligner = RuleAligner(*pair, by_table)
    return _scored(pair, aligner.categories, aligner.align())


def cluster_aligner(clusters: Clusters, thresholds: Mapping[str, float]) -> Aligner:
    equivalent = ByClusters(clusters, thresholds)
    return lambda pair: score_events(pair, ClusterAligner(*pair, equivalent).align())


def score_events(pair: Pair, alignment: Alignment) -> Aligned:
    return _scored(pair, (event_categories(pair.first), event_categories(pair.second)), alignment)


def _scored(pair: Pair, categories: Sequence[list[Category]], alignment: Alignment) -> Aligned:
    first, second = (
        [None if word.is_light else kind for word, kind in zip(sentence, kinds, strict=True)]
        for sentence, kinds in zip((pair.first, pair.second), categories, strict=True)
    )
    return Aligned(alignment, scaled_score(first, second, alignment))


@dataclass(frozen=True)
class AlignmentSystem:
    similarity: WordSimilarity
    lift_conjuncts: bool
    align: Aligner
    cuts: Cuts

    def judge(self, pairs: Sequence[TreePair]) -> list[Comparison]:
        comparisons = []
        prepared = prepare(pairs, self.similarity, self.lift_conjuncts)
        for trees, pair in zip(pairs, prepared, strict=True):
            alignment, score = self.align(pair)
            first, second = ({token.span: token for token in tree} for tree in trees)
            spans = [(pair.first[i].span, pair.second[j].span) for i, j in sorted(alignment)]
            links = [Link(a, b, link_kind(first[a], second[b])) for a, b in spans]
            comparisons.append(Comparison(score, self.cuts.label(score), links))
        return comparisons
