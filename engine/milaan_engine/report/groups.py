"""Sorts the matched words by whether the writer quotes them, and whether she cites a source."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from milaan_engine.report.attribution import Attribution, Claim, is_within
from milaan_engine.report.figures import NO_MATCH, Passage, Similarity
from milaan_engine.report.layout import Layout, runs_of
from milaan_engine.report.ugc import LONGEST_COINCIDENCE
from milaan_engine.results import Span

# The uncited come first. A word's group is its position here: 1 if quoted, and 2 if cited.
GROUPS = ("neither", "quoted", "cited", "quoted_and_cited")
QUOTED, CITED = 1, 2
# How far a citation reaches from its sentence, within its paragraph and its match.
REACH_WORDS = 120
# A shorter quotation in a match is a title or a term, and a shorter rest is its ragged edge.
LEAST_WORDS = 6

# For a passage, by its position: whether its source has the words at this place too.
IsBorrowed = Callable[[int, Span], bool]


class Stretch(NamedTuple):
    start: int
    end: int
    group: str


@dataclass(frozen=True, slots=True)
class Grouping:
    """`shares` add up to the similarity. The lists have an item for each passage."""

    shares: dict[str, float]
    groups: list[str]
    stretches: list[list[Stretch]]
    # For each word of the text, matched or not.
    of_words: NDArray[np.int8]

    def group_of(self, words: slice) -> str:
        return _group(self.of_words[words])


def group_matches(layout: Layout, result: Similarity, is_borrowed: IsBorrowed) -> Grouping:
    groups = np.zeros(len(layout), np.int8)
    if result.passages or result.left_out:
        found = layout.attribution
        groups[layout.mask(found.quotations)] = QUOTED
        groups[layout.mask(found.cited_quotations)] = QUOTED | CITED
    ranges = layout.word_ranges([(passage.start, passage.end) for passage in result.passages])
    for at, (passage, words) in enumerate(zip(result.passages, ranges, strict=True)):
        _absorb(groups[words], groups[words] & QUOTED > 0, 0)
        for claim in _claims_on(layout.attribution, passage):
            if not is_borrowed(at, claim.citation.span):
                reach = _reach(layout, claim, words, groups)
                groups[reach][groups[reach] == 0] = CITED
        own = groups[words]
        for quoted in (QUOTED, QUOTED | CITED):
            if (own == quoted).any():
                _absorb(own, own & QUOTED == 0, quoted)
    counts = np.bincount(groups[result.owners != NO_MATCH], minlength=len(GROUPS))
    return Grouping(
        dict(zip(GROUPS, (counts / max(result.counted_words, 1)).tolist(), strict=True)),
        [_group(groups[words]) for words in ranges],
        [_stretches(layout, groups, words) for words in ranges],
        groups,
    )


def _absorb(groups: NDArray[np.int8], chosen: NDArray[np.bool_], group: int) -> None:
    """Gives the short runs of the chosen words to this group, unless they are most of the match."""
    for first, last in runs_of(chosen).tolist() if chosen.any() else ():
        if last - first < min(LEAST_WORDS, len(groups) / 2):
            groups[first:last] = group


def _claims_on(found: Attribution, passage: Passage) -> list[Claim]:
    claims = [] if is_within(Span(passage.start, passage.end), found.gaps) else found.claims
    first = bisect_left(claims, passage.start + 1, key=lambda claim: claim.sentence.end)
    return claims[first : bisect_left(claims, passage.end, key=lambda claim: claim.sentence.start)]


def _reach(layout: Layout, claim: Claim, words: slice, groups: NDArray[np.int8]) -> slice:
    """A bracket speaks for what comes before it, and "X says" for what follows."""
    sentence, paragraph = layout.word_ranges([claim.sentence, claim.paragraph])
    first, last = max(sentence.start, words.start), min(sentence.stop, words.stop)
    # A match that only grazes the sentence is not what it cites, and a quotation's citation is
    # the quotation's alone.
    if last - first < min(
        LEAST_WORDS, (words.stop - words.start) / 2, (sentence.stop - sentence.start) / 2
    ):
        return slice(0, 0)
    if not (groups[first:last] & QUOTED).any():
        if claim.citation.form == "aside":
            first = max(first - REACH_WORDS, paragraph.start, words.start)
        else:
            last = min(last + REACH_WORDS, paragraph.stop, words.stop)
    return slice(first, last)


def _group(groups: NDArray[np.int8]) -> str:
    """The least attributed group that is more than a coincidence, or else the largest."""
    counts = np.bincount(groups, minlength=len(GROUPS))
    long = np.flatnonzero(counts > LONGEST_COINCIDENCE)
    return GROUPS[int(long[0] if len(long) else counts.argmax())]


def _stretches(layout: Layout, groups: NDArray[np.int8], words: slice) -> list[Stretch]:
    changes = (np.flatnonzero(np.diff(groups[words])) + words.start + 1).tolist()
    return [
        Stretch(int(layout.starts[first]), int(layout.ends[last - 1]), GROUPS[groups[first]])
        for first, last in pairwise([words.start, *changes, words.stop])
    ]
