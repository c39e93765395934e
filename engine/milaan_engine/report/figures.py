"""What the counting takes, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

NO_MATCH = -1


class Stretch(Protocol):
    """A match, or one of its sentence pairs."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def kind(self) -> str: ...


class Matched(Stretch, Protocol):
    """The part of a match that the sums need; `results.Match` has it."""

    @property
    def source(self) -> int: ...
    @property
    def excluded(self) -> str | None: ...
    @property
    def pairs(self) -> Sequence[Stretch]: ...


@dataclass(frozen=True, slots=True)
class Passage:
    """A run of words that count for one match, named by its position in the list."""

    start: int
    end: int
    match: int
    words: int


@dataclass(frozen=True, slots=True)
class SourceShare:
    """`words` has this source as the best; `overlap` also counts where it is a runner-up."""

    source: int
    words: int
    share: float
    overlap: float


@dataclass(frozen=True, slots=True)
class Similarity:
    """`excluded` gives a reason or None for each match; `left_out` counts words by reason;
    `refused` names the exclusions that would have removed most of the text.
    `lone_sentences` are those that do not count, where no passage holds their words."""

    similarity: float
    shares: dict[str, float]
    words: int
    counted_words: int
    matched_words: int
    sources: list[SourceShare]
    passages: list[Passage]
    lone_sentences: list[Passage]
    excluded: list[str | None]
    left_out: dict[str, int]
    refused: list[str]
    # For each word: whether it is counted, and the match that it counts for or `NO_MATCH`.
    counted: NDArray[np.bool_] = field(compare=False, repr=False)
    owners: NDArray[np.int64] = field(compare=False, repr=False)

    def words_in(self, words: slice) -> tuple[int, int]:
        """How many of these words match, and how many are counted."""
        return int((self.owners[words] != NO_MATCH).sum()), int(self.counted[words].sum())
