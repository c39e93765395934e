"""Each story's candidates on a wire that keeps changing.

How near two stories are depends on those two alone, and a story's candidates are the nearest of
the stories before it. So they are a function of the stories, whatever the order of their arrival.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from milaan_engine.document import Document
from milaan_engine.model.lexicon import DIMENSIONS
from milaan_engine.search import postings
from milaan_engine.stories.kinds import PARTIAL_WORDS, are_of_a_length
from milaan_engine.stories.sides import language_of
from milaan_engine.stories.sketch import RUN_SAMPLE

_BY_RUNS = 6
_LEAST_RUNS = 2
_BY_STEMS = 3
_RARE = 0.7
_LEAST_STEMS = 5
# Of the shorter story's rare stems.
_LEAST_STEM_SHARE = 0.3
# In its own language, and as many in another.
_BY_VECTOR = 3
_LEAST_COSINE = 0.3
# From here on, a like length is not asked for.
_CLOSE = 0.6
# Whole numbers add up to the same in any order, and in a float32 up to 2**24.
_SCALE = 127


@dataclass(frozen=True, slots=True)
class Signature:
    """Of a story less its boilerplate."""

    runs: np.ndarray
    stems: np.ndarray
    vector: np.ndarray
    language: int
    words: int

    @classmethod
    def of(cls, story: Document, boilerplate: np.ndarray) -> "Signature":
        own = ~boilerplate[story.owners]
        runs = story.runs[own[: len(story.runs)] & (story.runs % RUN_SAMPLE == 0)]
        entries = story.entries[own]
        stems = entries.traits["stem"][entries.traits["weight"] >= _RARE]
        vector = np.round(_SCALE * entries.vector).astype(np.int8)
        return cls(np.unique(runs), np.unique(stems), vector, language_of(story), int(own.sum()))

    def to_bytes(self) -> bytes:
        head = [self.language, self.words, len(self.runs)]
        numbers = np.concatenate([head, self.runs, self.stems]).astype("<u4")
        return self.vector.tobytes() + numbers.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Signature":
        numbers = np.frombuffer(data, "<u4", offset=DIMENSIONS)
        language, words, runs = numbers[:3].tolist()
        vector = np.frombuffer(data, np.int8, DIMENSIONS)
        return cls(numbers[3 : 3 + runs], numbers[3 + runs :], vector, language, words)


class Wire:
    """Stories are known by their place, the earliest first."""

    def __init__(self, signatures: Sequence[Signature]) -> None:
        self._runs = _Sets([one.runs for one in signatures])
        self._stems = _Sets([one.stems for one in signatures])
        self._vectors = np.array([one.vector for one in signatures], np.float32)
        self._languages = np.array([one.language for one in signatures])
        self._words = np.array([one.words for one in signatures])

    def candidates(self, story: int) -> list[int]:
        """Of stories that are about as near, the earliest: copies of copies lead to the first."""
        found: set[int] = set()
        for nearness, count in self._nearness(story):
            near = np.flatnonzero(nearness[:story])
            found.update(near[np.argsort(-nearness[near], kind="stable")[:count]].tolist())
        return sorted(found)

    def followers(self, story: int) -> list[int]:
        """The later stories among whose candidates it may be."""
        later = sum(nearness[story + 1 :] for nearness, _ in self._nearness(story))
        return (np.flatnonzero(later) + story + 1).tolist()

    def _nearness(self, story: int) -> Iterator[tuple[np.ndarray, int]]:
        """By each measure, with how many candidates it gives. It is 0 both ways or neither."""
        shared, _ = self._runs.shared(story)
        yield np.round(4 * np.log2(shared.clip(1))) * (shared >= _LEAST_RUNS), _BY_RUNS

        shared, share = self._stems.shared(story)
        yield share * ((shared >= _LEAST_STEMS) & (share >= _LEAST_STEM_SHARE)), _BY_STEMS

        cosines = self._vectors @ self._vectors[story] / _SCALE**2
        words, translated = self._words, self._languages != self._languages[story]
        # A flash has no room for other words.
        has_room = np.minimum(words, words[story]) >= PARTIAL_WORDS
        may_retell = translated | (has_room & are_of_a_length(words, words[story]))
        cosines *= cosines >= np.where(may_retell, _LEAST_COSINE, _CLOSE)
        yield from ((cosines * chosen, _BY_VECTOR) for chosen in (translated, ~translated))


class _Sets:
    def __init__(self, sets: list[np.ndarray]) -> None:
        self._sets, self._sizes = sets, np.array(list(map(len, sets)))
        owners = np.arange(len(sets), dtype=np.uint32).repeat(self._sizes)
        self._filed = postings.build(np.concatenate(sets), owners)

    def shared(self, story: int) -> tuple[np.ndarray, np.ndarray]:
        """With each story: how many members, and which share of the smaller set that is."""
        _, owners = postings.gather(self._filed, *postings.ranges(self._filed, self._sets[story]))
        shared = np.bincount(owners, minlength=len(self._sets))
        return shared, shared / self._sizes.clip(max=self._sizes[story]).clip(1)
