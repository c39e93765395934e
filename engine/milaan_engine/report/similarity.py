"""Gives each counted word to its best match, and adds up the shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from milaan_engine.report.choices import REGIONS, Exclusions
from milaan_engine.report.figures import NO_MATCH, Matched, Passage, Similarity, SourceShare
from milaan_engine.report.layout import Layout, runs_of
from milaan_engine.results import LONE_SENTENCE, MatchKind, Unchecked

# Quotation marks and headings together never remove more of a text than this.
MAX_EXCLUDED_SHARE = 0.5
# The words of a match excluded for one of these reasons are nobody's work to judge,
# so they count for no other match either.
GIVEN_TEXT = frozenset({"allowed text", "template"})
# A match may run a word or two past a quotation mark. What is left then is no evidence.
MIN_REMNANT_WORDS = 4
KINDS: tuple[str, ...] = get_args(MatchKind)


def measure(
    text: str | Layout,
    matches: Sequence[Matched],
    exclusions: Exclusions | None = None,
    unchecked: Sequence[Unchecked] = (),
) -> Similarity:
    """Where matches overlap, the earlier in the list takes the words, and a lone sentence last."""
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
    free &= ~_explained_by_excluded(layout, matches, exclusions)
    reasons = [
        _chosen_reason(at, match, exclusions)
        or _reason_by_words(ranges[at], free, removed, exclusions.min_words)
        for at, match in enumerate(matches)
    ]
    waived = LONE_SENTENCE if exclusions.lone_sentences else None
    excluded = [
        reason if match.excluded in (None, waived) else match.excluded
        for match, reason in zip(matches, reasons, strict=True)
    ]
    live = [at for at, reason in enumerate(excluded) if reason is None]
    live.sort(key=lambda at: matches[at].excluded == LONE_SENTENCE)
    owners = _owners(live, ranges, free, exclusions.min_words)
    passages = _passages(layout, owners)

    # Most are short, and must not vanish under a limit that is meant for counted matches.
    shown = (at for at, reason in enumerate(reasons) if reason in (None, "short"))
    lone = [at for at in shown if excluded[at] == LONE_SENTENCE]
    lone_sentences = [
        passage
        for passage in _passages(layout, _owners(lone, ranges, free & (owners == NO_MATCH)))
        if not _is_remnant(passage.words, ranges[passage.match])
    ]

    counted_words = int(counted.sum())
    whole = max(counted_words, 1)
    by_kind = _words_by_kind(layout, matches, owners)
    by_source: Counter[int] = Counter()
    for passage in passages:
        by_source[matches[passage.match].source] += passage.words
    overlaps = _overlaps([(matches[at].source, ranges[at]) for at in live], free)
    sources = [
        SourceShare(source, by_source[source], by_source[source] / whole, overlap / whole)
        for source, overlap in overlaps.items()
    ]
    return Similarity(
        similarity=by_kind.total() / whole,
        shares={kind: by_kind[kind] / whole for kind in KINDS},
        words=len(layout),
        counted_words=counted_words,
        matched_words=by_kind.total(),
        sources=sorted(sources, key=lambda share: (-share.words, -share.overlap, share.source)),
        passages=passages,
        lone_sentences=lone_sentences,
        excluded=excluded,
        left_out=left_out,
        refused=refused,
        counted=counted,
        owners=owners,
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
    for name in REGIONS:
        if not getattr(exclusions, name):
            continue
        widened = regions | (layout.region(name) & own)
        if widened.sum() > MAX_EXCLUDED_SHARE * own.sum():
            refused.append(name)
        else:
            regions = widened
            removed[name] = layout.region(name)
    return removed, refused


def _explained_by_excluded(
    layout: Layout, matches: Sequence[Matched], exclusions: Exclusions
) -> NDArray[np.bool_]:
    """The words that classmates share only because an excluded source has them."""
    spans: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for at, match in enumerate(matches if exclusions.peers and exclusions.sources else ()):
        if at not in exclusions.peers and match.excluded is None:
            spans[match.source in exclusions.sources].append((match.start, match.end))
    return layout.mask(spans[True]) & ~layout.mask(spans[False])


def _chosen_reason(at: int, match: Matched, exclusions: Exclusions) -> str | None:
    if at in exclusions.matches:
        return "match"
    if match.source in exclusions.sources:
        return "source"
    return None


def _reason_by_words(
    words: slice, free: NDArray[np.bool_], removed: dict[str, NDArray[np.bool_]], min_words: int
) -> str | None:
    """Why too few of a match's words are left to count, if that is so."""
    left = int(np.count_nonzero(free[words]))
    if _is_remnant(left, words):
        return next((reason for reason, mask in removed.items() if mask[words].any()), "match")
    return None if _long_runs(words, free, min_words) else "short"


def _long_runs(words: slice, free: NDArray[np.bool_], min_words: int) -> list[slice]:
    """The parts of a match that have so many counted words in a row."""
    if min_words <= 1:
        return [words]
    runs = (runs_of(free[words]) + words.start).tolist()
    return [slice(first, last) for first, last in runs if last - first >= min_words]


def _is_remnant(left: int, words: slice) -> bool:
    return bool(left < min(MIN_REMNANT_WORDS, (words.stop - words.start) / 2))


def _owners(
    ranked: list[int], ranges: list[slice], free: NDArray[np.bool_], min_words: int = 0
) -> NDArray[np.int64]:
    """For each word, the first of these matches that holds it."""
    owners = np.full(len(free), NO_MATCH, dtype=np.int64)
    for at in reversed(ranked):
        for words in _long_runs(ranges[at], free, min_words):
            owners[words] = at
    owners[~free] = NO_MATCH
    return owners


def _words_by_kind(
    layout: Layout, matches: Sequence[Matched], owners: NDArray[np.int64]
) -> Counter[str]:
    """A word is of its sentence pair's kind or, in no pair, of its match's."""
    kinds = np.zeros(len(layout), dtype=np.int8)
    for at in np.unique(owners[owners != NO_MATCH]).tolist():
        parts = [matches[at], *matches[at].pairs]
        ranges = layout.word_ranges([(part.start, part.end) for part in parts])
        for part, words in zip(parts, ranges, strict=True):
            kinds[words][owners[words] == at] = KINDS.index(part.kind)
    counts = np.bincount(kinds[owners != NO_MATCH], minlength=len(KINDS))
    return Counter(dict(zip(KINDS, counts.tolist(), strict=True)))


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
