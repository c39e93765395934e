"""Whether a story retells another, which the passage judge cannot see in a passage alone.

Two reports of one event share some sentences closely, and the subject throughout. In a rewrite
nearly every sentence of either story has one counterpart, which fits it far better than any other.
"""

import numpy as np

from milaan_engine.align.cover import Grid
from milaan_engine.align.passages import Passage, find_passages
from milaan_engine.stories.kinds import are_of_a_length

# A logistic regression on `fitting/subjects`, the model-labelled pairs of news, and the even rows
# of the benchmark's events.
_WEIGHTS = {"weakest quarter": 45.7, "runner-up": -57.4, "mutual": 19.4, "in step": 6.9}
_BIAS = -17.5
# Fewer sentences pair off by chance; each that is missing costs these log odds.
_ENOUGH_SENTENCES = 11
_MISSING_SENTENCE = 0.6
# Of the best fit that its counterpart has with any sentence.
_MUTUAL = 0.8
# In fit: any two sentences on one subject; and a sentence that was barely touched.
_CHANCE = 0.1
_BARELY_TOUCHED = 0.5


def retelling_odds(grid: Grid, *, is_part: bool) -> float:
    """In log odds. A part of a long story is held against the stretch that it tells of."""
    stretch = whole(grid).source_sentences if is_part else slice(None)
    fits = grid.fits[:, stretch]
    if not are_of_a_length(grid.here.masses.sum(), grid.there.masses[stretch].sum()):
        return -np.inf
    sides = _features(fits, grid.here.masses), _features(fits.T, grid.there.masses[stretch])
    odds = sum(weight * side[name] for name, weight in _WEIGHTS.items() for side in sides) / 2
    return odds + _BIAS - _MISSING_SENTENCE * max(0, _ENOUGH_SENTENCES - sum(fits.shape) / 2)


def _features(fits: np.ndarray, masses: np.ndarray) -> dict[str, float]:
    best, counterparts = fits.max(axis=1), fits.argmax(axis=1)
    # A sentence may have been split over its counterpart's neighbours.
    elsewhere = np.abs(np.arange(fits.shape[1]) - counterparts[:, None]) > 1
    shares, order = masses / masses.sum(), best.argsort()
    steps = np.diff(counterparts)
    return {
        "weakest quarter": float(best[order[shares[order].cumsum().searchsorted(0.25)]]),
        "runner-up": float((fits * elsewhere).max(axis=1).clip(_CHANCE) @ shares),
        "mutual": float((best > _MUTUAL * fits.max(axis=0)[counterparts]) @ shares),
        "in step": np.count_nonzero((steps >= 0) & (steps <= 2)) / max(1, len(steps)),
    }


def whole(grid: Grid) -> Passage:
    return Passage(grid, slice(0, len(grid.here)), np.zeros(len(grid.here)))


def barely_touched(grid: Grid) -> list[Passage]:
    """Runs of sentences so near the source's that they need no judge."""
    return find_passages(grid, 20 * (grid.counterpart_fits - _BARELY_TOUCHED), 0)
