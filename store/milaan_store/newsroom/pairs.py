"""The stored pairs of related stories."""

from collections.abc import Collection as Some
from collections.abc import Mapping
from dataclasses import asdict

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from milaan_engine.stories.kinds import Relation
from milaan_store.db import chunks
from milaan_store.newsroom.models import StoryPair

# Ids, the earlier story's first.
Two = tuple[int, int]
# SQLite limits the depth of a condition.
_AT_ONCE = 100


def pairs_of(session: Session, story_ids: Some[int]) -> list[StoryPair]:
    sides = StoryPair.earlier_id, StoryPair.later_id
    return [
        pair
        for ids in chunks(story_ids)
        for pair in session.scalars(select(StoryPair).where(or_(*(s.in_(ids) for s in sides))))
    ]


def partners_of(session: Session, story_id: int) -> set[int]:
    return {
        pair.later_id if pair.earlier_id == story_id else pair.earlier_id
        for pair in pairs_of(session, [story_id])
    }


def pairs_between(session: Session, twos: Some[Two]) -> list[StoryPair]:
    """In whichever order they were stored."""
    either_way = {two for one, other in twos for two in ((one, other), (other, one))}
    found: list[StoryPair] = []
    for some in chunks(either_way, _AT_ONCE):
        wanted = (and_(StoryPair.earlier_id == a, StoryPair.later_id == b) for a, b in some)
        found += session.scalars(select(StoryPair).where(or_(*wanted)))
    return found


def store_pairs(
    session: Session, relations: Mapping[Two, Relation | None]
) -> tuple[list[StoryPair], bool]:
    """Replaces what was known of each two.

    Returns the pairs that are new, and whether an older one has gone or changed.
    """
    made = {two: _pair(two, relation) for two, relation in relations.items() if relation}
    is_revised = False
    for old in pairs_between(session, relations):
        two = old.earlier_id, old.later_id
        if two in made and _summary(made[two]) == _summary(old):
            old.relation = made.pop(two).relation
        else:
            session.delete(old)
            is_revised = True
    session.flush()
    session.add_all(made.values())
    session.flush()
    return list(made.values()), is_revised


def _pair(two: Two, relation: Relation) -> StoryPair:
    pair = StoryPair(earlier_id=two[0], later_id=two[1], relation=asdict(relation))
    pair.kind, pair.changes = relation.kind, list(relation.changes)
    pair.credited = relation.credited
    pair.earlier_share, pair.later_share = relation.earlier.share, relation.later.share
    return pair


def _summary(pair: StoryPair) -> tuple[object, ...]:
    return pair.kind, pair.changes, pair.credited, pair.earlier_share, pair.later_share
