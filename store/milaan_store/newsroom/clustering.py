"""Keeps each story's cluster in line with the stored pairs."""

from collections import defaultdict
from collections.abc import Collection as Some
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from sqlalchemy import and_, or_, select, update
from sqlalchemy.orm import Session, aliased

from milaan_engine.stories.clusters import Place, Tie, arrange, closest_tie
from milaan_engine.stories.kinds import Kind, Relation
from milaan_store.db import chunks
from milaan_store.newsroom.models import Stage, Story, StoryPair
from milaan_store.newsroom.pairs import Two, pairs_between, pairs_of, partners_of, store_pairs


def orphans(session: Session, collection_id: int) -> list[int]:
    """Stories that a deletion or a replacement may have cut off from their cluster's earliest."""
    first, source, beyond = aliased(Story), aliased(Story), aliased(Story)
    is_first = and_(first.id == Story.cluster_id, first.stage == Stage.PLACED)
    tied = select(Story.id).where(Story.collection_id == collection_id, Story.kind.is_not(None))
    lost = or_(Story.source_id.is_(None), first.id.is_(None))
    # Those whose ties lead to nothing earlier hang on a pair that none of them names.
    hanging = (
        tied.where(Story.source_outlet.is_(None))
        .join(source, source.id == Story.source_id)
        .where(source.published_at >= Story.published_at)
        .join(beyond, beyond.id == source.source_id)
        .where(beyond.published_at >= Story.published_at)
    )
    return list(session.scalars(tied.outerjoin(first, is_first).where(lost).union(hanging)))


def relate_story(
    session: Session, story_id: int, relations: Mapping[Two, Relation | None]
) -> list[Story]:
    """Stores how a story relates to others. Returns the stories that have become duplicates."""
    new, is_revised = store_pairs(session, relations)
    duplicates = None if is_revised else _join(session, story_id, new)
    if duplicates is None:
        compared = {id_ for two in relations for id_ in two}
        return recluster(session, {story_id, *compared, *partners_of(session, story_id)})
    return duplicates


def recluster(session: Session, story_ids: Some[int]) -> list[Story]:
    """Arranges these stories' clusters anew. Returns the stories that have become duplicates."""
    clusters = {story.cluster_id for story in _stories(session, Story.id, story_ids)}
    members = {story.id: story for story in _stories(session, Story.cluster_id, clusters)}
    pairs = [
        pair
        for ids in chunks(members)
        for pair in session.scalars(select(StoryPair).where(StoryPair.later_id.in_(ids)))
    ]
    # A story of another cluster stays where it is, and members may attach to it.
    outside = _stories(session, Story.id, {pair.earlier_id for pair in pairs} - members.keys())
    graph = _Graph([*members.values(), *outside], pairs)
    places = arrange(graph.pairs)
    for story in members.values():
        rank = graph.ranks[story.id]
        place = places.get(rank, Place(rank, None, rank))
        first = graph.ranked[place.first]
        story.cluster_id = first.id if first.id in members else first.cluster_id
        story.family_id = graph.ranked[place.head].id
        graph.tie(story, place.tie)
    session.flush()
    return graph.new_duplicates


def _join(session: Session, story_id: int, new: Sequence[StoryPair]) -> list[Story] | None:
    """As `recluster`, for a story that has gained these pairs and lost none.

    It reads the story's partners and their families' heads, however large their clusters are.
    Gives None, and changes nothing, if one of those clusters is out of date.
    """
    partners = _stories(session, Story.id, {story_id, *_ids_in(new)})
    heads = _stories(session, Story.id, {story.family_id or 0 for story in partners})
    near = {story.id: story for story in (*partners, *heads)}
    if not all(_is_arranged(story, near) for story in near.values()):
        return None
    versions = {story_id, *_ids_in(pair for pair in new if pair.kind != "partial")}
    merging = {near[id_].family_id for id_ in versions}
    head, *former_heads = sorted((h for h in heads if h.id in merging), key=lambda h: h.rank)

    # Of a story's older pairs only the closest can matter, unless it ceases to be a head.
    closest = pairs_between(session, [(s.id, s.source_id) for s in near.values() if s.source_id])
    pairs = {*new, *closest, *pairs_of(session, [former.id for former in former_heads])}
    others = _stories(session, Story.id, _ids_in(pairs) - near.keys())
    if any(other.family_id is None for other in others):
        return None
    graph = _Graph([*near.values(), *others], pairs)
    for story in near.values():
        is_head = story.family_id == story.id and story not in former_heads
        rank = graph.ranks[story.id]
        graph.tie(story, closest_tie(rank, graph.ties_of[rank], is_head=is_head))
    session.flush()

    # The earliest first, since a family follows an earlier one.
    for story in sorted(heads, key=lambda story: story.rank):
        leader = head.id if story in former_heads else story.source_id
        cluster_id = (
            session.scalar(select(Story.cluster_id).filter_by(id=leader)) if leader else None
        )
        if cluster_id not in (None, story.cluster_id):
            _move(session, story.id, cluster_id)
    if former_heads:
        absorbed = Story.family_id.in_([former.id for former in former_heads])
        session.execute(update(Story).where(absorbed).values(family_id=head.id))
    return graph.new_duplicates


def _is_arranged(story: Story, known: dict[int, Story]) -> bool:
    """Not if its details have changed, or its source or its family's head is gone."""
    head = known.get(story.family_id or 0)
    return bool(head and head.family_id == head.id and (story.source_id or not story.kind))


def _move(session: Session, head_id: int, cluster_id: int) -> None:
    """A family takes along the families that reuse parts of its stories."""
    moving = [head_id]
    while moving:
        family = Story.family_id == moving.pop()
        session.execute(update(Story).where(family).values(cluster_id=cluster_id))
        followers = select(Story.id).where(Story.source_id.in_(select(Story.id).where(family)))
        moving += session.scalars(
            followers.where(Story.kind == "partial", Story.cluster_id != cluster_id)
        )


def _ids_in(pairs: Iterable[StoryPair]) -> set[int]:
    return {id_ for pair in pairs for id_ in (pair.earlier_id, pair.later_id)}


def _stories(session: Session, column: Any, values: Some[int]) -> list[Story]:
    fresh = select(Story).execution_options(populate_existing=True)
    return [s for some in chunks(values) for s in session.scalars(fresh.where(column.in_(some)))]


class _Graph:
    """Stories and their pairs, as the engine's ranks and ties."""

    def __init__(self, stories: list[Story], pairs: Iterable[StoryPair]) -> None:
        self.ranked = sorted(stories, key=lambda story: story.rank)
        self.ranks = {story.id: rank for rank, story in enumerate(self.ranked)}
        self.pairs = {self._as_tie(pair): pair for pair in pairs}
        self.ties_of: dict[int, list[Tie]] = defaultdict(list)
        for tie in self.pairs:
            self.ties_of[tie.earlier].append(tie)
            self.ties_of[tie.later].append(tie)
        self.new_duplicates: list[Story] = []

    def _as_tie(self, pair: StoryPair) -> Tie:
        """A corrected time may have turned the pair round since it was stored."""
        one, other = self.ranks[pair.earlier_id], self.ranks[pair.later_id]
        share = pair.later_share if one < other else pair.earlier_share
        return Tie(min(one, other), max(one, other), cast(Kind, pair.kind), share)

    def tie(self, story: Story, tie: Tie | None) -> None:
        """Writes on the story what keeps it in its cluster."""
        if tie is None:
            story.source_id = story.kind = story.share = story.changes = story.source_outlet = None
            return
        pair, follows = self.pairs[tie], self.ranked[tie.later] is story
        if pair.kind == "duplicate" and story.kind != "duplicate":
            self.new_duplicates.append(story)
        source = self.ranked[tie.earlier if follows else tie.later]
        story.source_id, story.kind, story.changes = source.id, pair.kind, pair.changes or None
        story.share = pair.later_share if pair.later_id == story.id else pair.earlier_share
        story.source_outlet = source.outlet if story.is_after(source) else None
