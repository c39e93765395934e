"""Tells a page's block quotations by where their lines begin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A noncharacter, which stands before a block quotation until the pages are joined.
SET_OFF = "\ufdd5"

# In letters' heights. A second column lies further in, and a scan's lines wander a little.
_LEAST, _MOST, _WANDERING = 1.2, 12, 0.6
_FEWEST_WORDS = 6
_ITEM = re.compile(r"[•◦▪●○■➢✓*–\ue000-\uf8ff-]|[(\[]?(?:[\d.]{1,6}|[a-zA-Zक-ह]|[ivx]{1,4})[.)\]] ")
_ENDS = re.compile(r"[।॥.?!|:—”’\"')\]]\d{0,3}$|[।.”][ivxl]{1,6}$")


class Printed(NamedTuple):
    """A paragraph, with the left edge of each line."""

    text: str
    lefts: Sequence[float]
    size: float


class Shape(NamedTuple):
    """Where a paragraph stands."""

    left: float
    right: float
    size: float
    is_set_off: bool


def carried_over(before: Sequence[Shape], page: Sequence[Shape]) -> list[Shape]:
    """A block may fill a page, which then shows no margin but that of the page before."""
    block = next((one for one in reversed(before) if one.is_set_off), None)
    if block is None:
        return list(page)
    near = _WANDERING * block.size

    def is_alike(one: Shape) -> bool:
        return abs(one.size - block.size) < 0.05 * block.size

    def goes_on(one: Shape) -> bool:
        return is_alike(one) and abs(one.left - block.left) < near

    # A page's number is narrow, and its footnotes are smaller.
    above, below = ([s for s in some if is_alike(s) and _is_wide(s)] for some in (before, page))
    # The facing pages of a bound book have both edges moved.
    edge = max(one.right for one in before) + near
    if not (above and above[-1].is_set_off and all(goes_on(s) and s.right < edge for s in below)):
        return list(page)
    return [one._replace(is_set_off=one.is_set_off or goes_on(one)) for one in page]


def _is_wide(shape: Shape) -> bool:
    return shape.right - shape.left > _MOST * shape.size


def is_stepped(lefts: Sequence[float], words: str, following: float, size: float) -> bool:
    """Whether the next line's edge parts it from these lines, which end in these words.

    A first line alone may stand further in or out than its paragraph.
    """
    step = following - lefts[-1]
    is_level = len(lefts) > 1 and abs(lefts[-1] - lefts[-2]) < _WANDERING * size
    is_step = _LEAST * size < abs(step) < _MOST * size
    return (
        is_step
        and bool(_ENDS.search(words.rstrip()))
        and (is_level or (step > 0 and len(lefts) > 1))
    )


def set_off(page: Sequence[Printed]) -> list[bool]:
    """For each paragraph. The margin is the page's own, since a thesis is bound from many files."""
    prose = [one for one in page if len(one.lefts) > 1 and _has_words(one)]
    if not prose:
        return [False] * len(page)
    margin = min(one.lefts[-1] for one in prose)
    openings = [
        one.lefts[0] for one in prose if one.lefts[0] - one.lefts[1] > _WANDERING * one.size
    ]

    def is_block(one: Printed) -> bool:
        first, *rest = one.lefts
        near, edge = _WANDERING * one.size, min(one.lefts)
        if not _LEAST * one.size < edge - margin < _MOST * one.size:
            return False
        if _ITEM.match(one.text) or not _has_words(one):
            return False
        if rest:
            # Neither centred nor hanging.
            return max(rest) - edge < near
        return bool(_ENDS.search(one.text)) and all(abs(first - at) > near for at in openings)

    return list(map(is_block, page))


def _has_words(paragraph: Printed) -> bool:
    return len(paragraph.text.split()) >= _FEWEST_WORDS
