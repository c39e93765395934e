"""One search engine, as far as its answers have shown it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

HITS = 20
FEW_HITS, MANY_HITS = 3, 10
# So many strict queries in a row with many hits, and a lenient one is tried.
TRIALS = 2
# Words of one passage go together, so all but the rarest narrow a search by only this share.
FURTHER_SHARE = 0.43
# The bits of a strict query at which a source with all its words is as likely as not to be read.
# Snippets tell it from many hits; without them it must lead the list.
ENOUGH_BITS, ENOUGH_BITS_UNSEEN, BITS_SPREAD = 8.5, 11.0, 1.3
# The same, for the bits of those words of a lenient query that the source has.
LENIENT_BITS, LENIENT_SPREAD = 35.0, 7.0


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str = ""
    snippet: str = ""
    # The address of the same article in the other language.
    twin: str = ""
    # In bytes, if the service tells.
    size: int | None = None


@dataclass
class Service:
    # It wants every word of a query.
    is_strict: bool
    # For each guess at a source: that the queries so far would have missed it.
    missed: np.ndarray
    has_snippets: bool = True
    asked: list[list[int]] = field(default_factory=list)
    hit_counts: list[int] = field(default_factory=list)

    def has_asked(self, query: list[int]) -> bool:
        return set(query) in map(set, self.asked)

    def finds(self, has: np.ndarray, bits: np.ndarray) -> np.ndarray:
        """That a query leads to each source. `has` has a column for each of its words."""
        if self.is_strict:
            return np.asarray(has.all(axis=1) * self.narrows(bits.max(), bits.sum()))
        enough = min(LENIENT_BITS, bits.sum() / 2)
        return np.asarray(expit((has @ bits - enough) / LENIENT_SPREAD) * has.any(axis=1))

    def narrows(self, most: np.ndarray, total: np.ndarray) -> np.ndarray:
        """The same for a source with every word, by the bits of the rarest and of all."""
        enough = ENOUGH_BITS if self.has_snippets else ENOUGH_BITS_UNSEEN
        return np.asarray(expit((most + FURTHER_SHARE * (total - most) - enough) / BITS_SPREAD))

    def learn(self, hits: Sequence[Hit]) -> None:
        """An engine that does not want every word always has many hits."""
        self.hit_counts.append(len(hits))
        if hits:
            self.has_snippets = any(hit.snippet for hit in hits)
        if not self.is_strict:
            self.is_strict = len(hits) < FEW_HITS
        elif len(self.hit_counts) == TRIALS:
            self.is_strict = min(self.hit_counts) < MANY_HITS
