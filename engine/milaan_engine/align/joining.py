"""One source's copies, sentences and passages, joined so that each derived stretch is one match."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from milaan_engine.align.pairs import COPIED_SHARE
from milaan_engine.results import Basis, Match, MatchKind, SentencePair, Span
from milaan_engine.text.words import WORD, count_words

# In characters: a sentence or two of the source may have been left out or moved.
_SOURCE_GAP = 400
# A word or two that were changed inside a copy do not end it.
_GAP_WORDS = 3
_LONGEST_GAP = 60
# In characters: a sentence that was changed beyond recognition, between two that were not.
_SENTENCE_GAP = 160
_LEAST_FRESH_LINKS = 3


@dataclass(slots=True)
class Piece:
    """What one stage of the matcher found in one source."""

    key: int
    basis: Basis
    span: Span
    source_span: Span
    pairs: list[SentencePair]
    cover: float
    source_cover: float

    @classmethod
    def of(cls, key: int, basis: Basis, pair: SentencePair, covers: tuple[float, float]) -> "Piece":
        return cls(key, basis, pair.span, pair.source_span, [pair], *covers)


def join_pieces(text: str, pieces: Iterable[Piece]) -> list[Match]:
    matches = []
    ordered = sorted(pieces, key=lambda piece: (piece.key, piece.span.start, -piece.span.end))
    for _, own in groupby(ordered, lambda piece: piece.key):
        matches += [
            _match(text, group) for group in _groups(text, own) if any(p.pairs for p in group)
        ]
    return matches


def _groups(text: str, pieces: Iterable[Piece]) -> list[list[Piece]]:
    groups: list[list[Piece]] = []
    span = source_span = Span(0, 0)
    for piece in pieces:
        gap = max(
            piece.source_span.start - source_span.end, source_span.start - piece.source_span.end
        )
        if groups and span.holds(piece.span) and gap > _SOURCE_GAP:
            # The source says these words again somewhere else.
            continue
        if (
            groups
            and gap <= _SOURCE_GAP
            and (_touch(text, span.end, piece.span.start, gap) or _in_step(groups[-1][-1], piece))
        ):
            groups[-1].append(piece)
            span, source_span = _hull([span, piece.span]), _hull([source_span, piece.source_span])
        else:
            groups.append([piece])
            span, source_span = piece.span, piece.source_span
    return groups


def _touch(text: str, end: int, start: int, source_gap: int) -> bool:
    if start <= end or not WORD.search(text, end, start):
        return True
    return (
        max(start - end, source_gap) <= _LONGEST_GAP and count_words(text[end:start]) <= _GAP_WORDS
    )


def _in_step(first: Piece, second: Piece) -> bool:
    """Whether a sentence between them stands where the source has one of like length."""
    gap = second.span.start - first.span.end
    source_gap = second.source_span.start - first.source_span.end
    # Two sentences that only resemble the source are too little to vouch for a third.
    is_firm = {first.basis, second.basis} != {"sentence"}
    return is_firm and gap <= _SENTENCE_GAP and gap / 2 <= source_gap <= 2 * gap


def _hull(spans: list[Span]) -> Span:
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _match(text: str, pieces: list[Piece]) -> Match:
    pairs = _without_repeats([pair for piece in pieces for pair in piece.pairs])
    passages = [piece for piece in pieces if piece.basis == "passage"]
    parts: list[SentencePair | Piece] = [*pairs, *passages]
    span = _hull([part.span for part in parts])
    lengths = [pair.end - pair.start for pair in pairs]
    score = sum(pair.score * length for pair, length in zip(pairs, lengths, strict=True)) / sum(
        lengths
    )
    kind = _kind(span, pairs)
    basis: Basis = "copy" if kind == "copied" else "passage" if passages else "sentence"
    strongest = passages or [max(pieces, key=lambda piece: piece.span.end - piece.span.start)]
    is_whole = all(pair.label == "P" for pair in pairs) and not _unpaired(text, span, pairs)
    return Match(
        *span,
        pieces[0].key,
        *_hull([part.source_span for part in parts]),
        kind=kind,
        label="P" if is_whole else "SP",
        score=round(score, 2),
        links=[link for pair in pairs for link in pair.links],
        changes=sorted({change for pair in pairs for change in pair.changes}),
        pairs=pairs,
        basis=basis,
        cover=_mean([(piece.cover, piece.span) for piece in strongest]),
        source_cover=_mean([(piece.source_cover, piece.source_span) for piece in strongest]),
    )


def _mean(values: list[tuple[float, Span]]) -> float:
    total = sum(value * (span.end - span.start) for value, span in values)
    return round(total / sum(span.end - span.start for _, span in values), 2)


def _unpaired(text: str, span: Span, pairs: list[SentencePair]) -> bool:
    ends, starts = [span.start, *(p.end for p in pairs)], [*(p.start for p in pairs), span.end]
    return any(count_words(text[a:b]) > _GAP_WORDS for a, b in zip(ends, starts, strict=True))


def _kind(span: Span, pairs: list[SentencePair]) -> MatchKind:
    lengths: Counter[MatchKind] = Counter()
    for pair in pairs:
        lengths[pair.kind] += pair.end - pair.start
    if lengths["copied"] >= COPIED_SHARE * (span.end - span.start):
        return "copied"
    return "translated" if lengths["translated"] > lengths["reworded"] else "reworded"


def _without_repeats(pairs: list[SentencePair]) -> list[SentencePair]:
    """Of the pairs over the same words, keep the one that shows the most. In the text's order."""
    if len(pairs) == 1:
        return pairs
    kept: list[SentencePair] = []
    covered: set[int] = set()
    # A changed fact comes first: a copy around it would hide the change.
    for pair in sorted(pairs, key=lambda p: (not p.changes, p.start - p.end, -p.score)):
        fresh = sum(link.a.start not in covered for link in pair.links)
        if covered.isdisjoint(range(pair.start, pair.end)):
            parts = [pair]
        elif fresh and (pair.kind == "copied" or fresh >= _LEAST_FRESH_LINKS):
            parts = _remainders(pair, covered)
        else:
            continue
        for part in parts:
            if covered.isdisjoint(own := range(part.start, part.end)):
                kept.append(part)
                covered.update(own)
    return sorted(kept, key=lambda pair: pair.start)


def _remainders(pair: SentencePair, covered: set[int]) -> list[SentencePair]:
    remainders = []
    for taken, group in groupby(pair.links, lambda link: link.a.start in covered):
        if not taken:
            links = list(group)
            start, end = links[0].a.start, links[-1].a.end
            if links[0] is pair.links[0] and pair.start not in covered:
                start = pair.start
            if links[-1] is pair.links[-1] and pair.end - 1 not in covered:
                end = pair.end
            source = _hull([link.b for link in links])
            remainders.append(
                SentencePair(
                    start, end, *source, pair.kind, pair.label, pair.score, links, pair.changes
                )
            )
    return remainders
