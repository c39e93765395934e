"""Puts OCR's words into lines and paragraphs.

Tesseract takes a wide space in a justified line for a gutter, and gives the line's second half
later. A true gutter runs on through the rows above or below.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from milaan_engine.reading.tesseract import Word

_GUTTER_ROWS, _COLUMN_WORDS = 2, 4
_NOTE_NUMBER = re.compile(r"\d{1,3}[.)]?")
_SENTENCE_ENDS = ("।", "॥", ".", "?", "!", "|", ":")


@dataclass(eq=False, slots=True)
class Line:
    words: list[Word]
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, words: list[Word]) -> "Line":
        lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
        return cls(words, min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.middle - other.middle) < max(self.height, other.height) / 2


def paragraphs_of(words: Iterable[Word]) -> Iterator[list[Line]]:
    pieces = [Line.of(list(line)) for _, line in groupby(words, lambda w: (w.paragraph, w.line))]
    lines = _rejoined(_columns_apart(pieces))
    drops = [b.middle - a.middle for a, b in pairwise(lines) if b.middle > a.middle]
    leading = median(drops or [0])
    paragraph = lines[:1]
    for above, below in pairwise(lines):
        is_next = 0 < below.middle - above.middle < 1.25 * leading
        runs_on = is_next and not above.words[-1].text.endswith(_SENTENCE_ENDS)
        # A page's footnotes may follow an unfinished sentence.
        runs_on = runs_on and not _NOTE_NUMBER.fullmatch(below.words[0].text)
        is_long = above.right - above.left > 0.8 * (below.right - below.left)
        if above.words[0].paragraph != below.words[0].paragraph and not (runs_on and is_long):
            yield paragraph
            paragraph = []
        paragraph.append(below)
    if paragraph:
        yield paragraph


def _columns_apart(lines: list[Line]) -> list[Line]:
    """Tesseract reads across columns that are only a few lines long."""
    ordered: list[Line] = []
    for _, block in groupby(lines, lambda line: line.words[0].paragraph[:2]):
        right: list[Line] = []
        for line in block:
            gaps = [0, *(b.box[0] - a.box[2] for a, b in pairwise(line.words))]
            # A justified line's spaces are wide too, but all alike.
            widest_space = max(line.height, 2.5 * median(gaps))
            halves = (
                (Line.of(line.words[:cut]), Line.of(line.words[cut:]))
                for cut in range(_COLUMN_WORDS, len(line.words) - _COLUMN_WORDS + 1)
                if gaps[cut] > widest_space
            )
            parted = next((pair for pair in halves if _is_gutter(*pair, lines)), (line,))
            ordered += parted[:1]
            right += parted[1:]
        ordered += right
    return ordered


def _rejoined(pieces: list[Line]) -> list[Line]:
    following: dict[Line, Line] = {}
    has_columns = False
    for piece in pieces:
        beside = [one for one in pieces if one.left >= piece.right and one.is_level_with(piece)]
        if nearest := min(beside, key=lambda one: one.left, default=None):
            if _is_gutter(piece, nearest, pieces):
                has_columns = True
            elif nearest not in following.values():
                following[piece] = nearest
    lines = []
    for piece in pieces:
        if piece not in following.values():
            words = list(piece.words)
            while piece in following and len(words) < 1000:
                piece = following[piece]
                words += piece.words
            lines.append(Line.of(words))
    return sorted(lines, key=lambda line: line.middle) if following and not has_columns else lines


def _is_gutter(left: Line, right: Line, pieces: list[Line]) -> bool:
    """Whether a channel, a letter wide, stays open through several neighbouring rows."""
    height = max(left.height, right.height)
    rows = 0
    for direction in (-1, 1):
        start, end, level = left.right, right.left, left.middle
        for piece in sorted(pieces, key=lambda piece: direction * piece.middle):
            if direction * (piece.middle - left.middle) < height / 2:
                continue
            for word in piece.words:
                low, _, high, _ = word.box
                if low < end and high > start:
                    start, end = (start, low) if low - start > end - high else (high, end)
            if end - start < height / 2:
                break
            if abs(piece.middle - level) >= height / 2:
                rows, level = rows + 1, piece.middle
    return rows >= _GUTTER_ROWS
