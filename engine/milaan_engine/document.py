"""The one analysed form of a text: its words, sentences and windows, with their offsets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from milaan_engine.model.lexicon import Entries, load_lexicon
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import Sentence, as_read, main_languages
from milaan_engine.results import Span
from milaan_engine.text.forms import form_spans
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import word_spans, written_words

RUN_WORDS = 5
WINDOW_WORDS = 100
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Document:
    """A text, or some of its sentences. Sentence i has the words `bounds[i]` to `bounds[i + 1]`."""

    text: str
    spans: list[Span]
    bounds: np.ndarray
    # As they are read: romanised Hindi in Devanagari.
    words: list[str]
    entries: Entries
    # The hashes of the words' folds as they are typed, since romanised Hindi is copied too.
    typed: np.ndarray
    _sentences: dict[tuple[int, int], Sentence] = field(default_factory=dict)

    @classmethod
    def chained(cls, documents: Sequence["Document"]) -> "Document":
        """The sentences of documents that were read together. It has no text to point into."""
        return cls(
            "",
            [span for document in documents for span in document.spans],
            np.append(0, np.concatenate([document.lengths for document in documents]).cumsum()),
            list(chain.from_iterable(document.words for document in documents)),
            Entries.chained([document.entries for document in documents]),
            np.concatenate([document.typed for document in documents]),
        )

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def traits(self) -> np.ndarray:
        return self.entries.traits

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    @cached_property
    def owners(self) -> np.ndarray:
        """For each word, the number of its sentence."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def word_spans(self) -> np.ndarray:
        words = [word for span in self.spans for word in word_spans(self.text[slice(*span)])]
        starts = np.array(self.spans, np.int64).reshape(-1, 2)[self.owners, :1]
        return np.fromiter(chain.from_iterable(words), np.int64).reshape(-1, 2) + starts

    @cached_property
    def word_starts(self) -> np.ndarray:
        return self.word_spans[:, 0].copy()

    @cached_property
    def prose(self) -> np.ndarray:
        """For each word, whether it lies outside name lines and tables of figures."""
        return ~self.within(form_spans(self.text))

    @cached_property
    def masses(self) -> np.ndarray:
        """How much each sentence says: the sum of its words' weights."""
        return self.per_sentence(self.traits["weight"])

    @cached_property
    def languages(self) -> np.ndarray:
        """The number of each sentence's language."""
        return main_languages(self.traits, self.bounds)

    @cached_property
    def sums(self) -> np.ndarray:
        """Each sentence's weighted word vectors, added up."""
        return self.entries.sums(self.bounds)

    @cached_property
    def vectors(self) -> np.ndarray:
        return unit(self.sums)

    @cached_property
    def windows(self) -> np.ndarray:
        """Window i has the sentences `windows[i]` to `windows[i + 1]`."""
        return self.cut(WINDOW_WORDS)

    @cached_property
    def runs(self) -> np.ndarray:
        """A hash of the run of words that starts at each position."""
        return run_hashes(self.typed)

    @cached_property
    def prints(self) -> np.ndarray:
        """A signed 64-bit hash of each sentence's folded words."""
        places = np.arange(len(self.words)) - self.bounds[self.owners]
        mixed = (self.typed + (places.astype(np.uint64) << 32)) * _MIX
        mixed = (mixed ^ (mixed >> 29)) * _MIX
        return self.per_sentence(mixed).view(np.int64)

    def cut(self, words: int) -> np.ndarray:
        """The bounds, in sentences, of even parts with about this many words."""
        parts = max(1, round(len(self.words) / words))
        numbers = (self.bounds[:-1] + self.bounds[1:]) * parts // (2 * max(1, len(self.words)))
        return np.flatnonzero(np.diff(numbers, prepend=-1, append=-2))

    def per_sentence(self, per_word: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_word, self.bounds[:-1]) if self.words else per_word

    def part(self, first: int, last: int) -> slice:
        """The words of the sentences from `first` up to `last`."""
        return slice(int(self.bounds[first]), int(self.bounds[last]))

    def span(self, first: int, last: int) -> Span:
        return Span(self.spans[first].start, self.spans[last - 1].end)

    def typed_word(self, position: int) -> str:
        return self.text[self.word_spans[position, 0] : self.word_spans[position, 1]]

    def sentence(self, first: int, count: int = 1) -> Sentence:
        """One sentence, or a few as one."""
        if (first, count) not in self._sentences:
            part, span = self.part(first, first + count), self.span(first, first + count)
            sentence = Sentence(self.text[slice(*span)], self.words[part], self.entries[part])
            self._sentences[first, count] = sentence
        return self._sentences[first, count]

    def words_in(self, span: Span) -> slice:
        """Those that start there."""
        return slice(*np.searchsorted(self.word_starts, span).tolist())

    def within(self, spans: Sequence[Span]) -> np.ndarray:
        """For each word, whether it starts in one of the spans."""
        inside = np.zeros(len(self.words), bool)
        for span in spans:
            inside[self.words_in(span)] = True
        return inside


def read_documents(
    texts: Sequence[str], spans: Sequence[list[Span]] | None = None
) -> list[Document]:
    """`spans` are the sentences to read of each text, where they are known already."""
    spans = spans or [split_sentences(text) for text in texts]
    sentences = [
        written_words(text[start:end])
        for text, own in zip(texts, spans, strict=True)
        for start, end in own
    ]
    words = list(chain.from_iterable(sentences))
    bounds = np.cumsum([0, *map(len, sentences)])
    typed = load_lexicon().look_up(words)
    words, entries = as_read(words, typed, bounds)
    documents = []
    firsts = np.cumsum([0, *map(len, spans)]).tolist()
    for text, own, (first, last) in zip(texts, spans, pairwise(firsts), strict=True):
        part = slice(bounds[first], bounds[last])
        own_bounds = bounds[first : last + 1] - bounds[first]
        folds = typed.traits["fold"][part]
        documents.append(Document(text, own, own_bounds, words[part], entries[part], folds))
    return documents


def run_hashes(folds: np.ndarray) -> np.ndarray:
    count = max(0, len(folds) - RUN_WORDS + 1)
    mixed, folds = np.zeros(count, np.uint64), folds.astype(np.uint64)
    for offset in range(RUN_WORDS):
        mixed = (mixed + folds[offset : offset + count]) * _MIX
    return (mixed >> 32).astype("<u4")
