"""Scorers turn a sentence pair into a score, a label and word links."""

from collections.abc import Sequence
from typing import Protocol

from milaan_engine.results import Comparison

DEFAULT = "default"


class Scorer(Protocol):
    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Comparison]:
        """One comparison a pair. Swapping a pair's sentences changes neither score nor label."""
