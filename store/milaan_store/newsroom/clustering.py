"""Keeps each story's cluster in line with the stored pairs."""

from collections.abc import Collection as Some
from dataclasses import asdict
from typing import Any, cast

from sqlalchemy import and_, delete, or_, select
from sqlalchemy.orm import Session, aliased

from milaan_engine.stories.clusters import Place, Tie, arrange
from milaan_engine.stories.kinds import Kind, Relation
from milaan_store.db import chunks
from milaan_store.newsroom.models import Story, StoryPair


def partners_of(session: Session, story_id: int) -> set[int]:
    own = select(StoryPair.earlier_id, StoryPair.later_id).where(
        or_(StoryPair.earlier_id == story_id, StoryPair.later_id == story_id)
    )
    return {other for pair in session.execute(own) for other in pair} - {story_id}


def store_pair(session: Session, earlier: int, later: int, relation: Relation | None) -> None:
    """Replaces what was known of the two, in either order."""
    both = [earlier, later]
    session.execute(
        delete(StoryPair).where(StoryPair.earlier_id.in_(both), StoryPair.later_id.in_(both))
    )
    if relation:
        pair = StoryPair(earlier_id=earlier, later_id=later, relation=asdict(relation))
        pair.kind, pair.changes = relation.kind, list(relation.changes)
        pair.earlier_share, pair.later_share = relation.earlier.share, relation.later.share
        session.add(pair)


def orphans(session: Session, collection_id: int) -> list[int]:
    """Stories whose source, or whose cluster's earliest, has been deleted or replaced."""
    first = aliased(Story)
    is_first = and_(first.id == Story.cluster_id, first.stage == "placed")
    tied = select(Story.id).where(Story.collection_id == collection_id, Story.kind.is_not(None))
    lost = or_(Story.source_id.is_(None), first.id.is_(None))
    return list(session.scalars(tied.outerjoin(first, is_first).where(lost)))


def recluster(session: Session, story_ids: Some[int]) -> list[Story]:
    """Arranges these stories' clusters anew. Returns the stories that have become duplicates."""
    clusters = {story.cluster_id for story in _stories(session, Story.id, story_ids)}
    members = {story.id: story for story in _stories(session, Story.cluster_id, clusters)}
    pairs = {
        (pair.earlier_id, pair.later_id): pair
        for ids in chunks(members)
        for pair in session.scalars(select(StoryPair).where(StoryPair.later_id.in_(ids)))
    }
    # A story of another cluster stays where it is, and members may attach to it.
    outside = _stories(session, Story.id, {earlier for earlier, _ in pairs} - members.keys())
    ranked = sorted([*members.values(), *outside], key=lambda story: story.rank)
    ranks = {story.id: rank for rank, story in enumerate(ranked)}
    by_tie = {_tie(pair, ranks): pair for pair in pairs.values()}
    places = arrange(by_tie)

    duplicates = []
    for story in members.values():
        place = places.get(ranks[story.id], Place(ranks[story.id], None))
        first, was_duplicate = ranked[place.first], story.kind == "duplicate"
        story.cluster_id = first.id if first.id in members else first.cluster_id
        for name, value in _tied(story, ranked, place.tie, by_tie).items():
            setattr(story, name, value)
        if story.kind == "duplicate" and not was_duplicate:
            duplicates.append(story)
    session.flush()
    return duplicates


def _stories(session: Session, column: Any, values: Some[int]) -> list[Story]:
    fresh = select(Story).execution_options(populate_existing=True)
    return [s for some in chunks(values) for s in session.scalars(fresh.where(column.in_(some)))]


def _tie(pair: StoryPair, ranks: dict[int, int]) -> Tie:
    """A corrected time may have turned the pair round since it was stored."""
    one, other = ranks[pair.earlier_id], ranks[pair.later_id]
    share = pair.later_share if one < other else pair.earlier_share
    return Tie(min(one, other), max(one, other), cast(Kind, pair.kind), share)


def _tied(
    story: Story, ranked: list[Story], tie: Tie | None, pairs: dict[Tie, StoryPair]
) -> dict[str, Any]:
    if tie is None:
        return dict.fromkeys(("source_id", "kind", "share", "changes", "source_outlet"))
    pair, follows = pairs[tie], ranked[tie.later] is story
    source = ranked[tie.earlier if follows else tie.later]
    return {
        "source_id": source.id,
        "kind": pair.kind,
        "share": pair.later_share if pair.later_id == story.id else pair.earlier_share,
        "changes": pair.changes or None,
        "source_outlet": source.outlet if follows else None,
    }
