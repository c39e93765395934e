"""What each scorer learns from labelled and scored pairs, as plain data."""

from functools import cached_property
from itertools import product
from typing import Any

from milaan_engine.scorers.names import OPTIONS
from milaan_engine.scorers.papers.agarwal.cuts import Cuts, fit_cuts
from milaan_engine.scorers.papers.agarwal.svm import SvmAligner, fit_weights, lessons_from
from milaan_engine.scorers.papers.agarwal.system import (
    Aligner,
    Pair,
    align_by_rules,
    cluster_aligner,
    prepare,
)
from milaan_engine.scorers.papers.agarwal.thresholds import best_thresholds, trial_scores
from milaan_engine.scorers.papers.bhargava.features import feature_table
from milaan_engine.scorers.papers.loading import link_features
from milaan_engine.scorers.papers.resources.library import Library
from milaan_engine.scorers.papers.resources.pairs import GoldPairs
from milaan_engine.scorers.papers.scorer import TreePair, parse_pairs


class Examples:
    """Gold pairs, parsed once and prepared once for each kind of aligner."""

    def __init__(self, library: Library, gold: GoldPairs) -> None:
        self.library = library
        self.gold = gold
        self._prepared: dict[tuple[str, bool], list[Pair]] = {}

    @cached_property
    def trees(self) -> list[TreePair]:
        return parse_pairs(self.library.parser, self.gold.texts)

    def pairs(self, method: str = "top20", lift_conjuncts: bool = True) -> list[Pair]:
        key = (method, lift_conjuncts)
        if key not in self._prepared:
            similarity = self.library.similarity(method)
            self._prepared[key] = prepare(self.trees, similarity, lift_conjuncts)
        return self._prepared[key]

    def cuts(self, align: Aligner, method: str = "top20", lift_conjuncts: bool = True) -> Cuts:
        scores = [align(pair).score for pair in self.pairs(method, lift_conjuncts)]
        return fit_cuts(scores, self.gold.answers)


def fit_bits(labelled: Examples) -> dict[str, Any]:
    return {"table": feature_table(labelled.trees).tolist(), "labels": labelled.gold.answers}


def fit_rules(labelled: Examples) -> dict[str, Any]:
    return {
        method: {"cuts": labelled.cuts(align_by_rules, method, lift_conjuncts=False)}
        for method in OPTIONS["rules"][0]
    }


def fit_clusters(labelled: Examples, scored: Examples) -> dict[str, Any]:
    clusters = scored.library.clusters
    fitted = {}
    for method in OPTIONS["clusters"][0]:
        trials = trial_scores(scored.pairs(method), clusters)
        thresholds = best_thresholds(trials, scored.gold.answers)
        cuts = labelled.cuts(cluster_aligner(clusters, thresholds), method)
        fitted[method] = {"thresholds": thresholds, "cuts": cuts}
    return fitted


def fit_svm(labelled: Examples, scored: Examples) -> dict[str, Any]:
    library = scored.library
    thresholds = library.read_json("clusters")["top20"]["thresholds"]
    teacher = cluster_aligner(library.clusters, thresholds)
    lessons = lessons_from(teacher, scored.pairs(), scored.gold.answers)
    fitted = {}
    for options in product(*OPTIONS["svm"]):
        features = link_features(library, *options)
        weights = fit_weights(*features.examples(lessons))
        cuts = labelled.cuts(SvmAligner(features, weights))
        fitted[":".join(options)] = {"weights": weights.tolist(), "cuts": cuts}
    return fitted
