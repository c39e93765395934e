"""A sentence with its words looked up, ready to be aligned."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from milaan_engine.model.lexicon import Entries, load_lexicon
from milaan_engine.model.romanised import in_devanagari
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.language import is_romanised
from milaan_engine.text.numbers import may_begin_number, read_numbers
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import WORD, Word, word_spans


@dataclass(eq=False)
class Sentence:
    text: str
    words: list[str]
    entries: Entries

    @property
    def traits(self) -> np.ndarray:
        return self.entries.traits

    @cached_property
    def spans(self) -> list[Span]:
        return list(map(Span._make, word_spans(self.text)))

    def typed(self, position: int) -> str:
        """The word as it stands in the text; `words` has romanised Hindi in Devanagari."""
        return self.text[slice(*self.spans[position])]

    @cached_property
    def folds(self) -> list[str]:
        return list(map(fold, self.words))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.traits["weight"]

    @cached_property
    def mass(self) -> float:
        """How much the sentence says: the sum of its words' weights."""
        return float(self.weights.sum())

    @cached_property
    def vector(self) -> np.ndarray:
        return self.entries.vector

    @cached_property
    def devanagari(self) -> bool:
        return is_mostly_devanagari(np.count_nonzero(self.traits["devanagari"]), len(self.words))

    @cached_property
    def parts(self) -> list[slice]:
        """The words of each sentence, since the text may be several."""
        starts = [start for start, _ in split_sentences(self.text)[1:]]
        cuts = [0, *(self._position(start) for start in starts), len(self.words)]
        return [slice(*cut) for cut in pairwise(cuts)]

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(may_begin_number, self.folds))

    @cached_property
    def values(self) -> np.ndarray:
        """For each word, the value of the number that it is part of, or NaN."""
        values = np.full(len(self.words), np.nan)
        words = [Word(*span, word) for span, word in zip(self.spans, self.folds, strict=True)]
        for number in read_numbers(self.text, words):
            values[self._position(number.start) : self._position(number.end)] = number.value
        return values

    def _position(self, offset: int) -> int:
        """Of the first word that starts at the offset or after it."""
        return bisect_left(self.spans, (offset, 0))


def is_mostly_devanagari(devanagari: Any, words: Any) -> Any:
    # Hindi borrows many English words; English hardly any in Devanagari.
    return 3 * devanagari >= words


def look_up_sentences(texts: Sequence[str], *, read_romanised: bool = True) -> list[Sentence]:
    words = [WORD.findall(text) for text in texts]
    for own in words:
        if read_romanised and is_romanised(own):
            own[:] = map(in_devanagari, own)
    entries = load_lexicon().look_up(list(chain.from_iterable(words)))
    sentences, first = [], 0
    for text, own in zip(texts, words, strict=True):
        part = slice(first, first + len(own))
        sentences.append(
            Sentence(text, own, Entries(entries.traits[part], entries.rows[part], entries.table))
        )
        first = part.stop
    return sentences
