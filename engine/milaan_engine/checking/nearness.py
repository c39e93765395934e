"""Which documents' own checks a new text could change."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from milaan_engine.check import gather
from milaan_engine.checking.screen import reuse_odds
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.search.scope import Scope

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
