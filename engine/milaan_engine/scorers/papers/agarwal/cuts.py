"""Labels for a system that gives only a score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from milaan_engine.results import Label

_CANDIDATES = np.arange(1, 101) / 20
# A false accusation is worse than a miss.
_FALSE_MATCH_COST = 2


class Cuts(NamedTuple):
    """The lowest scores that are SP and P."""

    partial: float
    full: float

    def label(self, score: float) -> Label:
        return "P" if score >= self.full else "SP" if score >= self.partial else "NP"


def fit_cuts(scores: Sequence[float], labels: Sequence[str]) -> Cuts:
    """First the cut that best tells NP from the rest, then above it the best one for P.

    Fitted together, the cuts would trade false matches for right guesses between P and SP.
    """
    reached = np.asarray(scores)[:, None] >= _CANDIDATES
    gold = np.asarray(labels)
    cost = _FALSE_MATCH_COST * reached[gold == "NP"].sum(0) + (~reached[gold != "NP"]).sum(0)
    lower = int(np.flatnonzero(cost == cost.min())[-1])
    upper = lower + int((reached == (gold == "P")[:, None])[gold != "NP", lower:].sum(0).argmax())
    return Cuts(float(_CANDIDATES[lower]), float(_CANDIDATES[upper]))
