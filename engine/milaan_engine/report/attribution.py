"""Which words are set off as a quotation, and which sentence each citation speaks for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import regex

from milaan_engine.report.citations import Citation, find_citations
from milaan_engine.report.notes import Note, interruptions
from milaan_engine.report.quotations import LONG_CHARACTERS, find_long_quotations
from milaan_engine.results import Span
from milaan_engine.text.outline import Element
from milaan_engine.text.sentences import split_sentences

# An echo leans on a citation no further back than this.
ECHO_CHARACTERS = 1500
_START = attrgetter("start")
_BREAK = regex.compile(r"\n[^\S\n]*\n\s*")
_LEADS_IN = regex.compile(r"(?r)(?:[:ः—–,-]|\bthat|कि)\s*")
_AFTER_A_COLON = regex.compile(
    r"(?=[:ः—–-])(?<!\d|\n)[:ः—–-]++[^\S\n]*\n\s*(?P<block>[^\n]++(?:\n[^\n]++)*+)"
)
_MARKED_BLOCK = regex.compile(r"(?m)(?:^>[^\n]*+\n?)+")
_INDENTED = regex.compile(r"(?<=\n\n)(?:(?: {4}|\t)[^\n]++(?:\n|\Z)){2,}+(?=\n|\Z)")
_ONLY_STOPS = regex.compile(r"[\s.।”’\"'»]*")


class Claim(NamedTuple):
    """A citation with the sentence that it stands in or follows, and that one's paragraph."""

    citation: Citation
    sentence: Span
    paragraph: Span


@dataclass(frozen=True, slots=True)
class Attribution:
    # Of any length, in marks or set off as a block.
    quotations: list[Span]
    cited_quotations: list[Span]
    claims: list[Claim]
    # The footnotes in a sentence's middle, for which its citation does not speak.
    gaps: list[Span]


def find_attribution(
    text: str, outline: Sequence[Element], references: Sequence[Span], notes: Sequence[Note]
) -> Attribution:
    citations, gaps = find_citations(text, references, notes), interruptions(text, notes)
    # What a footnote names is for its mark, and not for the sentence that it happens to cut.
    citations = [one for one in citations if not is_within(one.span, gaps)]
    text = _blanked(text, gaps)
    claims = list(_claims(text, _with_antecedents(citations), notes))
    blocks = [Span(one.start, one.end) for one in outline if one.role == "quote"]
    blocks += [Span(*b.span()) for p in (_MARKED_BLOCK, _INDENTED) for b in p.finditer(text)]
    # Where all is indented, nothing is set off.
    blocks = _joined(text, sorted(blocks)) if 2 * sum(b - a for a, b in blocks) < len(text) else []
    marked = find_long_quotations(text)
    cited = [span for span in marked if _is_cited(text, span, claims)]
    cited += [span for span in blocks if _is_cited(text, span, claims, is_block=True)]
    # Pasted text has no indents, so a paragraph that a named source is said to say is a block too.
    introduced = (Span(*found.span("block")) for found in _AFTER_A_COLON.finditer(text))
    short = (span for span in introduced if span.end - span.start <= LONG_CHARACTERS)
    cited += [span for span in short if _is_cited(text, span, claims)]
    own = sorted(note.span for note in notes)
    quoted, claims = {*marked, *blocks, *cited}, [c for c in claims if c.citation.form != "law"]
    return Attribution(_around(quoted, own), _around(set(cited), own), claims, gaps)


def is_within(span: Span, gaps: list[Span]) -> bool:
    at = bisect_right(gaps, span.start, key=_START)
    return at > 0 and span.end <= gaps[at - 1].end


def _around(quotations: set[Span], notes: list[Span]) -> list[Span]:
    """The footnotes at a page's end are no part of a quotation that goes on overleaf."""
    pieces = []
    for start, end in quotations:
        first, last = bisect_right(notes, start, key=_START), bisect_left(notes, end, key=_START)
        for note in notes[first:last]:
            pieces.append(Span(start, max(start, note.start)))
            start = min(note.end, end)
        pieces.append(Span(start, end))
    return sorted(piece for piece in pieces if piece.start < piece.end)


def _joined(text: str, blocks: list[Span]) -> list[Span]:
    """A block's paragraphs, or a poem's lines, are one quotation.

    Pages of them that nothing leads in to may be only the writer's way of indenting.
    """
    runs: list[list[Span]] = []
    for block in blocks:
        if not runs or text[runs[-1][-1].end : block.start].strip():
            runs.append([])
        runs[-1].append(block)
    joined = []
    for run in runs:
        start, end = run[0].start, run[-1].end
        is_one = end - start <= LONG_CHARACTERS or _LEADS_IN.match(text, 0, start)
        joined += [Span(start, end)] if is_one else run
    return joined


def _with_antecedents(citations: list[Citation]) -> list[Citation]:
    kept: list[Citation] = []
    for one in citations:
        if one.form != "echo" or (kept and one.span.start - kept[-1].span.end < ECHO_CHARACTERS):
            kept.append(one)
    return kept


def _claims(text: str, citations: list[Citation], notes: Sequence[Note]) -> Iterator[Claim]:
    if not citations:
        return
    # Asides hide where sentences end. One on a line of its own goes to the paragraph above.
    asides = [span for span, form in citations if form == "aside"]
    plain = _blanked(text, sorted([*asides, *(mark for note in notes for mark in note.marks)]))
    breaks = [found.span() for found in _BREAK.finditer(plain)]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)]
    split: dict[int, list[Span]] = {}
    for citation in citations:
        at = bisect_right(starts, citation.span.start) - 1
        paragraph = Span(starts[at], ends[at])
        if at not in split:
            split[at] = [
                s.moved(paragraph.start) for s in split_sentences(plain[slice(*paragraph)])
            ]
        if sentences := split[at]:
            place = citation.span.start if citation.form == "aside" else citation.span.end
            own = bisect_right(sentences, place, key=_START) - 1
            own = max(own, 0)
            last = sentences[min(own + (citation.form == "study"), len(sentences) - 1)]
            yield Claim(citation, Span(sentences[own].start, last.end), paragraph)


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, reached = [], 0
    for start, end in spans:
        if start >= reached:
            pieces += [text[reached:start], " " * (end - start)]
            reached = end
    return "".join([*pieces, text[reached:]])


def _is_cited(text: str, quotation: Span, claims: list[Claim], is_block: bool = False) -> bool:
    first = bisect_left(claims, quotation.start - ECHO_CHARACTERS, key=_place)
    last = bisect_right(claims, quotation.end + ECHO_CHARACTERS, key=_place)
    return any(_speaks_for(text, claim, quotation, is_block) for claim in claims[first:last])


def _place(claim: Claim) -> int:
    return claim.citation.span.start


def _speaks_for(text: str, claim: Claim, quotation: Span, is_block: bool) -> bool:
    span, form = claim.citation
    if quotation.start <= span.start < quotation.end:
        # What a quotation cites within itself does not say where it comes from.
        return form == "aside" and bool(_ONLY_STOPS.fullmatch(text[span.end : quotation.end]))
    if claim.sentence.overlaps(quotation):
        return True
    if span.start > quotation.start or text[
        max(claim.sentence.end, span.end) : quotation.start
    ].strip(" \n\t.।:—–-"):
        return False
    is_beside = form not in ("aside", "law") and (is_block or claim.paragraph.overlaps(quotation))
    return is_beside or _LEADS_IN.match(text, claim.sentence.start, quotation.start) is not None
