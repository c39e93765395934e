"""Turns a PDF page's spans into lines and paragraphs.

Spans are taken in the order in which they were drawn, which is how word processors and browsers
keep columns apart. Sorting by position would scramble Devanagari, whose signs sit on either side.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from milaan_engine.reading.indents import Printed, Shape, is_stepped, set_off

# The extractor takes the width of a vowel sign for a gap.
_SPACE_AFTER_SIGN = re.compile(r"(?<=[ँ-ःा-्]) (?=[,.?!;:)]|-[ऀ-ॿ])")
# In some fonts it also does so within words, where the sign of क or फ is drawn back over its stem.
_SPACE_AFTER_STEM = re.compile("([कफ]़?[ँंु-ै]+) (?=[ऀ-ॣ])")
_KE = re.compile(r"(?<!\S)के( +)(?=\S)")
_LEADING_SIGNS = re.compile("^[ँंु-ै्]+(?=[अ-ह])")
# Some writers map both glyphs of a syllable with reph to the whole syllable.
_DOUBLED_REPH = re.compile(r"(र्(?:[क-ह]़?्)*[क-ह]़?[ँंा-ौ]*)\1")
_NOTE_NUMBER = re.compile(r"\s*(?:\d{1,3}|[ivxlc]{1,7})\s*")


@dataclass(slots=True)
class _Line:
    text: str
    left: float
    right: float
    y: float
    size: float
    # It begins with a number that is raised, or of another size.
    opens_note: bool = False


class Paragraph(NamedTuple):
    text: str
    y: float
    shape: Shape


def lay_out(spans: Sequence[tuple[Any, bool]]) -> list[Paragraph]:
    """With a line for each printed line.

    Each span comes with whether it is hidden, in which case only the room it takes is kept.
    """
    lines = [line for line in _lines(spans) if line.text.strip()]
    if not lines:
        return []
    _close_false_gaps(lines)
    lines = _margins_outermost(_columns_apart(lines))
    drops = [above.y - below.y for above, below in pairwise(lines) if above.y > below.y]
    leading = median(drops) if drops else 0
    groups = [lines[:1]]
    for index, (above, below) in enumerate(pairwise(lines)):
        measure = max(line.right - line.left for line in lines[max(index - 1, 0) : index + 3])
        lefts = [line.left for line in groups[-1][-2:]]
        if _parted(above, below, leading, measure) or is_stepped(
            lefts, above.text, below.left, above.size
        ):
            groups.append([])
        groups[-1].append(below)
    page = [
        Printed("\n".join(_tidy(x.text) for x in group), [x.left for x in group], group[0].size)
        for group in groups
    ]
    found = zip(page, groups, set_off(page), strict=True)
    return [
        Paragraph(text, group[0].y, Shape(min(lefts), max(x.right for x in group), size, is_block))
        for (text, lefts, size), group, is_block in found
    ]


def _close_false_gaps(lines: list[_Line]) -> None:
    """On such a page a true space there comes doubled, as the commonest word shows."""
    doubled = [len(spaces) > 1 for line in lines for spaces in _KE.findall(line.text)]
    if sum(doubled) > max(len(doubled) / 2, 1):
        for line in lines:
            line.text = _SPACE_AFTER_STEM.sub(r"\1", line.text)


def _tidy(text: str) -> str:
    return _DOUBLED_REPH.sub(r"\1", _SPACE_AFTER_SIGN.sub("", " ".join(text.split())))


def _lines(spans: Sequence[tuple[Any, bool]]) -> list[_Line]:
    lines: list[_Line] = []
    # LibreOffice draws a line's spaces first, if its words need another font.
    spaces = [span.bbox for span, _ in spans if span.text == " "]
    space_starts = {(round(x), round(y)) for x, y, _, _ in spaces}
    space_ends = {(round(x + width), round(y)) for x, y, width, _ in spaces}
    for span, hidden in _without_early_spaces(spans):
        x, y, width, _ = span.bbox
        text, size = " " if hidden else span.text, span.font_size
        line = lines[-1] if lines else None
        # A sign takes no room, so it starts where the space after it does.
        if (round(x), round(y)) in space_starts:
            text = _LEADING_SIGNS.sub(r"\g<0> ", text)
        if line is None or not _continues(line, x, y, size):
            lines.append(_Line(text, x, x + width, y, size))
            continue
        is_other = line.y - y > 0.15 * size or abs(line.size - size) > 0.1 * size
        if is_other and _NOTE_NUMBER.fullmatch(line.text) and text.strip():
            line.y, line.size, line.opens_note = y, size, True
        # Widths leave out a Devanagari cluster's later glyphs, so small gaps mean nothing there.
        in_cluster = "ऀ" <= line.text[-1:] <= "ॣ" and "ऀ" <= text[:1] <= "ॿ"
        is_apart = x - line.right > size * (2 if in_cluster else 0.2)
        if in_cluster and line.text[-1] != "्" and text[0].isalpha():
            is_apart |= any((round(x + slip), round(y)) in space_ends for slip in (-0.4, 0.4))
        line.text += " " * is_apart + text
        line.right, line.size = max(line.right, x + width), max(line.size, size)
    return lines


def _without_early_spaces(spans: Sequence[tuple[Any, bool]]) -> list[tuple[Any, bool]]:
    """A space that is drawn before the words to its left says nothing of where the line is."""
    kept, x, y = [], 0, -math.inf
    for span, hidden in reversed(spans):
        left, low, _, height = span.bbox
        if span.text != " ":
            x, y = left, low
        elif abs(low - y) < height / 2 and left > x + height / 2:
            continue
        kept.append((span, hidden))
    return kept[::-1]


def _continues(line: _Line, x: float, y: float, size: float) -> bool:
    size = max(size, line.size)
    return abs(y - line.y) <= 0.6 * size and x - line.right < 3 * size


def _columns_apart(lines: list[_Line]) -> list[_Line]:
    """Undo the rare writer that draws two columns of prose row by row."""
    beside = [b for a, b in pairwise(lines) if abs(a.y - b.y) < a.size / 2 and b.left > a.right]
    if len(beside) < max(4, len(lines) / 3):
        return lines
    gutter = median(line.left for line in beside) - 1
    sides = [[line for line in lines if (line.left >= gutter) == right] for right in (False, True)]
    is_prose = all(median(len(line.text.split()) for line in side) >= 4 for side in sides if side)
    return sides[0] + sides[1] if is_prose else lines


def _margins_outermost(lines: list[_Line]) -> list[_Line]:
    """Heads and feet are often drawn before or after everything else, wherever they stand."""
    heights = sorted({round(line.y) for line in lines})
    if len(heights) < 4:
        return lines
    apart = 1.3 * median(high - low for low, high in pairwise(heights))
    head = heights[-1] if heights[-1] - heights[-2] > apart else None
    foot = heights[0] if heights[1] - heights[0] > apart else None
    return sorted(lines, key=lambda line: (round(line.y) == foot) - (round(line.y) == head))


def _parted(above: _Line, below: _Line, leading: float, measure: float) -> bool:
    drop = above.y - below.y
    if drop > max(1.2 * leading, 1.3 * above.size) or abs(drop) < above.size / 2:
        return True
    if below.opens_note or abs(above.size - below.size) > 0.15 * above.size:
        return True
    # A line that leaves room for several more words ends its paragraph, if it is not wrapped
    # around a picture, which would leave the next one short too.
    room = measure - (above.right - above.left)
    is_followed_by_longer = (below.right - below.left) - (above.right - above.left) > 4 * above.size
    return room > 8 * above.size and (is_followed_by_longer or above.text.rstrip()[-1] in "।.?!")
