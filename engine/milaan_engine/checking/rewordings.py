"""A judged sentence pair as a match: the whole sentence for P, the shared part for SP."""

from collections.abc import Iterator
from itertools import pairwise

from milaan_engine.checking.leads import Lead
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Comparison, Link, Match, MatchKind, Span
from milaan_engine.scorers.default.features import densest_stretch
from milaan_engine.search.query import Query

# So few words say too little to have been taken from anywhere.
LEAST_WORDS = 5
# Of a stretch that holds this much of a sentence's weight, the rest is reworded too.
_WHOLE = 0.6
_COPIED = 0.85


def sentence_matches(query: Query, lead: Lead, comparison: Comparison) -> Iterator[Match]:
    """One match for each place where the candidate's wording stands."""
    here, there = query.sentences[lead.number], lead.candidate.sentence
    links = comparison.links
    if comparison.label == "P":
        span, source_span = Span(0, len(here.text)), Span(0, len(there.text))
    else:
        span = _shared_part(here, {link.a[0] for link in links}, here.mass <= there.mass)
        source_span = _shared_part(there, {link.b[0] for link in links}, there.mass <= here.mass)
    links = [link for link in links if _holds(span, link.a) and _holds(source_span, link.b)]
    if not links or sum(_holds(span, word) for word in here.spans) < LEAST_WORDS:
        return
    offset = query.spans[lead.number][0]
    kind = "translated" if lead.alignment.translated else _kind(here, span, links)
    for place, source_offset in lead.candidate.places:
        yield Match(
            *_moved(span, offset),
            place.key,
            *_moved(source_span, source_offset),
            kind=kind,
            label=comparison.label,
            score=comparison.score,
            links=[Link(_moved(x.a, offset), _moved(x.b, source_offset), x.kind) for x in links],
            changes=list(comparison.changes),
        )


def _shared_part(sentence: Sentence, linked_starts: set[int], contained: bool) -> Span:
    linked = [start in linked_starts for start, _ in sentence.spans]
    first, last = densest_stretch(sentence.weights.tolist(), linked)
    if first == last:
        return Span(0, 0)
    if contained and sentence.weights[first:last].sum() >= _WHOLE * sentence.mass:
        return Span(0, len(sentence.text))
    return Span(sentence.spans[first][0], sentence.spans[last - 1][1])


def _kind(sentence: Sentence, span: Span, links: list[Link]) -> MatchKind:
    same = [link for link in links if link.kind in ("same", "spelling")]
    in_order = 1 + sum(first.b < second.b for first, second in pairwise(same))
    words = sum(_holds(span, word) for word in sentence.spans)
    return "copied" if in_order >= _COPIED * words else "reworded"


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _moved(span: Span, offset: int) -> Span:
    return span.moved(offset)
