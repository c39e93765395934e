"""Sources that a text might have: for each, the passage taken from it and the terms that it has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from milaan_engine.queries.prose import Sentence
from milaan_engine.queries.terms import Terms

GUESSES_A_SENTENCE = 25
LEAST_GUESSES = 300
COPIED_SHARE = 0.4
# A passage's usual words, and the spread of their logarithm.
COPIED_WORDS, REWRITTEN_WORDS, SPREAD = 50, 120, 0.45
# How often a passage ends where a paragraph does, if one ends near.
AT_PARAGRAPH = 0.6
# In log odds: rewriters differ in how much they keep.
STYLE_SPREAD = 0.6
# A source is so many times as long as the usual page, and has other words by chance.
SOURCE_LENGTH = 3


@dataclass(frozen=True)
class Guesses:
    """A seeded sample. Each array has a row for each guess; a table has a column for each term."""

    in_passage: np.ndarray
    in_source: np.ndarray
    is_copied: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sentence], terms: Terms) -> "Guesses":
        chance = np.random.default_rng(0)
        count = max(GUESSES_A_SENTENCE * len(sentences), LEAST_GUESSES)
        is_copied = chance.random(count) < COPIED_SHARE
        lengths = chance.lognormal(
            np.log(np.where(is_copied, COPIED_WORDS, REWRITTEN_WORDS)), SPREAD
        )
        first, last = _passages(sentences, lengths, chance)
        seen = np.vstack([np.zeros_like(terms.places[0]), terms.places]).cumsum(0, dtype=np.int16)
        in_passage = seen[last] > seen[first]
        style = np.where(is_copied, np.inf, chance.normal(0, STYLE_SPREAD, count)).astype("f4")
        kept = expit(terms.kept + style[:, None])
        chances = np.where(in_passage, kept, by_chance(terms, SOURCE_LENGTH))
        in_source = chance.random(chances.shape, np.float32) < chances
        return cls(in_passage.astype(np.float32), in_source.astype(np.float32), is_copied)


def by_chance(terms: Terms, length: float) -> np.ndarray:
    """That a page on something else has each term. `length` is in usual pages."""
    return np.asarray(1 - (1 - 2**-terms.bits) ** length)


def _passages(
    sentences: Sequence[Sentence], lengths: np.ndarray, chance: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The first sentence of each, and the one after its last."""
    edges = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    breaks = edges[[*(sentence.opens_paragraph for sentence in sentences), True]]
    middles = np.linspace(0, edges[-1], len(lengths), endpoint=False)
    ends = middles + np.outer([-0.5, 0.5], lengths)
    snapped = breaks[_nearest(breaks, ends)]
    snaps = (chance.random(len(lengths)) < AT_PARAGRAPH) & (abs(snapped - ends) < lengths / 2)
    first, last = _nearest(edges, np.where(snaps, snapped, ends))
    first = np.minimum(first, len(sentences) - 1)
    return first, np.maximum(last, first + 1)


def _nearest(edges: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.asarray(np.searchsorted((edges[1:] + edges[:-1]) / 2, places))
