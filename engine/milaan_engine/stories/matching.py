"""Which words of two stories stand in the other: copied runs first, then judged sentences."""

from dataclasses import dataclass

import numpy as np

from milaan_engine.scorers.default.alignment import Alignment
from milaan_engine.scorers.default.features import word_features
from milaan_engine.scorers.default.judge import align, load_judge
from milaan_engine.search.analysis import RUN_WORDS
from milaan_engine.stories.profile import Profile

# A sentence with this share of its words in shared runs is copied.
_COPIED = 0.7
# Cosines of sentence vectors, under which a pair is not worth aligning.
_NEAR = 0.48
_NEAR_TRANSLATED = 0.32
_SHORTEST = 3
_BLOCK = 1_000


@dataclass(eq=False)
class Side:
    """One story of a pair. The arrays have an entry for each word."""

    story: Profile
    # For each sentence.
    boilerplate: np.ndarray
    counted: np.ndarray
    # In a run of words, or a whole sentence, that the other story has too.
    verbatim: np.ndarray
    copied: np.ndarray
    # For each sentence, whether the other story has it word for word.
    twinned: np.ndarray


@dataclass(eq=False)
class SentencePair:
    """Sentence `i` of the first story and `j` of the second."""

    i: int
    j: int
    alignment: Alignment
    swapped: bool
    # The judge's probabilities of the same meaning, and of the same or a part of it.
    same: float = 1.0
    reuse: float = 1.0

    @property
    def links(self) -> list[tuple[int, int]]:
        return [(y, x) if self.swapped else (x, y) for x, y in self.alignment.pairs]

    @property
    def spellings(self) -> np.ndarray:
        return self.alignment.spellings.T if self.swapped else self.alignment.spellings


def side_of(story: Profile, boilerplate: np.ndarray, other: Profile) -> Side:
    twinned = np.isin(story.prints, other.prints)
    verbatim = twinned[story.owners]
    starts = np.flatnonzero(np.isin(story.runs, other.runs))
    for offset in range(RUN_WORDS):
        verbatim[starts + offset] = True
    counted = ~boilerplate[story.owners] & ~story.credits
    whole = story.per_sentence(verbatim & counted) >= _COPIED * story.per_sentence(counted)
    return Side(story, boilerplate, counted, verbatim, whole[story.owners] & counted, twinned)


def nearest_sentences(a: Side, b: Side) -> list[tuple[int, int]]:
    """Each sentence that has no twin, with the one most like it in the other story."""
    least = _NEAR if a.story.devanagari == b.story.devanagari else _NEAR_TRANSLATED
    return sorted({*_nearest(a, b, least), *((i, j) for j, i in _nearest(b, a, least))})


def _nearest(side: Side, other: Side, least: float) -> list[tuple[int, int]]:
    ours = np.flatnonzero(~side.twinned & ~side.boilerplate & (side.story.lengths >= _SHORTEST))
    theirs = np.flatnonzero(~other.boilerplate & (other.story.lengths >= _SHORTEST))
    pairs: list[tuple[int, int]] = []
    for at in range(0, len(ours) if len(theirs) else 0, _BLOCK):
        rows = ours[at : at + _BLOCK]
        alike = side.story.vectors[rows] @ other.story.vectors[theirs].T
        near = alike.max(axis=1) >= least
        pairs += zip(rows[near].tolist(), theirs[alike.argmax(axis=1)[near]].tolist(), strict=True)
    return pairs


def judge_sentences(a: Side, b: Side, places: list[tuple[int, int]]) -> list[SentencePair]:
    """By their words alone. A whole story is evidence enough, and the transformer is slow."""
    pairs, doubtful = [], []
    for i, j in places:
        first = a.story.sentence(i)
        alignment = align(first, b.story.sentence(j))
        pairs.append(SentencePair(i, j, alignment, swapped=alignment.a is not first))
        # Two copied sentences count already, and are aligned only for their changed facts.
        if not (a.copied[a.story.part(i)].any() and b.copied[b.story.part(j)].any()):
            doubtful.append(pairs[-1])
    if doubtful:
        words = np.array([word_features(pair.alignment) for pair in doubtful])
        probabilities = load_judge().word_label.probabilities(words)
        for pair, (same, part, _) in zip(doubtful, probabilities.tolist(), strict=True):
            pair.same, pair.reuse = same, same + part
    return pairs
