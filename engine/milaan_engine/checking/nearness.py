"""Which documents' own checks a new text could change."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from milaan_engine.check import gather
from milaan_engine.checking.screen import reuse_odds
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.results import Span
from milaan_engine.search.query import Query
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.text.sentences import split_sentences

# Log odds of reuse. Far under those of a match, since the other side sees another context.
_NEAR = -3.0


def near_sources(
    text: str, scope: Scope, given: Sequence[Scope], source_texts: SourceTexts
) -> set[int]:
    """The keys in `scope` that the text matches or nearly matches. No pair is judged.

    Words change no report if they are `given`, as a question paper's are, or if so many
    documents have them that each keeps a full list of sources already.
    """
    sources = Sources(source_texts)
    evidence = gather(text, [replace(scope, keep=2 * scope.keep)], sources)
    holders = np.zeros(len(text), np.int32)
    for copy in evidence.copies:
        holders[copy.start : copy.end] += 1
    matters = holders <= scope.keep
    for copy in gather(text, given, sources).copies if given else []:
        matters[copy.start : copy.end] = False
    keys = {c.source for c in evidence.copies if any(matters[link.a[0]] for link in c.links)}
    for lead in compress(evidence.leads, reuse_odds(evidence.leads) >= _NEAR):
        keys |= {place.key for place, _ in lead.candidate.places}
    return keys


def rival_sources(text: str, passages: Sequence[Span], scope: Scope) -> set[int]:
    """The keys that the search offers for these passages.

    A rewording is a match only if it stands out from its rivals, so a new rival can undo one.
    """
    spans = split_sentences(text)
    wanted = np.array([any(a < end and b > start for a, b in passages) for start, end in spans])
    found = Searcher(scope).sentences(Query(text, spans), wanted)
    return {place.key for places in found.values() for place in places}
