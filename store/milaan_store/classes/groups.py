"""Who shares text with whom: groups of students, and the students who used one source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from milaan_store.classes.summaries import Overlap


@dataclass(frozen=True, slots=True)
class Pair:
    """Two students, by their files that share most. `share` is of the first one's text."""

    first: int
    second: int
    words: int
    share: float


@dataclass(slots=True)
class Group:
    """With `source`, its members all have text of that source, which is no sign of collusion."""

    source: int | None
    # Each member's code, and the submission that stands for it.
    members: dict[int, int] = field(default_factory=dict)
    # The strongest first.
    pairs: list[Pair] = field(default_factory=list)
    number: int = 0


def find_groups(
    overlaps: Iterable[tuple[int, int, Overlap]], codes: Mapping[int, int]
) -> list[Group]:
    """From (submission, other submission, their overlap), and each submission's student.

    Between equals, the order of `overlaps` decides.
    """
    strongest: dict[tuple[int | None, int, int], Pair] = {}
    for first, second, overlap in sorted(overlaps, key=lambda found: -found[2].share):
        low, high = sorted((codes[first], codes[second]))
        if low != high:
            pair = Pair(first, second, overlap.words, overlap.share)
            strongest.setdefault((overlap.via, low, high), pair)

    circle = _circles((low, high) for via, low, high in strongest if via is None)
    groups: dict[tuple[int | None, int | None], Group] = {}
    for (via, low, _), pair in strongest.items():
        group = groups.setdefault((via, None if via else circle[low]), Group(via))
        group.pairs.append(pair)
        for submission in (pair.first, pair.second):
            group.members.setdefault(codes[submission], submission)
    ordered = sorted(
        groups.values(), key=lambda g: (g.source is not None, -len(g.members), -g.pairs[0].share)
    )
    for number, group in enumerate(ordered, 1):
        group.number = number
    return ordered


def _circles(links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each student, one student who stands for all that a chain of links leads to."""
    neighbours = defaultdict(list)
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    circle: dict[int, int] = {}
    for start in neighbours:
        waiting = [start]
        while waiting:
            if (student := waiting.pop()) not in circle:
                circle[student] = start
                waiting += neighbours[student]
    return circle
