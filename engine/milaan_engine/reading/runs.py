"""Runs of formatted text, as word processors hold them, and when a run cannot be seen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from milaan_engine.text.outline import Role

Colour = tuple[int, int, int]

SMALLEST_LEGIBLE_POINTS = 3
PAPER: Colour = (255, 255, 255)
# In one of red, green and blue, between letters and their ground.
LEAST_CONTRAST = 16

_LATIN = re.compile("([A-Za-z][^ऀ-ॿ]*)")


@dataclass(frozen=True, slots=True)
class Look:
    """The formatting that matters for reading."""

    font: str = ""
    hidden: bool = False
    # None is the automatic colour, which always shows.
    colour: Colour | None = None
    # None where it is not one known colour.
    ground: Colour | None = PAPER
    covered: bool = False
    points: float = 12
    # Word processors keep a second size, for Devanagari and other complex scripts.
    complex_points: float | None = None
    in_field: bool = False
    in_margin: bool = False

    @property
    def takes_no_room(self) -> bool:
        return self.hidden or self.points < SMALLEST_LEGIBLE_POINTS

    @property
    def unseen(self) -> bool:
        if self.takes_no_room or self.covered:
            return True
        if self.colour is None or self.ground is None:
            return False
        return (
            max(abs(a - b) for a, b in zip(self.colour, self.ground, strict=True)) < LEAST_CONTRAST
        )


class Run(NamedTuple):
    text: str
    look: Look = Look()
    # For an edge in the outline: the role and label of what begins here.
    opens: tuple[Role, int] | None = None


PARAGRAPH_BREAK = Run("\n\n")


@dataclass(slots=True)
class Body:
    """What a document of running text holds."""

    runs: list[Run]
    pictures: list[bytes] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    # Whether it shows pictures that are not in the file.
    lacks_pictures: bool = False
    # The pictures of its headers and footers.
    in_margins: tuple[bytes, ...] = ()

    def add(self, part: "Body") -> None:
        self.runs += [*part.runs, PARAGRAPH_BREAK]
        self.pictures += part.pictures


def sized_by_script(runs: Iterable[Run]) -> Iterator[Run]:
    """Part a run whose Devanagari is legible while its Latin is not, or the reverse."""
    for run in runs:
        text, look, _ = run
        other = look.points if look.complex_points is None else look.complex_points
        if min(other, look.points) >= SMALLEST_LEGIBLE_POINTS:
            yield run
            continue
        for place, piece in enumerate(_LATIN.split(text)):
            neither = max(other, look.points)
            points = look.points if place % 2 else other if re.search("[ऀ-ॿ]", piece) else neither
            yield Run(piece, replace(look, points=points))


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


def one_colour(colours: Iterable[Colour | None]) -> Colour | None:
    """The ground of a cell in a row with these shadings, if it is the same whichever it is."""
    distinct = set(colours) or {PAPER}
    return distinct.pop() if len(distinct) == 1 else None


def hex_colour(value: str | None) -> Colour | None:
    """Parse RRGGBB or #RRGGBB. Words such as "auto" and "transparent" give None."""
    try:
        red, green, blue = bytes.fromhex((value or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue
