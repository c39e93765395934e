"""Lays a group out for an SVG: students on two arcs, so that no two names overlap."""

from dataclasses import dataclass
from math import ceil, sqrt

import regex

from milaan_store.classes.groups import Group, Pair
from milaan_store.classes.results import Results, Row

WIDTH = 420
MOST_STUDENTS = 30
MOST_LINES = 120
_RADIUS = 82
_LINE_HEIGHT = 30
_LEAST_HEIGHT = 120
_SHORTENED = regex.compile(r"(\X{12})\X{2}")


@dataclass(frozen=True, slots=True)
class Node:
    row: Row
    label: str
    x: int
    y: int

    @property
    def is_left(self) -> bool:
        return self.x < WIDTH / 2


@dataclass(frozen=True, slots=True)
class Picture:
    height: int
    nodes: list[Node]
    # None in a group around a source: its lines lead to the source, not to one another.
    lines: list[tuple[Node, Node, Pair]]
    width: int = WIDTH


def draw(results: Results, group: Group) -> Picture:
    """Of a very large group, the students with the strongest links."""
    rows = [results.by_id[one] for one in group.members.values()][:MOST_STUDENTS]
    levels = ceil(len(rows) / 2)
    height = max(_LEAST_HEIGHT, _LINE_HEIGHT * (levels + 1))
    nodes = {}
    # Down the left and up the right, which keeps the closest students side by side.
    for side, own in ((-1, rows[:levels]), (1, rows[levels:][::-1])):
        for place, row in enumerate(own):
            down = (place + 0.5) / len(own)
            across = _RADIUS * sqrt(1 - (2 * down - 1) ** 2)
            x, y = round(WIDTH / 2 + side * across), round(down * height)
            nodes[row.code] = Node(row, _shortened(row.student), x, y)
    ends = [(results.by_id[p.first].code, results.by_id[p.second].code, p) for p in group.pairs]
    lines = [(nodes[a], nodes[b], pair) for a, b, pair in ends if a in nodes and b in nodes]
    return Picture(height, list(nodes.values()), [] if group.source else lines[:MOST_LINES])


def _shortened(name: str) -> str:
    long = _SHORTENED.match(name)
    return f"{long[1]}…" if long else name
