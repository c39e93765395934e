"""The stretches of a document that are searched for: its sentences, or its windows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from milaan_engine.document import WINDOW_WORDS, Document
from milaan_engine.model.lexicon import Entries
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import main_languages
from milaan_engine.search.analysis import terms_of
from milaan_engine.search.postings import spread


@dataclass(eq=False)
class Questions:
    """Question i has the document's sentences `firsts[i]` to `lasts[i]`."""

    firsts: np.ndarray
    lasts: np.ndarray
    # Their words, one question after another.
    entries: Entries
    bounds: np.ndarray

    @classmethod
    def sentences(cls, document: Document, wanted: np.ndarray) -> "Questions":
        numbers = np.flatnonzero(wanted)
        return cls._of(document, numbers, numbers + 1)

    @classmethod
    def windows(cls, document: Document, wanted: np.ndarray) -> "Questions":
        """They overlap by half, so that one of them lies mostly within any passage."""
        halves = document.cut(WINDOW_WORDS // 2)
        firsts, lasts = (halves[:-2], halves[2:]) if len(halves) > 2 else (halves[:1], halves[1:])
        before = np.append(0, wanted.cumsum())
        asked = before[lasts] > before[firsts]
        return cls._of(document, firsts[asked], lasts[asked])

    @classmethod
    def _of(cls, document: Document, firsts: np.ndarray, lasts: np.ndarray) -> "Questions":
        starts, lengths = document.bounds[firsts], document.bounds[lasts] - document.bounds[firsts]
        _, words = spread(starts, lengths)
        return cls(firsts, lasts, document.entries[words], np.append(0, lengths.cumsum()))

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def vectors(self) -> np.ndarray:
        return unit(self.entries.sums(self.bounds))

    @cached_property
    def languages(self) -> np.ndarray:
        return main_languages(self.entries.traits, self.bounds)

    @cached_property
    def masses(self) -> np.ndarray:
        return np.add.reduceat(self.entries.traits["weight"], self.bounds[:-1])

    @cached_property
    def terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return terms_of(self.entries.traits, self.bounds, asking=True)
