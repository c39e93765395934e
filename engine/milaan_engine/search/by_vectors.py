"""Search by sentence vectors: finds translation, and rewording that shares few words."""

from collections.abc import Iterator

import numpy as np

from milaan_engine.search.analysis import VECTOR_SCALE
from milaan_engine.search.query import Hits, Query, View

# Vectors that a sentence is compared with; with fewer allowed, the scan is exact.
_BUDGET_SAME_SCRIPT = 12_000
_BUDGET_OTHER_SCRIPT = 64_000
_LEAST_SAME_SCRIPT = 0.36
_LEAST_OTHER_SCRIPT = 0.28
_BLOCK = 2_048


def search_vectors(
    view: View, query: Query, wanted: np.ndarray, crossing: bool, count: int, share: float
) -> Hits:
    """`share` is the view's part of all that is searched; the views split the budget."""
    budget = (_BUDGET_OTHER_SCRIPT if crossing else _BUDGET_SAME_SCRIPT) * share**0.75
    least = (_LEAST_OTHER_SCRIPT if crossing else _LEAST_SAME_SCRIPT) * VECTOR_SCALE
    parts = []
    for script in (False, True):
        sentences = np.flatnonzero(wanted & (query.devanagari == (script ^ crossing)))
        for askers, places in _probes(view, script, query.vectors[sentences], budget):
            asked = sentences[askers]
            # A slice is no copy, and mostly all the places are allowed.
            unbroken = places[-1] - places[0] < len(places)
            stored = view.segment.vectors[slice(places[0], places[-1] + 1) if unbroken else places]
            scores = (stored.astype(np.float32) @ query.vectors[asked].T).T
            near = scores >= least
            if np.count_nonzero(near) > count * len(asked):
                near &= scores >= np.partition(scores, -count)[:, [-count]]
            rows, columns = np.divmod(np.flatnonzero(near), len(places))
            found = view.segment.vector_rows[places[columns]]
            parts.append(Hits(asked[rows], found, scores[rows, columns]))
    return Hits.best(parts, count)


def _probes(
    view: View, script: bool, vectors: np.ndarray, budget: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Which of the vectors to compare with which allowed places of the segment."""
    segment = view.segment
    clusters = np.flatnonzero(segment.cluster_devanagari == script)
    bounds = segment.cluster_bounds[clusters[0] : clusters[-1] + 2]
    allowed = np.count_nonzero(view.vectors[bounds[0] : bounds[-1]])
    if not len(vectors) or not allowed:
        return
    probes = int(np.ceil(len(clusters) * budget / allowed))
    if probes >= len(clusters):
        bounds, probed = bounds[[0, -1]], np.ones((len(vectors), 1), bool)
    else:
        nearness = vectors @ segment.centroids[clusters].T
        probed = nearness >= np.partition(nearness, -probes)[:, [-probes]]
    for cluster in np.flatnonzero(probed.any(axis=0)):
        first, last = bounds[cluster : cluster + 2]
        askers = np.flatnonzero(probed[:, cluster])
        places = first + np.flatnonzero(view.vectors[first:last])
        for at in range(0, len(places), _BLOCK):
            yield askers, places[at : at + _BLOCK]
