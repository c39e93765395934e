"""For each story of an archive, the few earlier ones that it may reuse. No sentence is compared."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from operator import call

import numpy as np

from milaan_engine.search import postings
from milaan_engine.stories.kinds import PARTIAL_WORDS, are_of_a_length
from milaan_engine.stories.sketch import Sketch

# A run or a stem points at the first stories that have it and at the latest before this one.
# That bounds the work for a story, however many others share its wording.
_FIRST = 2
_LATEST = 10
_BY_RUNS = 4
_LEAST_RUNS = 2
# Stories of unlike lengths can only share a part, which has about twice as many.
_LEAST_RUNS_OF_A_PART = 4
# Of the shorter story's runs. Partial reuse has more than twice as many.
_LEAST_RUN_SHARE = 0.07
_BY_STEMS = 3
_RAREST_STEMS = 40
_LEAST_STEM_SHARE = 0.35
_BY_VECTOR = 2
_LEAST_COSINE = 0.33
_LEAST_TRANSLATED_COSINE = 0.3
# A source stands out by this much from the next stories. A common subject has many near ones.
_LEAD = 0.04
# From here on, neither that nor a like length is asked for.
_CLOSE = 0.6
_CLOSE_TRANSLATED = 0.4
# Longer texts are nearer by chance, and a rewrite is nearer still. Each doubling of a story beyond
# this many words adds so much to the least cosine, and so much to what is close.
_SHORT = 300
_LEAST_RISES = 0.15
_CLOSE_RISES = 0.06
# A free rewrite or a translation is looked for among this many earlier stories of each language.
REACH = 50_000
_BLOCK = 250

# Later stories, earlier stories and scores.
Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]


def find_candidates(
    sketches: Sequence[Sketch], boilerplate: Sequence[np.ndarray], threads: int = 1
) -> list[list[int]]:
    """Stories are known by their place, the earliest first. The likeliest candidate is first."""
    stories = list(zip(sketches, boilerplate, strict=True))
    words = np.array([sketch.outline.lengths[~marks].sum() for sketch, marks in stories])
    searches = (
        lambda: _by_runs([sketch.own_runs(marks) for sketch, marks in stories], words),
        lambda: _by_stems([sketch.own_stems(marks) for sketch, marks in stories]),
        lambda: _by_vector(sketches),
    )
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(call, searches))
    found: list[dict[int, None]] = [{} for _ in stories]
    for later, earlier, _ in results:
        for story, candidate in zip(later.tolist(), earlier.tolist(), strict=True):
            found[story][candidate] = None
    return [list(candidates) for candidates in found]


def _flat(hashes: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(hashes), np.repeat(np.arange(len(hashes)), list(map(len, hashes)))


def _by_runs(runs: list[np.ndarray], words: np.ndarray) -> Pairs:
    hashes, owners = _flat(runs)
    filed = postings.build(hashes, owners)
    later, earlier, votes = _votes(filed, hashes, owners, np.ones(len(hashes)), _BY_RUNS)
    counts = np.array(list(map(len, runs)))
    least = _LEAST_RUN_SHARE * np.minimum(counts[later], counts[earlier])
    may_be_whole = are_of_a_length(words[later], words[earlier])
    least = least.clip(np.where(may_be_whole, _LEAST_RUNS, _LEAST_RUNS_OF_A_PART))
    return _best((later, earlier, votes), least)


def _by_stems(stems: list[np.ndarray]) -> Pairs:
    """Light rewrites keep the names and the rare words, though they may keep no run."""
    hashes, owners = _flat(stems)
    _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    shared = np.flatnonzero(counts[which] > 1)
    asked = np.sort(
        shared[postings.best_per_query(owners[shared], -counts[which][shared], _RAREST_STEMS)]
    )
    weights = np.log(1 + len(stems) / counts)[which]
    filed = postings.build(hashes, owners)
    later, earlier, _ = _votes(filed, hashes[asked], owners[asked], weights[asked], _BY_STEMS)

    bounds = np.cumsum([0, *map(len, stems)])
    totals = np.bincount(owners, weights, len(stems))
    shares = np.zeros(len(later))
    for number, (a, b) in enumerate(zip(later.tolist(), earlier.tolist(), strict=True)):
        places = np.searchsorted(stems[b][:-1], stems[a])
        common = weights[bounds[a] : bounds[a + 1]] @ (stems[b][places] == stems[a])
        shares[number] = common / np.sqrt(totals[a] * totals[b])
    return _best((later, earlier, shares), _LEAST_STEM_SHARE)


def _votes(
    filed: np.ndarray, hashes: np.ndarray, owners: np.ndarray, weights: np.ndarray, keep: int
) -> Pairs:
    """Each story's earlier stories that have the most weight of its hashes."""
    # Searching in order is several times quicker than at random.
    order = hashes.argsort()
    lowest = hashes[order].astype(np.uint64) << 32
    starts, before = np.empty((2, len(order)), np.int64)
    starts[order] = np.searchsorted(filed, lowest)
    before[order] = np.searchsorted(filed, lowest | owners[order].astype(np.uint64))
    before -= starts
    first = np.minimum(before, _FIRST)
    latest = np.minimum(before - first, _LATEST)
    parts = [_NO_PAIRS]
    for block in postings.blocks(first + latest, owners):
        opening = postings.gather(filed, starts[block], first[block])
        closing = postings.gather(
            filed, (starts[block] + before[block] - latest[block]), latest[block]
        )
        asked, earlier = map(np.concatenate, zip(opening, closing, strict=True))
        pairs, which = np.unique(owners[block][asked] << 32 | earlier, return_inverse=True)
        votes = np.bincount(which, weights[block][asked])
        best = postings.best_per_query(pairs >> 32, votes, keep)
        parts.append((pairs[best] >> 32, pairs[best] & 0xFFFFFFFF, votes[best]))
    return _joined(parts)


def _by_vector(sketches: Sequence[Sketch]) -> Pairs:
    """A translation or a thorough rewrite keeps little but the meaning."""
    languages = np.array([sketch.language for sketch in sketches])
    words = np.array([sketch.outline.lengths.sum() for sketch in sketches])
    parts = [_NO_PAIRS]
    for ours, theirs in product(np.unique(languages), repeat=2):
        # A flash has no room for other words.
        enough = (words >= PARTIAL_WORDS) | (ours != theirs)
        stories = (np.flatnonzero((languages == own) & enough) for own in (ours, theirs))
        for later, earlier, cosines, rest in _nearest(sketches, *stories):
            least = _least_cosines(words[later], words[earlier], rest, translated=ours != theirs)
            parts.append(_best((later, earlier, cosines), least))
    return _joined(parts)


def _least_cosines(
    words: np.ndarray, other_words: np.ndarray, rest: np.ndarray, *, translated: bool
) -> np.ndarray:
    shorter, longer = np.log2(np.sort([words, other_words], axis=0).clip(_SHORT) / _SHORT)
    close = (_CLOSE_TRANSLATED if translated else _CLOSE) + _CLOSE_RISES * longer
    if translated:
        least = (rest + _LEAD).clip(_LEAST_TRANSLATED_COSINE, _LEAST_COSINE)
    else:
        least = (rest + _LEAD).clip(_LEAST_COSINE + _LEAST_RISES * shorter, close)
    return np.where(are_of_a_length(words, other_words), least, close)


def _nearest(
    sketches: Sequence[Sketch], ours: np.ndarray, theirs: np.ndarray
) -> Iterator[tuple[np.ndarray, ...]]:
    """Our stories, their nearest earlier ones, the cosines, and that of the nearest of the rest."""
    vectors = np.array([sketches[story].vector for story in theirs], np.float32)
    for at in range(0, len(ours), _BLOCK):
        later = ours[at : at + _BLOCK]
        low, high = np.searchsorted(theirs, later[[0, -1]])
        if not high:
            continue
        first = max(0, low - REACH)
        alike = np.array([sketches[story].vector for story in later], np.float32)
        alike = alike @ vectors[first:high].T
        alike[:, low - first :][later[:, None] <= theirs[low:high]] = 0
        found = []
        for _ in range(_BY_VECTOR):
            best = np.arange(len(later)), alike.argmax(axis=1)
            found.append((later, theirs[first + best[1]], alike[best]))
            alike[best] = 0
        rest = alike.max(axis=1)
        yield from ((*pairs, rest) for pairs in found)


_NO_PAIRS: Pairs = (np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def _joined(parts: list[Pairs]) -> Pairs:
    later, earlier, scores = map(np.concatenate, zip(*parts, strict=True))
    return later, earlier, scores


def _best(pairs: Pairs, least: float | np.ndarray) -> Pairs:
    later, earlier, scores = pairs
    enough = scores >= least
    return later[enough], earlier[enough], scores[enough]
