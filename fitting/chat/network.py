"""Fits the networks with scikit-learn, and packs them into arrays that NumPy alone can run."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from fitting.chat.lessons import Lesson
from milaan_web.chat.understanding.features import features
from milaan_web.chat.understanding.recogniser import OPPOSITES
from milaan_web.chat.understanding.vocabulary import Vocabulary

NETWORKS = 3
HIDDEN = 36
FEATURES = 28_000
# For each epoch, the share of a message's features that a network does not see. The last ones
# show it whole messages, where one small word may make all the difference.
DROPOUTS = (0.6, 0.5, 0.5, 0.4, 0.4, 0.3, 0.2, 0.1)
# The weights are the mean of those after each part of the last epochs, which steadies them.
PARTS, AVERAGED = 5, 2


def fit(
    lessons: Sequence[Lesson], drills: Sequence[Lesson], vocabulary: Vocabulary
) -> dict[str, np.ndarray]:
    seen = [features(lesson.message, lesson.attached, vocabulary) for lesson in lessons]
    hashes, counts = np.unique(np.concatenate(seen).astype(np.uint32), return_counts=True)
    known = np.sort(hashes[np.argsort(-counts, kind="stable")[:FEATURES]])
    matrix = _matrix(seen, known)
    labels = np.array([lesson.label for lesson in lessons])
    networks = [_fit_one(matrix, labels, seed) for seed in range(NETWORKS)]
    hidden = np.stack([network.coefs_[0] for network in networks])
    scale = np.abs(hidden).max(axis=1) / 127
    return {
        "labels": np.frombuffer(" ".join(networks[0].classes_).encode(), np.uint8),
        "features": known,
        "hidden": np.round(hidden / scale[:, None]).astype(np.int8),
        "scale": scale,
        "hidden_bias": np.stack([network.intercepts_[0] for network in networks]),
        "output": np.stack([network.coefs_[1] for network in networks]),
        "output_bias": np.stack([network.intercepts_[1] for network in networks]),
        # The plain orders are to have the greater say.
        **_leaving_out([*lessons[::3], *drills], known, vocabulary),
        **vocabulary.arrays,
    }


def _matrix(seen: Sequence[list[int]], known: np.ndarray) -> csr_array:
    lengths, flat = np.array([len(row) for row in seen]), np.concatenate(seen).astype(np.uint32)
    rows, is_known = np.repeat(np.arange(len(seen)), lengths), np.isin(flat, known)
    rows, columns = rows[is_known].astype(np.int32), known.searchsorted(flat[is_known])
    values = (1 / np.sqrt(lengths[rows])).astype(np.float32)
    return csr_array((values, (rows, columns.astype(np.int32))), (len(seen), len(known)))


def _leaving_out(
    lessons: Sequence[Lesson], known: np.ndarray, vocabulary: Vocabulary
) -> dict[str, np.ndarray]:
    """One model for all the opposites, so that a verb learnt for one serves the others."""
    opposed = {*OPPOSITES, *OPPOSITES.values()}
    lessons = [lesson for lesson in lessons if lesson.label in opposed]
    matrix = _matrix(
        [features(lesson.message, lesson.attached, vocabulary) for lesson in lessons], known
    )
    model = LogisticRegression(C=0.1, class_weight="balanced", max_iter=200)
    model.fit(matrix.sign(), [lesson.label in OPPOSITES for lesson in lessons])
    return {
        "leaving_out": model.coef_[0].astype(np.float32),
        "leaving_out_bias": model.intercept_.astype(np.float32),
    }


def _fit_one(matrix: csr_array, labels: np.ndarray, seed: int) -> MLPClassifier:
    network = MLPClassifier(
        (HIDDEN,), alpha=1e-3, batch_size=512, learning_rate_init=0.006, random_state=seed
    )
    random = np.random.default_rng(seed)
    late = []
    for epoch, dropout in enumerate(DROPOUTS):
        for rows in np.array_split(random.permutation(len(labels)), PARTS):
            thinned = matrix[rows]
            thinned.data *= (random.random(thinned.nnz) >= dropout) / np.float32(1 - dropout)
            thinned.eliminate_zeros()
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                network.partial_fit(thinned, labels[rows], classes=np.unique(labels))
            if epoch >= len(DROPOUTS) - AVERAGED:
                late.append([array.copy() for array in network.coefs_ + network.intercepts_])
    means = [np.mean(arrays, axis=0) for arrays in zip(*late, strict=True)]
    network.coefs_, network.intercepts_ = means[:2], means[2:]
    return network
