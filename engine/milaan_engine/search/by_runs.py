"""Search by runs of folded words: finds copies, whatever the sentences around them."""

import numpy as np

from milaan_engine.search import postings
from milaan_engine.search.analysis import RUN_STEP, RUN_WORDS
from milaan_engine.search.query import Query, View

# Of wording that stands in thousands of places, the first of them are evidence enough.
_MOST_PLACES = 200


def search_runs(view: View, query: Query, keep: int) -> np.ndarray:
    """A row for each chain of shared runs: source key, first word, end word, shift."""
    segment = view.segment
    starts, lengths = postings.ranges(segment.runs, query.runs)
    most = max(_MOST_PLACES, 2 * keep)
    found = [np.empty((3, 0), np.int64)]
    for block in postings.blocks(lengths, np.arange(len(lengths))):
        words, rows = postings.gather(segment.runs, starts[block], lengths[block])
        documents = np.searchsorted(segment.run_bounds, rows, side="right") - 1
        hits = np.array([words + block.start, rows, documents])[:, view.documents[documents]]
        found.append(hits[:, np.arange(hits.shape[1]) - np.searchsorted(hits[0], hits[0]) < most])
    words, rows, documents = np.hstack(found)
    if not len(words):
        return np.empty((0, 4), np.int64)
    shifts = (rows - segment.run_bounds[documents]) * RUN_STEP - words
    order = np.lexsort((words, shifts, documents))
    words, shifts, documents = words[order], shifts[order], documents[order]
    breaks = (np.diff(words) != RUN_STEP) | (np.diff(shifts) != 0) | (np.diff(documents) != 0)
    firsts = np.flatnonzero(np.append(True, breaks))
    ends = words[np.append(firsts[1:], len(words)) - 1] + RUN_WORDS
    return np.transpose([segment.keys[documents[firsts]], words[firsts], ends, shifts[firsts]])
