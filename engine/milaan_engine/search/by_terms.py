"""Search by rare stems and sounds: finds rewording, and names across scripts."""

import numpy as np

from milaan_engine.search import postings
from milaan_engine.search.query import Hits, Query, View

# A sentence's rarest terms are read until this many allowed postings are spent.
_BUDGET = 3_000
# Two ordinary words; one word in common, however rare, is a topic.
_LEAST_WEIGHT = 1.1
_LEAST_SHARE = 0.26
_ENOUGH_WEIGHT = 2.5


def search_terms(view: View, query: Query, wanted: np.ndarray, count: int) -> Hits:
    owners, terms, weights = (column[wanted[query.terms[0]]] for column in query.terms)
    starts, lengths = postings.ranges(view.segment.terms, terms)
    order = np.lexsort((lengths, owners))
    spent = lengths[order].cumsum()
    spent -= (spent - lengths[order])[np.searchsorted(owners, owners)]
    read = order[spent <= _BUDGET * view.dilution]
    owners, weights, starts, lengths = owners[read], weights[read], starts[read], lengths[read]

    masses = np.add.reduceat(query.traits["weight"], query.bounds[:-1])
    least = np.clip(_LEAST_SHARE * masses, _LEAST_WEIGHT, _ENOUGH_WEIGHT)
    parts = []
    for block in postings.blocks(lengths, owners):
        term, rows = postings.gather(view.segment.terms, starts[block], lengths[block])
        allowed = view.sentences[rows]
        term, rows = term[allowed], rows[allowed]
        pairs, pair = np.unique(owners[block][term] << 32 | rows, return_inverse=True)
        scores = np.bincount(pair, weights[block][term])
        enough = scores >= least[pairs >> 32]
        pairs, scores = pairs[enough], scores[enough]
        parts.append(Hits.best([Hits(pairs >> 32, pairs & 0xFFFFFFFF, scores)], count))
    return Hits.best(parts, count)
