"""A sentence with its words looked up, ready to be aligned."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from milaan_engine.languages import ENGLISH, LANGUAGES, Language
from milaan_engine.model.lexicon import Entries, load_lexicon
from milaan_engine.model.romanised import in_devanagari
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.language import is_romanised
from milaan_engine.text.numbers import may_begin_number, read_numbers
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import Word, word_spans, written_words

# Other languages borrow many English words; English hardly any in their scripts.
_VOTES = np.array([0.499 if language is ENGLISH else 1 for language in LANGUAGES])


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
    def language(self) -> Language:
        return LANGUAGES[main_language(self.traits)]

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


def main_language(traits: np.ndarray) -> int:
    return int((np.bincount(traits["language"], minlength=len(LANGUAGES)) * _VOTES).argmax())


def main_languages(traits: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The number of the language of the words between consecutive bounds."""
    counts = np.zeros((len(traits) + 1, len(LANGUAGES)), np.int32)
    counts[np.arange(1, len(counts)), traits["language"]] = 1
    counts = np.diff(counts.cumsum(axis=0, dtype=np.int32)[bounds], axis=0)
    return (counts * _VOTES).argmax(axis=1).astype(np.uint8)


def as_read(words: list[str], typed: Entries, bounds: np.ndarray) -> tuple[list[str], Entries]:
    """With the sentences of romanised Hindi in Devanagari."""
    marks = np.diff(np.append(0, typed.traits["romanised"].cumsum())[bounds])
    parts = (slice(*bounds[number : number + 2]) for number in np.flatnonzero(marks > 1))
    romanised = [part for part in parts if is_romanised(words[part])]
    if not romanised:
        return words, typed
    words = words.copy()
    for part in romanised:
        words[part] = map(in_devanagari, words[part])
    return words, load_lexicon().look_up(words)


def look_up_sentences(texts: Sequence[str]) -> list[Sentence]:
    each = [written_words(text) for text in texts]
    words, bounds = list(chain.from_iterable(each)), np.cumsum([0, *map(len, each)])
    words, entries = as_read(words, load_lexicon().look_up(words), bounds)
    parts = (slice(*cut) for cut in pairwise(bounds.tolist()))
    return [Sentence(t, words[part], entries[part]) for t, part in zip(texts, parts, strict=True)]
