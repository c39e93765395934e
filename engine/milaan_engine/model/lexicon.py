"""All that the engine knows of a word, worked out once for each distinct word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from threading import Lock

import numpy as np

from milaan_engine import fitted
from milaan_engine.languages import language_of_word
from milaan_engine.model.frequencies import RAREST, hashes, rarity
from milaan_engine.model.pieces import unit
from milaan_engine.model.setup import ensure_model
from milaan_engine.model.word_vectors import PieceVectors, Senses
from milaan_engine.text.folds import fold
from milaan_engine.text.language import marks_romanised
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word

DIMENSIONS = 256
_CAPACITY = 300_000
_BLOCK = 20_000
_STOP_WEIGHT = 0.1

TRAITS = np.dtype(
    [
        ("fold", "u4"),
        ("stem", "u4"),
        ("sound", "u4"),
        ("weight", "f4"),  # 1 for the rarest words
        ("consonants", "u1"),  # the length of the sound key
        ("stop", "?"),
        ("language", "u1"),
        ("romanised", "?"),  # a function word of Hindi in Latin letters
        ("number", "?"),
    ]
)


@dataclass(frozen=True, slots=True)
class Entries:
    """Looked-up words: their traits, and their rows in a table of unit vectors."""

    traits: np.ndarray
    rows: np.ndarray
    table: np.ndarray

    @classmethod
    def chained(cls, parts: Sequence["Entries"]) -> "Entries":
        """Of parts of one look-up. Joining bytes is far quicker than numpy's joining of records."""
        traits = np.frombuffer(b"".join(part.traits.tobytes() for part in parts), TRAITS)
        return cls(traits, np.concatenate([part.rows for part in parts]), parts[0].table)

    def __getitem__(self, words: slice | np.ndarray) -> "Entries":
        return Entries(self.traits[words], self.rows[words], self.table)

    @property
    def vectors(self) -> np.ndarray:
        return self.table.take(self.rows, axis=0)

    @property
    def pulls(self) -> np.ndarray:
        """Each word's part in its text's vector. Common words tell more there than in links."""
        return self.traits["weight"] ** 0.7

    @property
    def vector(self) -> np.ndarray:
        return unit(self.pulls @ self.vectors)

    def sums(self, bounds: np.ndarray) -> np.ndarray:
        """The weighted vectors of the words between consecutive bounds, added up."""
        from scipy.sparse import csr_array

        shape = (len(bounds) - 1, len(self.table))
        return csr_array((self.pulls, self.rows, bounds), shape) @ self.table


class Lexicon:
    def __init__(self, centres: np.ndarray, whitening: np.ndarray) -> None:
        """What all words of a script have in common is taken out, or any two would seem alike."""
        self._centres, self._whitening = centres, whitening
        folder = ensure_model()
        self._pieces, self._senses = PieceVectors(folder), Senses(folder)
        self._lock = Lock()
        self._forget(_CAPACITY)

    def look_up(self, words: Sequence[str]) -> Entries:
        with self._lock:
            rows = np.fromiter(map(self._rows.get, words, repeat(-1)), np.int32, len(words))
            unknown = np.flatnonzero(rows < 0).tolist()
            new = list({words[at] for at in unknown})
            if len(self._rows) + len(new) > len(self._traits):
                unknown, new = list(range(len(words))), list(set(words))
                self._forget(max(_CAPACITY, len(new)))
            for at in range(0, len(new), _BLOCK):
                self._learn(new[at : at + _BLOCK])
            rows[unknown] = [self._rows[words[at]] for at in unknown]
            return Entries(self._traits.take(rows), rows, self._vectors)

    def _forget(self, capacity: int) -> None:
        # Fresh arrays, because entries that were handed out still point into the old ones.
        self._rows: dict[str, int] = {}
        self._traits = np.zeros(capacity, TRAITS)
        self._vectors = np.zeros((capacity, DIMENSIONS), np.float32)

    def _learn(self, words: list[str]) -> None:
        rows = slice(len(self._rows), len(self._rows) + len(words))
        folds = [fold(word) for word in words]
        sounds = [sound_key(folded) for folded in folds]
        traits = self._traits[rows]
        traits["fold"] = hashes(folds)
        traits["stem"] = hashes(map(stem, folds))
        traits["sound"] = hashes(sounds)
        traits["consonants"] = [min(len(sound), 255) for sound in sounds]
        traits["stop"] = [is_stop_word(folded) for folded in folds]
        traits["language"] = [language_of_word(folded).number for folded in folds]
        traits["romanised"] = [marks_romanised(word) for word in words]
        traits["number"] = [folded[0].isdigit() for folded in folds]
        weights = np.sqrt(np.clip((rarity(traits["fold"]) - 7) / (RAREST - 7), 0.02, 1))
        traits["weight"] = np.where(traits["stop"], _STOP_WEIGHT, weights)
        # A stop word keeps its own stem: ने must not pass for an inflection of नेता.
        traits["stem"][traits["stop"]] = ~traits["fold"][traits["stop"]]
        vectors = self._pieces.compose(folds)
        self._senses.draw(vectors, traits)
        vectors -= self._centres[traits["language"]]
        self._vectors[rows] = unit(vectors @ self._whitening)
        self._rows.update(zip(words, range(rows.start, rows.stop), strict=True))


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(**fitted.load("whitening"))
