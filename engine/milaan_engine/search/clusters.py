"""An inverted file over sentence vectors, for segments too large to scan whole."""

import numpy as np

from milaan_engine.model.pieces import unit

_CLUSTER_ROWS = 1_000
_SAMPLE_PER_CLUSTER = 60
_ROUNDS = 5
_BLOCK = 16_384


def cluster(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spherical k-means: the centroids, and each vector's cluster."""
    count = len(vectors) // _CLUSTER_ROWS
    if count < 8:
        return np.zeros((1, vectors.shape[1]), np.float32), np.zeros(len(vectors), np.int64)
    chosen = np.random.default_rng(0).choice(len(vectors), count * _SAMPLE_PER_CLUSTER, False)
    sample = vectors[chosen].astype(np.float32)
    centroids = unit(sample[:count])
    for _ in range(_ROUNDS):
        nearest = _nearest(sample, centroids)
        centroids = unit(np.array([sample[nearest == c].sum(axis=0) for c in range(count)]))
    return centroids, _nearest(vectors, centroids)


def _nearest(vectors: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    blocks = (vectors[at : at + _BLOCK] for at in range(0, len(vectors), _BLOCK))
    return np.concatenate([(b.astype(np.float32) @ centroids.T).argmax(axis=1) for b in blocks])
