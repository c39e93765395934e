"""Fitting the judge's networks and kernel machines."""

import numpy as np

from fitting.networks import fit_kernel_machine, fit_network
from fitting.pairs import Pair
from milaan_engine.fitted.network import KernelMachine, Network
from milaan_engine.scorers.default.features import IN_HINDI
from milaan_engine.scorers.default.judge import LABELS, Judge

# Hindi pairs are few and matter most.
_WEIGHTS = {"dpil": 1.0, "semrel": 5.0, "stsb": 0.15, "parallel": 0.15, "written": 0.5}
# Enough of the model-written pairs that a thorough rewording is not called NP out of hand.
_HINDI_WEIGHTS = {"dpil": 1.0, "semrel": 1.0, "written": 0.08}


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
    in_hindi = np.array([_HINDI_WEIGHTS.get(pair.origin, 0) for pair in pairs]) * words[:, IN_HINDI]

    def fit_hindi(targets: np.ndarray, width: float, penalty: float) -> KernelMachine:
        rows = used & (targets >= 0) & (in_hindi > 0)
        return fit_kernel_machine(
            both[rows], targets[rows], in_hindi[rows], width=width, penalty=penalty
        )

    return Judge(
        word_label=fit(words, labels, 20, 0.75),
        word_score=fit(words, scores, 200, 0.4),
        encoder_label=fit(both, labels, 20, 0.75),
        encoder_score=fit(both, scores, 200, 0.4),
        hindi_label=fit_hindi(labels, 2, 0.1),
        hindi_score=fit_hindi(scores, 5, 0.5),
    )
