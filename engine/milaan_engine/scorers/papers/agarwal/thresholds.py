"""The four cluster thresholds, by the paper's "trial and error" on scored pairs."""

from collections.abc import Sequence

import numpy as np

from milaan_engine.scorers.papers.agarwal.equivalence import PERMUTATIONS, Clusters
from milaan_engine.scorers.papers.agarwal.system import Pair, cluster_aligner

# Distances between means of unit vectors. Each threshold is varied with the others at the first.
TRIED = (0.5, 0.3, 0.7, 0.9, 1.1)


def trial_scores(pairs: Sequence[Pair], clusters: Clusters) -> np.ndarray:
    """Scores by permutation, tried threshold and pair."""
    start = dict.fromkeys(PERMUTATIONS, TRIED[0])
    trials = [
        [cluster_aligner(clusters, start | {permutation: threshold}) for threshold in TRIED]
        for permutation in PERMUTATIONS
    ]
    return np.array([[[align(pair).score for pair in pairs] for align in row] for row in trials])


def best_thresholds(scores: np.ndarray, gold: Sequence[float]) -> dict[str, float]:
    """For each permutation, the threshold whose scores correlate best with `gold`."""
    centred = scores - scores.mean(axis=-1, keepdims=True)
    agreement = centred @ np.asarray(gold) / (np.linalg.norm(centred, axis=-1) + 1e-9)
    return {name: TRIED[row.argmax()] for name, row in zip(PERMUTATIONS, agreement, strict=True)}
