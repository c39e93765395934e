"""Inverted lists as one sorted array: a 32-bit hash above a 32-bit row."""

from itertools import pairwise

import numpy as np

_ERASED = 0xFFFFFFFF
_BLOCK = 1_000_000


def build(hashes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    postings = hashes.astype(np.uint64)
    postings <<= 32
    postings |= rows.astype(np.uint32)
    postings.sort()
    return postings


def invert(postings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hashes and their rows, in the order of the rows."""
    swapped = build(postings.astype(np.uint32), postings >> 32)
    return swapped.astype(np.uint32), swapped >> 32


def ranges(postings: np.ndarray, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each hash's list starts, and its length."""
    lowest = hashes.astype(np.uint64) << 32
    starts = np.searchsorted(postings, lowest)
    return starts, np.searchsorted(postings, lowest | _ERASED, side="right") - starts


def spread(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every place in the ranges, the number of its range and the place."""
    numbers = np.repeat(np.arange(len(starts)), lengths)
    return numbers, np.arange(len(numbers)) + (starts - (lengths.cumsum() - lengths))[numbers]


def ranks(groups: np.ndarray) -> np.ndarray:
    """Each item's place in its group. Groups are sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def gather(
    postings: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For every posting in the ranges, the number of its range and its row."""
    asked, places = spread(starts, lengths)
    rows = postings[places].astype(np.uint32)
    live = rows != _ERASED
    return asked[live], rows[live].astype(np.int64)


def erase(postings: np.ndarray, doomed_rows: np.ndarray) -> None:
    """Overwrite in place. A posting takes the hash before it, which keeps the lists sorted."""
    doomed = np.append(doomed_rows, False).take(postings.astype(np.uint32), mode="clip")
    places = np.flatnonzero(doomed)
    opens_stretch = np.diff(places, prepend=-2) > 1
    before = np.maximum.accumulate(np.where(opens_stretch, places, 0)) - 1
    postings[places] = np.where(before >= 0, postings[before], 0) | np.uint64(_ERASED)


def best_per_query(queries: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """Positions of each query's best scores."""
    order = np.lexsort((-scores, queries))
    return order[ranks(queries[order]) < count]


def blocks(lengths: np.ndarray, groups: np.ndarray) -> list[slice]:
    """Cut ranges into blocks of bounded memory, never inside a group. Groups are sorted."""
    marks = np.searchsorted(lengths.cumsum(), np.arange(_BLOCK, lengths.sum(), _BLOCK))
    cuts = sorted({0, *np.searchsorted(groups, groups[marks]).tolist(), len(groups)})
    return [slice(*cut) for cut in pairwise(cuts)]


def are_among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """`np.isin` for sorted candidates; it would sort them again at every call."""
    return np.searchsorted(ordered, keys, side="right") > np.searchsorted(ordered, keys)
