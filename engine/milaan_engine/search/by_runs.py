"""Search by runs of folded words: finds copies, whatever the sentences around them."""

import numpy as np

from milaan_engine.document import RUN_WORDS
from milaan_engine.search import postings
from milaan_engine.search.analysis import RUN_STEP
from milaan_engine.search.view import View

# Of wording that stands in thousands of places, the first of them are evidence enough.
_MOST_PLACES = 200
_MOST_PLACES_IN_ONE_SOURCE = 2


def search_runs(view: View, runs: np.ndarray, keep: int) -> np.ndarray:
    """A row for each chain of shared runs: source key, first word, end word, shift."""
    segment = view.segment
    # Each distinct run is looked up once, so that repetition costs no more than its length.
    distinct, which = np.unique(runs, return_inverse=True)
    asked, rows, documents = _places(view, distinct, max(_MOST_PLACES, 2 * keep))
    firsts = np.searchsorted(asked, np.arange(len(distinct) + 1))
    words, places = postings.spread(firsts[which], np.diff(firsts)[which])
    if not len(words):
        return np.empty((0, 4), np.int64)
    documents = documents[places]
    shifts = (rows[places] - segment.run_bounds[documents]) * RUN_STEP - words
    order = np.lexsort((words, shifts, documents))
    words, shifts, documents = words[order], shifts[order], documents[order]
    breaks = (np.diff(words) != RUN_STEP) | (np.diff(shifts) != 0) | (np.diff(documents) != 0)
    firsts = np.flatnonzero(np.append(True, breaks))
    ends = words[np.append(firsts[1:], len(words)) - 1] + RUN_WORDS
    return np.transpose([segment.keys[documents[firsts]], words[firsts], ends, shifts[firsts]])


def _places(view: View, runs: np.ndarray, most: int) -> np.ndarray:
    """Three rows, in the order of the first: a run's number, its place, and that one's document."""
    segment = view.segment
    starts, lengths = postings.ranges(segment.runs, runs)
    found = [np.empty((3, 0), np.int64)]
    for block in postings.blocks(lengths, np.arange(len(lengths))):
        asked, rows = postings.gather(segment.runs, starts[block], lengths[block])
        documents = np.searchsorted(segment.run_bounds, rows, side="right") - 1
        early = postings.ranks(asked << 32 | documents) < _MOST_PLACES_IN_ONE_SOURCE
        hits = np.array([asked + block.start, rows, documents])[
            :, early & view.documents[documents]
        ]
        found.append(hits[:, postings.ranks(hits[0]) < most])
    return np.hstack(found)
