"""Words to the transformers' word pieces."""

import json
from functools import lru_cache
from math import inf
from pathlib import Path

import numpy as np

_LONGEST_PIECE = 24
_LONGEST_WORD = 60
_UNKNOWN_LOG_PROBABILITY = -30.0


class Pieces:
    """Longest piece first. Unlike BERT's tokeniser, one odd letter does not void the word."""

    def __init__(self, path: Path) -> None:
        pieces = path.read_text("utf-8").split("\n")
        self.ids = dict(zip(pieces, range(len(pieces)), strict=True))
        # Many words end alike.
        self._ending = lru_cache(1 << 15)(self._split)

    def split(self, word: str) -> list[int]:
        return list(self._split(word[:_LONGEST_WORD], "")) or [self.ids["[UNK]"]]

    def _split(self, rest: str, prefix: str = "##") -> tuple[int, ...]:
        for length in range(min(len(rest), _LONGEST_PIECE), 0, -1):
            piece = self.ids.get(prefix + rest[:length])
            if piece is not None:
                return piece, *self._ending(rest[length:])
        return self._ending(rest[1:]) if rest else ()


class Unigrams:
    """MiniLM's pieces: the likeliest way to cut a word, among those that set-up kept."""

    def __init__(self, path: Path) -> None:
        pieces, self._log_probabilities = zip(*json.loads(path.read_text("utf-8")), strict=True)
        self.ids = dict(zip(pieces, range(len(pieces)), strict=True))

    def split(self, word: str) -> list[int]:
        word = f"▁{word[:_LONGEST_WORD]}"
        best: list[tuple[float, list[int]]] = [(0.0, [])]
        for end in range(1, len(word) + 1):
            score, ids = -inf, []
            for start in range(max(0, end - _LONGEST_PIECE), end):
                piece = self.ids.get(word[start:end])
                if piece is not None and best[start][0] + self._log_probabilities[piece] > score:
                    score = best[start][0] + self._log_probabilities[piece]
                    ids = [*best[start][1], piece]
            if not ids:
                score = best[-1][0] + _UNKNOWN_LOG_PROBABILITY
                ids = [*best[-1][1], self.ids["<unk>"]]
            best.append((score, ids))
        return best[-1][1]


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]
