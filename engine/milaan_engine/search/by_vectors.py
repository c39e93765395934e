"""Search by summed word vectors: finds translation, and rewording that shares few words."""

from collections.abc import Iterator

import numpy as np

from milaan_engine.languages import LANGUAGES
from milaan_engine.search.analysis import VECTOR_SCALE
from milaan_engine.search.questions import Questions
from milaan_engine.search.view import Hits, Rows

_BLOCK = 2_048


def search_vectors(
    rows: Rows, questions: Questions, crossing: bool, budget: float, least: float, count: int
) -> Hits:
    """A question is compared with about `budget` vectors; with fewer allowed, the scan is exact."""
    parts = []
    for language in LANGUAGES:
        numbers = np.flatnonzero((questions.languages != language.number) == crossing)
        for askers, places in _probes(rows, language.number, questions.vectors[numbers], budget):
            asked = numbers[askers]
            # A slice is no copy, and mostly all the places are allowed.
            unbroken = places[-1] - places[0] < len(places)
            stored = rows.lists.vectors[slice(places[0], places[-1] + 1) if unbroken else places]
            scores = (stored.astype(np.float32) @ questions.vectors[asked].T).T
            near = scores >= least * VECTOR_SCALE
            if np.count_nonzero(near) > count * len(asked):
                near &= scores >= np.partition(scores, -count)[:, [-count]]
            which, columns = np.divmod(np.flatnonzero(near), len(places))
            found = rows.lists.rows[places[columns]]
            parts.append(Hits(asked[which], found, scores[which, columns] / VECTOR_SCALE))
    return Hits.best(parts, count)


def _probes(
    rows: Rows, language: int, vectors: np.ndarray, budget: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Which of the vectors to compare with which allowed places."""
    if not len(vectors):
        return
    lists = np.flatnonzero(rows.lists.languages == language)
    bounds = rows.lists.bounds[lists[0] : lists[-1] + 2]
    allowed = np.count_nonzero(rows.allowed_vectors[bounds[0] : bounds[-1]])
    if not allowed:
        return
    probes = int(np.ceil(len(lists) * budget / allowed))
    if probes >= len(lists):
        bounds, probed = bounds[[0, -1]], np.ones((len(vectors), 1), bool)
    else:
        nearness = vectors @ rows.lists.centroids[lists].T
        probed = nearness >= np.partition(nearness, -probes)[:, [-probes]]
    for number in np.flatnonzero(probed.any(axis=0)):
        first, last = bounds[number : number + 2]
        askers = np.flatnonzero(probed[:, number])
        places = first + np.flatnonzero(rows.allowed_vectors[first:last])
        for at in range(0, len(places), _BLOCK):
            yield askers, places[at : at + _BLOCK]
