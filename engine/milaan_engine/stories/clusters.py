"""From related pairs to clusters. The result does not depend on the order of the pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from milaan_engine.stories.kinds import KINDS, Kind


class Tie(NamedTuple):
    """Stories are known by their rank: the earlier has the lower."""

    earlier: int
    later: int
    kind: Kind
    # Of the later story's words.
    share: float


@dataclass(frozen=True, slots=True)
class Place:
    # The earliest story of the cluster.
    first: int
    # What keeps the story there: its closest tie to an earlier story, or else to a later one.
    tie: Tie | None


def arrange(ties: Iterable[Tie]) -> dict[int, Place]:
    """Duplicates, rewrites and translations of one another are one cluster.

    Partial reuse attaches a story to one cluster only. Otherwise a round-up of the day's news
    would make one cluster of every story that it draws on.
    """
    ordered = sorted(ties, key=_distance)
    stories = sorted({story for tie in ordered for story in tie[:2]})
    groups = DisjointSet(stories)
    backward: dict[int, Tie] = {}
    forward: dict[int, Tie] = {}
    for tie in ordered:
        backward.setdefault(tie.later, tie)
        if tie.kind != "partial":
            groups.merge(tie.earlier, tie.later)
            forward.setdefault(tie.earlier, tie)

    places: dict[int, Place] = {}
    first_of: dict[int, int] = {}
    for story in stories:
        own = backward.get(story)
        if groups[story] not in first_of:
            first_of[groups[story]] = places[own.earlier].first if own else story
        elif own is None or own.kind == "partial":
            own = forward[story]
        places[story] = Place(first_of[groups[story]], own)
    return places


def _distance(tie: Tie) -> tuple[int, float, int, int]:
    """Of two that are about as close, the earlier is the likelier source."""
    return KINDS.index(tie.kind), -round(tie.share, 1), tie.earlier, tie.later
