"""What the recogniser knows of single words. It holds their hashes, not the words."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

from milaan_engine.text.skeletons import skeleton


def hashed(feature: str) -> int:
    return crc32(feature.encode())


def romanised_key(fold: str) -> int:
    return hashed(f"~{skeleton(fold)}")


@dataclass
class Vocabulary:
    arrays: dict[str, np.ndarray]

    @cached_property
    def _leanings(self) -> dict[int, float]:
        return dict(zip(self.arrays["words"].tolist(), self.arrays["hindi"].tolist(), strict=True))

    @cached_property
    def _ordinary(self) -> set[int]:
        return set(self.arrays["ordinary"].tolist())

    @cached_property
    def _classes(self) -> dict[int, list[int]]:
        return dict(
            zip(self.arrays["classed"].tolist(), self.arrays["classes"].tolist(), strict=True)
        )

    def is_ordinary(self, fold: str) -> bool:
        """A word that people use to ask for things, and so no sure sign of a name."""
        return hashed(fold) in self._ordinary

    def leaning(self, fold: str) -> float:
        """Above 0 for a sign of Hindi, below for one of English."""
        return self._leanings.get(hashed(fold), 0)

    def classes(self, fold: str) -> list[int]:
        """Its clusters among the engine's word vectors, from wide to narrow."""
        return self._classes.get(hashed(fold)) or self._classes.get(romanised_key(fold), [])
