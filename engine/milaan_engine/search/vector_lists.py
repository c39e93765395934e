"""An inverted file over vectors: k-means lists, of which a search reads the nearest."""

from dataclasses import dataclass

import numpy as np

from milaan_engine.languages import LANGUAGES
from milaan_engine.model.pieces import unit

_LIST_ROWS = 1_000
_SAMPLE_PER_LIST = 60
_ROUNDS = 5
_BLOCK = 16_384


@dataclass(frozen=True, eq=False)
class VectorLists:
    # In the order of the lists; `rows` says whose each is.
    vectors: np.ndarray
    rows: np.ndarray
    # A list each. No list mixes languages.
    centroids: np.ndarray
    languages: np.ndarray
    bounds: np.ndarray

    @classmethod
    def build(cls, vectors: np.ndarray, languages: np.ndarray) -> "VectorLists":
        lists = np.empty(len(vectors), np.int64)
        centroids: list[np.ndarray] = []
        for language in LANGUAGES:
            rows = np.flatnonzero(languages == language.number)
            own, nearest = _cluster(vectors, rows)
            lists[rows] = nearest + sum(map(len, centroids))
            centroids.append(own)
        order = np.argsort(lists, kind="stable")
        sizes = list(map(len, centroids))
        return cls(
            vectors=vectors[order],
            rows=order.astype(np.int32),
            centroids=np.concatenate(centroids),
            languages=np.repeat(np.arange(len(sizes), dtype=np.uint8), sizes),
            bounds=np.searchsorted(lists[order], np.arange(sum(sizes) + 1)),
        )

    def erase(self, doomed_rows: np.ndarray) -> None:
        self.vectors[doomed_rows[self.rows]] = 0

    def by_row(self) -> tuple[np.ndarray, np.ndarray]:
        """The vectors and their languages, as they were given."""
        places = np.argsort(self.rows)
        return self.vectors[places], np.repeat(self.languages, np.diff(self.bounds))[places]


def _cluster(vectors: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spherical k-means of some rows: the centroids, and each row's."""
    count = len(rows) // _LIST_ROWS
    if count < 8:
        return np.zeros((1, vectors.shape[1]), np.float32), np.zeros(len(rows), np.int64)
    chosen = np.random.default_rng(0).choice(rows, count * _SAMPLE_PER_LIST, False)
    centroids = unit(vectors[chosen[:count]].astype(np.float32))
    for _ in range(_ROUNDS):
        nearest = _nearest(vectors, chosen, centroids)
        sums = [vectors[chosen[nearest == c]].sum(axis=0, dtype=np.float32) for c in range(count)]
        centroids = unit(np.array(sums))
    return centroids, _nearest(vectors, rows, centroids)


def _nearest(vectors: np.ndarray, rows: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    blocks = (vectors[rows[at : at + _BLOCK]] for at in range(0, len(rows), _BLOCK))
    return np.concatenate([(b.astype(np.float32) @ centroids.T).argmax(axis=1) for b in blocks])
