"""Which documents' own checks a new text could change."""

from itertools import compress

from milaan_engine.check import gather
from milaan_engine.checking.screen import reuse_odds
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.search.scope import Scope

# Log odds of reuse. Far under those of a match, since the other side sees another context.
_NEAR = -3.0


def near_sources(text: str, scope: Scope, source_texts: SourceTexts) -> set[int]:
    """The keys of all that the text matches or nearly matches. No pair is judged."""
    evidence = gather(text, [scope], Sources(source_texts))
    keys = {copy.source for copy in evidence.copies}
    near = compress(evidence.leads, reuse_odds(evidence.leads) >= _NEAR)
    return keys | {place.key for lead in near for place, _ in lead.candidate.places}
