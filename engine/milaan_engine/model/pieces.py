"""Words to LaBSE's word pieces."""

from pathlib import Path

import numpy as np

_LONGEST_PIECE = 24
LONGEST_WORD = 60


class Pieces:
    """Longest piece first. Unlike BERT's tokeniser, one odd letter does not void the word."""

    def __init__(self, path: Path) -> None:
        pieces = path.read_text("utf-8").split("\n")
        self.ids = dict(zip(pieces, range(len(pieces)), strict=True))

    def split(self, word: str) -> list[int]:
        ids, rest, prefix = [], word[:LONGEST_WORD], ""
        while rest:
            for length in range(min(len(rest), _LONGEST_PIECE), 0, -1):
                piece = self.ids.get(prefix + rest[:length])
                if piece is not None:
                    ids.append(piece)
                    break
            rest, prefix = rest[length:], "##"
        return ids or [self.ids["[UNK]"]]


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]
