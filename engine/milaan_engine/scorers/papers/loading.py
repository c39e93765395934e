"""Put a scorer together from what set-up left in the cache."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.names import ScorerName
from milaan_engine.scorers.papers.agarwal.cuts import Cuts
from milaan_engine.scorers.papers.agarwal.svm import FEATURE_SETS, LinkFeatures, SvmAligner
from milaan_engine.scorers.papers.agarwal.system import (
    Aligner,
    AlignmentSystem,
    align_by_rules,
    cluster_aligner,
)
from milaan_engine.scorers.papers.bhargava.system import BitsSystem
from milaan_engine.scorers.papers.resources.layout import Layout
from milaan_engine.scorers.papers.resources.library import Library
from milaan_engine.scorers.papers.scorer import PaperScorer

_shared_library = cache(Library)


def load_paper_scorer(name: ScorerName, library: Library | None = None) -> PaperScorer:
    library = library or _shared_library(Layout.in_cache())
    if not library.layout.ready(name.system):
        raise MilaanError(
            f"The scorer {name.system} is not set up. Run `milaan papers setup`.",
            "papers-not-set-up",
        )
    fitted = library.read_json(name.system)
    if name.system == "bits":
        system = BitsSystem(np.array(fitted["table"]), np.array(fitted["labels"]), *name.options)
        return PaperScorer(library.tagger, system)
    align, method, lift_conjuncts = load_aligner(library, name.system, name.options)
    cuts = Cuts(*fitted[":".join(name.options)]["cuts"])
    return PaperScorer(
        library.parser, AlignmentSystem(library.similarity(method), lift_conjuncts, align, cuts)
    )


def load_aligner(
    library: Library, system: str, options: Sequence[str]
) -> tuple[Aligner, str, bool]:
    """The aligner, its method of word similarity, and whether it lifts conjuncts."""
    if system == "rules":
        return align_by_rules, options[0], False
    fitted = library.read_json(system)[":".join(options)]
    if system == "clusters":
        return cluster_aligner(library.clusters, fitted["thresholds"]), options[0], True
    return SvmAligner(link_features(library, *options), np.array(fitted["weights"])), "top20", True


def link_features(library: Library, feature_set: str, candidates: str) -> LinkFeatures:
    chosen = FEATURE_SETS[feature_set]
    return LinkFeatures(library.vectors, library.clusters, chosen, candidates == "similar")
