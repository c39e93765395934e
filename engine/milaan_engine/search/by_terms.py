"""Search by rare stems and sounds: finds rewording, and names across scripts."""

import numpy as np

from milaan_engine.search import postings
from milaan_engine.search.questions import Questions
from milaan_engine.search.view import Hits, Rows, View


def search_terms(
    view: View, rows: Rows, questions: Questions, budget: int, least: np.ndarray, count: int
) -> Hits:
    """A question's rarest terms are read until `budget` allowed postings are spent."""
    owners, terms, weights = questions.terms
    starts, lengths = postings.ranges(view.segment.terms, terms)
    order = np.lexsort((lengths, owners))
    spent = lengths[order].cumsum()
    spent -= (spent - lengths[order])[np.searchsorted(owners, owners)]
    read = order[spent <= budget * view.dilution]
    owners, weights, starts, lengths = owners[read], weights[read], starts[read], lengths[read]

    parts = []
    for block in postings.blocks(lengths, owners):
        term, found = postings.gather(view.segment.terms, starts[block], lengths[block])
        if rows.of_sentence is not None:
            found = rows.of_sentence[found].astype(np.int64)
        # A term counts once in a window. Its postings are in the order of the rows.
        kept = rows.allowed[found] & (np.diff(term << 32 | found, prepend=-1) != 0)
        term, found = term[kept], found[kept]
        pairs, pair = np.unique(owners[block][term] << 32 | found, return_inverse=True)
        scores = np.bincount(pair, weights[block][term])
        enough = scores >= least[pairs >> 32]
        pairs, scores = pairs[enough], scores[enough]
        shares = scores / questions.masses[pairs >> 32]
        parts.append(Hits.best([Hits(pairs >> 32, pairs & 0xFFFFFFFF, shares)], count))
    return Hits.best(parts, count)
