"""Which documents' own checks a new text could change."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milaan_engine.check import gather
from milaan_engine.checking.copies import find_copies
from milaan_engine.checking.screen import reuse_odds
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.results import Span
from milaan_engine.search.query import Query
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.text.sentences import split_sentences

# Log odds of reuse. Well under those of a match, since among all rivals the context differs.
_NEAR = -1.5


def copy_sources(
    text: str, scope: Scope, given: Sequence[Scope], source_texts: SourceTexts
) -> set[int]:
    """The keys in `scope` that share copied words with the text, and so it with them.

    Words change no report if they are `given`, as a question paper's are, or if so many
    documents have them that each keeps a full list of sources already.
    """
    sources, query = Sources(source_texts), Query(text, split_sentences(text))
    copies = find_copies(query, Searcher(replace(scope, keep=2 * scope.keep)), sources)
    holders = np.zeros(len(text), np.int32)
    for copy in copies:
        holders[copy.match.start : copy.match.end] += 1
    matters = holders <= scope.keep
    for searcher in map(Searcher, given):
        for copy in find_copies(query, searcher, sources):
            matters[copy.match.start : copy.match.end] = False
    matches = (copy.match for copy in copies)
    return {m.source for m in matches if any(matters[link.a[0]] for link in m.links)}


def may_reword(text: str, scope: Scope, source_texts: SourceTexts) -> bool:
    """Rewording has a direction: a sentence that merges two is found only from its own side."""
    leads = gather(text, [scope], Sources(source_texts)).leads
    return bool((reuse_odds(leads) >= _NEAR).any())


def rival_sources(text: str, passages: Sequence[Span], scope: Scope) -> set[int]:
    """The keys that the search offers for these passages.

    A rewording is a match only if it stands out from its rivals, so a new rival can undo one.
    """
    spans = split_sentences(text)
    wanted = np.array([any(a < end and b > start for a, b in passages) for start, end in spans])
    found = Searcher(scope).sentences(Query(text, spans), wanted)
    return {place.key for places in found.values() for place in places}
