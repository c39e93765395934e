"""One story of a pair, and which of its words the other story has."""

from functools import cached_property

import numpy as np

from milaan_engine.document import Document
from milaan_engine.model.sentence import main_language
from milaan_engine.report.quotations import find_quotations
from milaan_engine.results import Span
from milaan_engine.stories.agencies import credit_spans
from milaan_engine.stories.kinds import Coverage


class Side:
    """The arrays have an entry for each word, unless they say otherwise."""

    def __init__(self, story: Document, boilerplate: np.ndarray, other: Document) -> None:
        self.story, self._other = story, other
        # For each sentence.
        self.boilerplate = boilerplate
        # In a copy; and in that, or in a sentence that is copied but for a word or two.
        self.verbatim = np.zeros(len(story.words), bool)
        self.copied = self.verbatim.copy()
        self.derived = self.verbatim.copy()

    @cached_property
    def twinned(self) -> np.ndarray:
        """For each sentence, whether the other story has just that one."""
        theirs = set(self._other.prints.tolist())
        return np.array([sentence in theirs for sentence in self.story.prints.tolist()])

    @cached_property
    def credits(self) -> np.ndarray:
        return self.story.within(credit_spans(self.story.text))

    @cached_property
    def quoted(self) -> np.ndarray:
        return self.story.within(find_quotations(self.story.text))

    @cached_property
    def counted(self) -> np.ndarray:
        return ~self.boilerplate[self.story.owners] & ~self.credits

    @property
    def shared(self) -> np.ndarray:
        return (self.copied | self.derived) & self.counted

    @cached_property
    def body(self) -> range:
        """Its sentences, less the boilerplate at its head and its foot."""
        own = np.flatnonzero(~self.boilerplate)
        return range(own[0], own[-1] + 1)

    def coverage(self) -> Coverage:
        shared = self.shared
        counts = self.counted, self.copied & self.counted, shared, shared & ~self.quoted
        sentences = self.story.per_sentence(shared)
        return Coverage(*(int(np.count_nonzero(chosen)) for chosen in (*counts, sentences)))

    def shared_spans(self) -> list[Span]:
        edges = np.flatnonzero(np.diff(self.shared, prepend=False, append=False))
        words = self.story.word_spans
        return list(map(Span, words[edges[::2], 0].tolist(), words[edges[1::2] - 1, 1].tolist()))


def language_of(story: Document) -> int:
    return main_language(story.traits)
