"""A sentence with its words looked up, ready to be aligned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from milaan_engine.model.lexicon import Entries, load_lexicon
from milaan_engine.model.pieces import unit
from milaan_engine.model.romanised import in_devanagari
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.language import language_of
from milaan_engine.text.numbers import read_numbers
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
        return word_spans(self.text)

    def typed(self, position: int) -> str:
        """The word as it stands in the text; `words` has romanised Hindi in Devanagari."""
        return self.text[slice(*self.spans[position])]

    @cached_property
    def folds(self) -> list[str]:
        return [fold(word) for word in self.words]

    @cached_property
    def weights(self) -> np.ndarray:
        return self.traits["weight"]

    @cached_property
    def mass(self) -> float:
        """How much the sentence says: the sum of its words' weights."""
        return float(self.weights.sum())

    @cached_property
    def vector(self) -> np.ndarray:
        return unit(self.weights @ self.entries.vectors)

    @cached_property
    def devanagari(self) -> bool:
        return is_mostly_devanagari(int(self.traits["devanagari"].sum()), len(self.words))

    @cached_property
    def values(self) -> np.ndarray:
        """For each word, the value of the number that it is part of, or NaN."""
        values = np.full(len(self.words), np.nan)
        words = [Word(*span, word) for span, word in zip(self.spans, self.folds, strict=True)]
        for number in read_numbers(self.text, words):
            inside = [number.start <= start < number.end for start, _ in self.spans]
            values[inside] = number.value
        return values


def is_mostly_devanagari(devanagari: Any, words: Any) -> Any:
    # Hindi borrows many English words; English hardly any in Devanagari.
    return 3 * devanagari >= words


def look_up_sentences(texts: Sequence[str], *, read_romanised: bool = True) -> list[Sentence]:
    words = [WORD.findall(text) for text in texts]
    for text, own in zip(texts, words, strict=True):
        if read_romanised and language_of(text) == "romanised-hindi":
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
