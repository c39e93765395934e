"""Which documents' own checks a new text could change."""

from milaan_engine.check import gather
from milaan_engine.checking.screen import screen_features
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.fitted.network import Network
from milaan_engine.search.scope import Scope

# Log odds of reuse. Far under those of a match, since the other side sees another context.
_NEAR = -3.0


def near_sources(text: str, scope: Scope, source_texts: SourceTexts) -> set[int]:
    """The keys of all that the text matches or nearly matches. No pair is judged."""
    evidence = gather(text, [scope], Sources(source_texts))
    keys = {copy.source for copy in evidence.copies}
    if evidence.leads:
        odds = Network.load("screen")(screen_features(evidence.leads))[:, 0]
        near = (lead for lead, value in zip(evidence.leads, odds, strict=True) if value >= _NEAR)
        keys |= {place.key for lead in near for place, _ in lead.candidate.places}
    return keys
