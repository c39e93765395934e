"""Runs of formatted text, as word processors hold them, and when a run cannot be seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

Colour = tuple[int, int, int]

SMALLEST_LEGIBLE_POINTS = 3
PALEST_INK = 239


@dataclass(frozen=True, slots=True)
class Look:
    """The formatting that matters for reading. `shaded` means that something dark lies behind."""

    font: str = ""
    hidden: bool = False
    white: bool = False
    shaded: bool = False
    points: float = 12
    in_field: bool = False

    @property
    def takes_no_room(self) -> bool:
        return self.hidden or self.points < SMALLEST_LEGIBLE_POINTS

    @property
    def unseen(self) -> bool:
        return self.takes_no_room or (self.white and not self.shaded)


class Run(NamedTuple):
    text: str
    look: Look = Look()


PARAGRAPH_BREAK = Run("\n\n")


def without_echoes(runs: Iterable[Run]) -> list[Run]:
    """LibreOffice saves a content control in DOC and RTF as its text amid fields that repeat it."""
    groups = [list(group) for _, group in groupby(runs, lambda run: run.look.in_field)]
    texts = ["".join(run.text for run in group) for group in groups]
    plain = {text for text, group in zip(texts, groups, strict=True) if not group[0].look.in_field}
    kept = []
    for text, group in zip(texts, groups, strict=True):
        is_echo = group[0].look.in_field and text.endswith("\n") and text.strip() in plain
        kept += [PARAGRAPH_BREAK] if is_echo else group
    return kept


def is_white(colour: Colour | None) -> bool:
    return colour is not None and min(colour) > PALEST_INK


def is_shade(colour: Colour | None) -> bool:
    """Whether white text would show on this colour."""
    return colour is not None and not is_white(colour)


def hex_colour(value: str | None) -> Colour | None:
    """Parse RRGGBB or #RRGGBB. Words such as "auto" and "transparent" give None."""
    try:
        red, green, blue = bytes.fromhex((value or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue
