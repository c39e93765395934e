"""A scored sentence pair with its offsets in the two texts."""

from dataclasses import replace
from itertools import pairwise

from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Comparison, Link, MatchKind, SentencePair, Span
from milaan_engine.scorers.default.features import densest_stretch

# So few words say too little to have been taken from anywhere.
LEAST_WORDS = 5
# Of a stretch that holds this much of a sentence's weight, the rest is reworded too.
_WHOLE = 0.6
COPIED_SHARE = 0.85
# Any sentence links this share of a stranger's words by chance.
_STRAY_LINKS = 0.3


def whole_pair(here: Sentence, there: Sentence, comparison: Comparison) -> SentencePair:
    """Offsets are those within the two sentences."""
    return _pair(here, Span(0, len(here.text)), there, Span(0, len(there.text)), comparison)


def reused_part(here: Sentence, there: Sentence, comparison: Comparison) -> SentencePair | None:
    """The whole sentences for P, the shared part for SP, and nothing for NP."""
    if comparison.label == "NP":
        return None
    pair = whole_pair(here, there, comparison)
    if comparison.label == "SP":
        links = comparison.links
        span = _shared_part(here, {link.a.start for link in links}, here.mass <= there.mass)
        source = _shared_part(there, {link.b.start for link in links}, there.mass <= here.mass)
        pair = _pair(here, span, there, source, comparison)
    is_enough = pair.links and sum(map(pair.span.holds, here.spans)) >= LEAST_WORDS
    return pair if is_enough else None


def moved(pair: SentencePair, offset: int, source_offset: int) -> SentencePair:
    return replace(
        pair,
        start=pair.start + offset,
        end=pair.end + offset,
        source_start=pair.source_start + source_offset,
        source_end=pair.source_end + source_offset,
        links=[Link(x.a.moved(offset), x.b.moved(source_offset), x.kind) for x in pair.links],
    )


def beside_copy(pair: SentencePair, copy: SentencePair) -> SentencePair:
    """A rewording, less a piece of another source that was run into its start or its end."""
    inside = [link for link in pair.links if copy.span.holds(link.a) and link.is_verbatim]
    outside = [link for link in pair.links if not copy.span.holds(link.a)]
    if not (outside and pair.span.overlaps(copy.span)) or len(inside) > _STRAY_LINKS * len(
        copy.links
    ):
        return pair
    if copy.end <= outside[0].a.start:
        return replace(pair, start=outside[0].a.start, links=outside)
    if outside[-1].a.end <= copy.start:
        return replace(pair, end=outside[-1].a.end, links=outside)
    return pair


def _pair(
    here: Sentence, span: Span, there: Sentence, source_span: Span, comparison: Comparison
) -> SentencePair:
    links = [link for link in comparison.links if span.holds(link.a) and source_span.holds(link.b)]
    kind = "translated" if here.language != there.language else _kind(here, span, links)
    label, score, changes = comparison.label, comparison.score, list(comparison.changes)
    return SentencePair(*span, *source_span, kind, label, score, links, changes)


def _shared_part(sentence: Sentence, linked_starts: set[int], contained: bool) -> Span:
    linked = [start in linked_starts for start, _ in sentence.spans]
    first, last = densest_stretch(sentence.weights.tolist(), linked)
    if first == last:
        return Span(0, 0)
    if contained and sentence.weights[first:last].sum() >= _WHOLE * sentence.mass:
        return Span(0, len(sentence.text))
    return Span(sentence.spans[first].start, sentence.spans[last - 1].end)


def _kind(sentence: Sentence, span: Span, links: list[Link]) -> MatchKind:
    same = [link for link in links if link.is_verbatim]
    in_order = 1 + sum(first.b < second.b for first, second in pairwise(same))
    words = sum(map(span.holds, sentence.spans))
    return "copied" if same and in_order >= COPIED_SHARE * words else "reworded"
