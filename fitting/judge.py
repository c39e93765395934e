"""Fitting the judge's four networks."""

import numpy as np

from fitting.networks import fit_network
from fitting.pairs import Pair
from milaan_engine.fitted.network import Network
from milaan_engine.scorers.default.judge import LABELS, Judge

# Hindi pairs are few and matter most.
_WEIGHTS = {"dpil": 1.0, "semrel": 5.0, "stsb": 0.15, "parallel": 0.15, "written": 0.5}


def fit_judge(pairs: list[Pair], words: np.ndarray, encoded: np.ndarray, used: np.ndarray) -> Judge:
    weights = np.array([_WEIGHTS[pair.origin] for pair in pairs])
    labels = np.array([LABELS.index(pair.label) if pair.label else -1 for pair in pairs])
    scores = np.array([-1 if pair.score is None else pair.score for pair in pairs], float)

    def fit(features: np.ndarray, targets: np.ndarray, penalty: float, linear: float) -> Network:
        rows = used & (targets >= 0)
        return fit_network(
            features[rows], targets[rows], weights[rows], penalty=penalty, linear=linear
        )

    both = np.hstack([words, encoded])
    return Judge(
        word_label=fit(words, labels, 20, 0.75),
        word_score=fit(words, scores, 200, 0.4),
        encoder_label=fit(both, labels, 20, 0.75),
        encoder_score=fit(both, scores, 200, 0.4),
    )
