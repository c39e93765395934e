"""For each story of an archive, the few earlier ones that it may reuse. No sentence is compared."""

from collections.abc import Sequence

import numpy as np

from milaan_engine.search import postings
from milaan_engine.stories.sketch import Sketch

# A run or a stem points at the first stories that have it and at the latest before this one.
# That bounds the work for a story, however many others share its wording.
_FIRST = 2
_LATEST = 10
_BY_RUNS = 4
_LEAST_RUNS = 2
_BY_STEMS = 3
_RAREST_STEMS = 40
_LEAST_STEM_SHARE = 0.35
_BY_VECTOR = 3
_LEAST_COSINE = 0.38
# A translation is looked for among this many earlier stories of the other language.
TRANSLATION_REACH = 50_000
_BLOCK = 1_000

# Later stories, earlier stories and scores.
Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]


def find_candidates(
    sketches: Sequence[Sketch], boilerplate: Sequence[np.ndarray]
) -> list[list[int]]:
    """Stories are known by their place, the earliest first. The likeliest candidate is first."""
    stories = list(zip(sketches, boilerplate, strict=True))
    found: list[dict[int, None]] = [{} for _ in stories]
    for later, earlier, _ in (
        _by_runs([sketch.own_runs(marks) for sketch, marks in stories]),
        _by_stems([sketch.own_stems(marks) for sketch, marks in stories]),
        _by_vector(sketches),
    ):
        for story, candidate in zip(later.tolist(), earlier.tolist(), strict=True):
            found[story][candidate] = None
    return [list(candidates) for candidates in found]


def _flat(hashes: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(hashes), np.repeat(np.arange(len(hashes)), list(map(len, hashes)))


def _by_runs(runs: list[np.ndarray]) -> Pairs:
    hashes, owners = _flat(runs)
    filed = postings.build(hashes, owners)
    return _best(_votes(filed, hashes, owners, np.ones(len(hashes)), _BY_RUNS), _LEAST_RUNS)


def _by_stems(stems: list[np.ndarray]) -> Pairs:
    """Rewrites keep the names and the rare words, though they may keep no run."""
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
    starts, _ = postings.ranges(filed, hashes)
    before = (
        np.searchsorted(filed, hashes.astype(np.uint64) << 32 | owners.astype(np.uint64)) - starts
    )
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
    vectors = np.array([sketch.vector for sketch in sketches])
    languages = np.array([sketch.language for sketch in sketches])
    parts = [_NO_PAIRS]
    for language in np.unique(languages):
        ours, theirs = np.flatnonzero(languages == language), np.flatnonzero(languages != language)
        for at in range(0, len(ours), _BLOCK):
            later = ours[at : at + _BLOCK]
            low, high = np.searchsorted(theirs, later[[0, -1]])
            earlier = theirs[max(0, low - TRANSLATION_REACH) : high]
            alike = vectors[later].astype(np.float32) @ vectors[earlier].astype(np.float32).T
            alike[later[:, None] < earlier] = 0
            for _ in range(min(_BY_VECTOR, len(earlier))):
                best = np.arange(len(later)), alike.argmax(axis=1)
                parts.append((later, earlier[best[1]], alike[best]))
                alike[best] = 0
    return _best(_joined(parts), _LEAST_COSINE)


_NO_PAIRS: Pairs = (np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def _joined(parts: list[Pairs]) -> Pairs:
    later, earlier, scores = map(np.concatenate, zip(*parts, strict=True))
    return later, earlier, scores


def _best(pairs: Pairs, least: float) -> Pairs:
    later, earlier, scores = pairs
    enough = scores >= least
    return later[enough], earlier[enough], scores[enough]
