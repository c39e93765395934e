"""A word's vector: the sum of its pieces' vectors, drawn towards those of its synonyms."""

from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from milaan_engine.languages import LANGUAGES
from milaan_engine.model.frequencies import hashes
from milaan_engine.model.pieces import Pieces, unit
from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word


class PieceVectors:
    def __init__(self, folder: Path) -> None:
        self._pieces = Pieces(folder / "folded-pieces.txt")
        self._table = np.asarray(np.load(folder / "table.npy", mmap_mode="r"))

    def compose(self, folds: list[str]) -> np.ndarray:
        words = list(map(self._pieces.split, folds))
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        starts = lengths.cumsum() - lengths
        pieces = np.fromiter(chain.from_iterable(words), np.int64)
        sums = self._table[pieces[starts]].astype(np.float32)
        for place in range(1, lengths.max()):
            longer = np.flatnonzero(lengths > place)
            sums[longer] += self._table[pieces[starts[longer] + place]]
        return unit(sums)


class Senses:
    """The mean vector of a word's synonyms. LaBSE alone sets कोशिश far from चेष्टा."""

    def __init__(self, folder: Path) -> None:
        self._keys = np.load(folder / "sense-keys.npy")
        self._table = np.asarray(np.load(folder / "senses.npy", mmap_mode="r"))

    def draw(self, vectors: np.ndarray, traits: np.ndarray) -> None:
        """A word that is not listed as it stands may be an inflection of one that is."""
        by_fold, by_stem = self._rows(traits["fold"]), self._rows(~traits["stem"])
        rows = np.where(by_fold >= 0, by_fold, by_stem)
        listed = (rows >= 0) & ~traits["stop"]
        vectors[listed] = unit(vectors[listed] + self._table[rows[listed]])

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self._keys[:-1], keys)
        return np.where(self._keys[rows] == keys, rows, -1)


def write_senses(folder: Path) -> None:
    thesauri = [language.synonyms.read_text("utf-8") for language in LANGUAGES]
    lines = [line for thesaurus in thesauri for line in thesaurus.splitlines()[1:]]
    pieces = PieceVectors(folder)
    sums: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(1, np.float32))
    for line in lines:
        folds = [word for word in map(fold, line.split()) if not is_stop_word(word)]
        if len(folds) > 1:
            centre = unit(pieces.compose(folds).sum(axis=0))
            for key in {*hashes(folds).tolist(), *(~hashes(map(stem, folds))).tolist()}:
                sums[key] = sums[key] + centre
    keys = sorted(sums)
    np.save(folder / "sense-keys.npy", np.array(keys, np.uint32))
    np.save(folder / "senses.npy", unit(np.array([sums[key] for key in keys])))
