"""A story with its words looked up, ready to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from milaan_engine.model.lexicon import Entries, load_lexicon
from milaan_engine.model.sentence import Sentence, is_mostly_devanagari
from milaan_engine.report.quotations import find_quotations
from milaan_engine.results import Span
from milaan_engine.search.analysis import run_hashes, sentence_vectors
from milaan_engine.stories.agencies import credit_spans
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import WORD, word_spans

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Profile:
    """Sentence i has the words `bounds[i]` to `bounds[i + 1]`."""

    text: str
    spans: list[Span]
    words: list[str]
    bounds: np.ndarray
    entries: Entries
    _sentences: dict[int, Sentence] = field(default_factory=dict)

    @property
    def traits(self) -> np.ndarray:
        return self.entries.traits

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    @cached_property
    def owners(self) -> np.ndarray:
        """For each word, the number of its sentence."""
        return np.repeat(np.arange(len(self.spans)), self.lengths)

    @cached_property
    def prints(self) -> np.ndarray:
        """A signed 64-bit hash of each sentence's folded words."""
        places = np.arange(len(self.words)) - self.bounds[self.owners]
        mixed = (self.traits["fold"] + (places.astype(np.uint64) << 32)) * _MIX
        mixed = (mixed ^ (mixed >> 29)) * _MIX
        return self.per_sentence(mixed).view(np.int64)

    @cached_property
    def runs(self) -> np.ndarray:
        return run_hashes(self.traits["fold"])

    @cached_property
    def vectors(self) -> np.ndarray:
        return sentence_vectors(self.entries, self.bounds)

    @cached_property
    def devanagari(self) -> bool:
        return bool(is_mostly_devanagari(self.traits["devanagari"].sum(), len(self.words)))

    @cached_property
    def word_spans(self) -> np.ndarray:
        spans = [np.add(word_spans(self.text[start:end]), start) for start, end in self.spans]
        return np.concatenate(spans)

    @cached_property
    def quoted(self) -> np.ndarray:
        return self.within(find_quotations(self.text))

    @cached_property
    def credits(self) -> np.ndarray:
        return self.within(credit_spans(self.text))

    def within(self, spans: Sequence[Span]) -> np.ndarray:
        """For each word, whether it starts in one of the spans."""
        inside = np.zeros(len(self.words), bool)
        for span in spans:
            inside[slice(*np.searchsorted(self.word_spans[:, 0], span))] = True
        return inside

    def per_sentence(self, per_word: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_word, self.bounds[:-1]) if self.words else per_word

    def part(self, number: int) -> slice:
        return slice(self.bounds[number], self.bounds[number + 1])

    def sentence(self, number: int) -> Sentence:
        if number not in self._sentences:
            part, text = self.part(number), self.text[slice(*self.spans[number])]
            self._sentences[number] = Sentence(text, self.words[part], _part(self.entries, part))
        return self._sentences[number]


def _part(entries: Entries, part: slice) -> Entries:
    return Entries(entries.traits[part], entries.rows[part], entries.table)


def profile(texts: Sequence[str]) -> list[Profile]:
    spans = [split_sentences(text) for text in texts]
    sentences = [
        [WORD.findall(text[start:end]) for start, end in own]
        for text, own in zip(texts, spans, strict=True)
    ]
    words = [list(chain.from_iterable(own)) for own in sentences]
    entries = load_lexicon().look_up(list(chain.from_iterable(words)))
    profiles, first = [], 0
    for number, text in enumerate(texts):
        part = slice(first, first + len(words[number]))
        bounds = np.cumsum([0, *map(len, sentences[number])])
        profiles.append(Profile(text, spans[number], words[number], bounds, _part(entries, part)))
        first = part.stop
    return profiles
