"""How common a folded word is. The shipped table holds hashes, not words."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from milaan_engine import fitted

# Rarity is -log2 of a word's share of running text, stored in eighths.
STEPS = 8
RAREST = 22.0


def hashes(words: Iterable[str]) -> np.ndarray:
    return np.array([crc32(word.encode()) for word in words], np.uint32)


def rarity(fold_hashes: np.ndarray) -> np.ndarray:
    table = fitted.load("frequencies")
    rows = np.searchsorted(table["hashes"][:-1], fold_hashes)
    return np.where(table["hashes"][rows] == fold_hashes, table["rarity"][rows] / STEPS, RAREST)
