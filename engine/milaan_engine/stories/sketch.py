"""The little that is kept in memory of each story of an archive."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from milaan_engine.document import Document
from milaan_engine.stories.sides import language_of

# Chosen by its hash, so that two stories keep the same ones of the runs that they share.
RUN_SAMPLE = 3


class Outline(NamedTuple):
    """A story's sentences: their prints and lengths, and their content words' stems."""

    prints: np.ndarray
    lengths: np.ndarray
    stems: np.ndarray
    stem_counts: np.ndarray

    @classmethod
    def of(cls, story: Document) -> "Outline":
        content = ~story.traits["stop"]
        counts = story.per_sentence(content.astype(np.int32))
        return cls(story.prints, story.lengths, story.traits["stem"][content], counts)


class Sketch(NamedTuple):
    outline: Outline
    # Of the sentences, so that the story is not split again when it is compared.
    spans: np.ndarray
    runs: np.ndarray
    # The sentence in which each of the runs starts.
    run_owners: np.ndarray
    vector: np.ndarray
    language: int

    @classmethod
    def of(cls, story: Document) -> "Sketch":
        sampled = np.flatnonzero(story.runs % RUN_SAMPLE == 0)
        owners = story.owners[sampled].astype(np.int32)
        vector = story.entries.vector.astype(np.float16)
        spans = np.fromiter(chain.from_iterable(story.spans), np.int32).reshape(-1, 2)
        return cls(
            Outline.of(story), spans, story.runs[sampled], owners, vector, language_of(story)
        )

    def own_runs(self, boilerplate: np.ndarray) -> np.ndarray:
        return _distinct(self.runs[~boilerplate[self.run_owners]])

    def own_stems(self, boilerplate: np.ndarray) -> np.ndarray:
        outline = self.outline
        return _distinct(outline.stems[~np.repeat(boilerplate, outline.stem_counts)])


def _distinct(hashes: np.ndarray) -> np.ndarray:
    """`np.unique` builds a hash table, which takes several times as long."""
    hashes = np.sort(hashes)
    return np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])
