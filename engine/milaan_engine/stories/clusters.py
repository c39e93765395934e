"""From related pairs to clusters. The result does not depend on the order of the pairs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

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
    # The earliest of its family: the duplicates, rewrites and translations of one another.
    head: int


def arrange(ties: Iterable[Tie]) -> dict[int, Place]:
    """Duplicates, rewrites and translations of one another are one cluster.

    Partial reuse attaches a story to one cluster only. Otherwise a round-up of the day's news
    would make one cluster of every story that it draws on.
    """
    ties_of: dict[int, list[Tie]] = defaultdict(list)
    # It takes a quarter of a second to import, which every check would pay.
    from scipy.cluster.hierarchy import DisjointSet

    families = DisjointSet()
    for tie in ties:
        for story in tie[:2]:
            ties_of[story].append(tie)
            families.add(story)
        if tie.kind != "partial":
            families.merge(tie.earlier, tie.later)

    places: dict[int, Place] = {}
    heads: dict[int, int] = {}
    for story in sorted(ties_of):
        head = heads.setdefault(families[story], story)
        own = closest_tie(story, ties_of[story], is_head=head == story)
        leader = own.earlier if own and head == story else head
        places[story] = Place(story if leader == story else places[leader].first, own, head)
    return places


def closest_tie(story: int, ties: Iterable[Tie], *, is_head: bool) -> Tie | None:
    """A family's head is tied to an earlier story, if at all. The others are tied within it."""
    possible = (tie for tie in ties if (tie.later == story if is_head else tie.kind != "partial"))
    return min(possible, key=lambda tie: (tie.later != story, _distance(tie)), default=None)


def _distance(tie: Tie) -> tuple[int, float, int, int]:
    """Of two that are about as close, the earlier is the likelier source."""
    return KINDS.index(tie.kind), -round(tie.share, 1), tie.earlier, tie.later
