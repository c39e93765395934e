"""One side of a piece of evidence: a stretch of text with its linked words marked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import regex

from milaan_engine.report.marking import Piece, mark_up, whole_clusters
from milaan_engine.results import Span
from milaan_engine.text.words import word_spans

CONTEXT_CHARACTERS = 110
GAP = "…"
_FIRST_PART_WORD = regex.compile(r"\A\S*\s*")
_LAST_PART_WORD = regex.compile(r"(?r)\s*\S*\Z")


class LinkMark(NamedTuple):
    """The two words of a link have the same number."""

    number: int
    kind: str
    is_detail: bool = False


Marks = list[tuple[int, int, LinkMark | None]]
Pieces = list[Piece[LinkMark | None]]


@dataclass(frozen=True, slots=True)
class Excerpt:
    before: str
    pieces: Pieces
    after: str

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def shortened(self, room: int) -> "Excerpt":
        """Its opening, of at most so many characters, cut between words."""
        for at, piece in enumerate(self.pieces):
            if len(piece.text) > room:
                last = f"{_LAST_PART_WORD.sub('', piece.text[:room], count=1)} {GAP}"
                return Excerpt(self.before, [*self.pieces[:at], Piece(last, None)], "")
            room -= len(piece.text)
        return self

    def folded(self) -> "Excerpt":
        """Without the middle of any long run in which no word is marked."""
        pieces: Pieces = [
            Piece(_opening(text) + _ending(text).removeprefix(GAP), None)
            if mark is None and len(text) > 4 * CONTEXT_CHARACTERS
            else Piece(text, mark, opens)
            for text, mark, opens in self.pieces
        ]
        return replace(self, pieces=pieces)


def excerpt(text: str, span: Span, marks: Marks, *, before: bool, after: bool) -> Excerpt:
    """With a little of the text before it and after it, where asked."""
    start, end = whole_clusters(text, *span)
    inside = [(first - start, last - start, mark) for first, last, mark in marks if mark]
    return Excerpt(
        _ending(text[max(0, start - CONTEXT_CHARACTERS - 1) : start]) if before else "",
        mark_up(text[start:end], inside),
        _opening(text[end : end + CONTEXT_CHARACTERS + 1]) if after else "",
    )


def _opening(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return f"{_LAST_PART_WORD.sub('', text[:CONTEXT_CHARACTERS], count=1)} {GAP}"


def _ending(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return f"{GAP} {_FIRST_PART_WORD.sub('', text[-CONTEXT_CHARACTERS:])}"


def private_excerpt(text: str, marks: Marks, own_text: str) -> Excerpt:
    """Of someone else's work, only linked words that the reader's own text has, letter for letter.

    Any other word may be private, even a linked one: one name is linked to another.
    """
    return Excerpt("", list(_own_words(text, marks, _words(own_text))), "")


def _own_words(text: str, marks: Marks, own: set[str]) -> Iterator[Piece[LinkMark | None]]:
    reached = None
    for first, last, mark in sorted(marks, key=lambda marked: marked[:2]):
        start, end = whole_clusters(text, first, last)
        if not _words(text[start:end]) <= own or (reached is not None and start < reached):
            continue
        if reached is not None:
            between = text[reached:start]
            yield Piece(f" {GAP} " if word_spans(between) else between, None)
        yield Piece(text[start:end], mark)
        reached = end


def _words(text: str) -> set[str]:
    return {text[start:end] for start, end in word_spans(text)}
