"""Gives each counted word to its best match, and adds up the shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from milaan_engine.report.choices import Exclusions
from milaan_engine.report.layout import REGION_FINDERS, Layout
from milaan_engine.results import MatchKind, Unchecked

# Quotation marks and headings together never remove more of a text than this.
MAX_EXCLUDED_SHARE = 0.5
# The words of a match excluded for one of these reasons are nobody's work to judge,
# so they count for no other match either.
GIVEN_TEXT = frozenset({"allowed text", "template"})
# A match may run a word or two past a quotation mark. What is left then is no evidence.
MIN_REMNANT_WORDS = 4
NO_MATCH = -1


class Matched(Protocol):
    """The part of a match that the sums need; `results.Match` has it."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def source(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def excluded(self) -> str | None: ...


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
    `refused` names the exclusions that would have removed most of the text."""

    similarity: float
    shares: dict[str, float]
    words: int
    counted_words: int
    matched_words: int
    sources: list[SourceShare]
    passages: list[Passage]
    excluded: list[str | None]
    left_out: dict[str, int]
    refused: list[str]


def measure(
    text: str | Layout,
    matches: Sequence[Matched],
    exclusions: Exclusions | None = None,
    unchecked: Sequence[Unchecked] = (),
) -> Similarity:
    """Where matches overlap, the earlier in the list takes the words."""
    layout = text if isinstance(text, Layout) else Layout(text)
    exclusions = exclusions or Exclusions()
    ranges = layout.word_ranges([(match.start, match.end) for match in matches])
    removed, refused = _removed_words(layout, matches, exclusions, unchecked)

    counted = np.ones(len(layout), dtype=bool)
    left_out = {}
    for reason, mask in removed.items():
        if words := int((mask & counted).sum()):
            left_out[reason] = words
        counted &= ~mask

    # A reviewer who excludes a match means its words, so no runner-up takes them over.
    dismissed = [matches[at] for at in exclusions.matches if 0 <= at < len(matches)]
    free = counted & ~layout.mask([(match.start, match.end) for match in dismissed])
    excluded = [
        _chosen_reason(at, match, exclusions)
        or _reason_by_words(ranges[at], free, removed, exclusions.min_words)
        for at, match in enumerate(matches)
    ]

    owners = np.full(len(layout), NO_MATCH, dtype=np.int64)
    live = [at for at, reason in enumerate(excluded) if reason is None]
    for at in reversed(live):
        owners[ranges[at]] = at
    owners[~free] = NO_MATCH
    passages = _passages(layout, owners)

    counted_words = int(counted.sum())
    whole = max(counted_words, 1)
    by_kind: Counter[str] = Counter()
    by_source: Counter[int] = Counter()
    for passage in passages:
        by_kind[matches[passage.match].kind] += passage.words
        by_source[matches[passage.match].source] += passage.words
    overlaps = _overlaps([(matches[at].source, ranges[at]) for at in live], free)
    sources = [
        SourceShare(source, by_source[source], by_source[source] / whole, overlap / whole)
        for source, overlap in overlaps.items()
    ]
    return Similarity(
        similarity=by_kind.total() / whole,
        shares={kind: by_kind[kind] / whole for kind in get_args(MatchKind)},
        words=len(layout),
        counted_words=counted_words,
        matched_words=by_kind.total(),
        sources=sorted(sources, key=lambda share: (-share.words, -share.overlap, share.source)),
        passages=passages,
        excluded=excluded,
        left_out=left_out,
        refused=refused,
    )


def _removed_words(
    layout: Layout,
    matches: Sequence[Matched],
    exclusions: Exclusions,
    unchecked: Sequence[Unchecked],
) -> tuple[dict[str, NDArray[np.bool_]], list[str]]:
    """The words that are not counted, by reason, and the exclusions that were refused."""
    removed = {
        reason: layout.mask([(m.start, m.end) for m in matches if m.excluded == reason])
        for reason in sorted(GIVEN_TEXT)
    }
    # Text that could not be judged must not water down the share of the text that could.
    unjudged = layout.mask([(u.start, u.end) for u in unchecked if u.code != "copying-only"])
    removed["unchecked"] = unjudged & ~layout.mask([(m.start, m.end) for m in matches])

    # The limit is a share of the writer's own text, or a long template would raise it.
    own = ~np.logical_or.reduce(list(removed.values()))
    regions = np.zeros(len(layout), dtype=bool)
    refused = []
    for name in REGION_FINDERS:
        if not getattr(exclusions, name):
            continue
        widened = regions | (layout.region(name) & own)
        if widened.sum() > MAX_EXCLUDED_SHARE * own.sum():
            refused.append(name)
        else:
            regions = widened
            removed[name] = layout.region(name)
    return removed, refused


def _chosen_reason(at: int, match: Matched, exclusions: Exclusions) -> str | None:
    if match.excluded:
        return match.excluded
    if at in exclusions.matches:
        return "match"
    if match.source in exclusions.sources:
        return "source"
    return None


def _reason_by_words(
    words: slice, free: NDArray[np.bool_], removed: dict[str, NDArray[np.bool_]], min_words: int
) -> str | None:
    """Why too few of a match's words are left to count, if that is so."""
    length, left = words.stop - words.start, int(np.count_nonzero(free[words]))
    if left < min(MIN_REMNANT_WORDS, length / 2):
        return next((reason for reason, mask in removed.items() if mask[words].any()), "match")
    return "short" if left < min_words else None


def _passages(layout: Layout, owners: NDArray[np.int64]) -> list[Passage]:
    edges = np.flatnonzero(np.diff(owners, prepend=NO_MATCH, append=NO_MATCH)).tolist()
    return [
        Passage(
            int(layout.starts[first]), int(layout.ends[last - 1]), int(owners[first]), last - first
        )
        for first, last in pairwise(edges)
        if owners[first] != NO_MATCH
    ]


def _overlaps(matches: list[tuple[int, slice]], free: NDArray[np.bool_]) -> dict[int, int]:
    """How many counted words each source matches, whether or not it is the best for them."""
    free_before = np.concatenate([[0], np.cumsum(free)])
    reached: dict[int, int] = defaultdict(int)
    overlaps: dict[int, int] = defaultdict(int)
    for source, words in sorted(matches, key=lambda match: match[1].start):
        first = max(words.start, reached[source])
        reached[source] = max(first, words.stop)
        overlaps[source] += int(free_before[reached[source]] - free_before[first])
    return overlaps
