"""Lists of a newsroom's stories and clusters, and the evidence for one story's place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from sqlalchemy import ColumnElement, Select, exists, func, or_, select, true
from sqlalchemy.orm import Session, aliased, selectinload

from milaan_engine.stories.kinds import QuotedFact, Relation
from milaan_engine.stories.times import IST
from milaan_store.base import LARGEST_ID
from milaan_store.checks.models import Check
from milaan_store.corpus.documents import texts_by_key
from milaan_store.corpus.models import Collection
from milaan_store.imports.models import Import
from milaan_store.jobs.models import Job, Status
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.newsroom.models import IN_TIME, Feed, FeedPoll, Intake, Story, StoryPair

# Besides an agency's tag, the `agency` filter takes these.
ANY_AGENCY, NO_AGENCY = "any", "none"
# Besides a kind of reuse, the `kind` filter takes this: a story that reuses no other.
ORIGINAL = "original"

_WITH_NEIGHBOURS = [
    selectinload(Story.document),
    selectinload(Story.check),
    selectinload(Story.source).selectinload(Story.document),
]


@dataclass(frozen=True)
class Cluster:
    id: int
    size: int
    # The earliest first. There may be fewer than `size`.
    stories: list[Story] = field(default_factory=list)


@dataclass(frozen=True)
class Filter:
    kind: str | None = None
    agency: str | None = None
    outlet: str | None = None
    source_outlet: str | None = None
    changed: bool = False
    # Days in India, both included.
    since: date | None = None
    until: date | None = None
    # In the headline or the author's name.
    q: str | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found = []
        if self.kind:
            found.append(Story.kind.is_(None) if self.kind == ORIGINAL else Story.kind == self.kind)
        if self.agency:
            untagged = Story.agency_tags == ",,"
            tagged = Story.agency_tags.icontains(f",{self.agency},", autoescape=True)
            found.append({ANY_AGENCY: ~untagged, NO_AGENCY: untagged}.get(self.agency, tagged))
        if self.outlet:
            found.append(Story.outlet == self.outlet)
        if self.source_outlet:
            found.append(Story.source_outlet == self.source_outlet)
        if self.changed:
            found.append(Story.changes.is_not(None))
        if self.since:
            found.append(Story.published_at >= _start_of(self.since))
        if self.until:
            found.append(Story.published_at < _start_of(self.until) + timedelta(days=1))
        if self.q:
            columns = Story.headline, Story.author
            found.append(or_(*(column.icontains(self.q, autoescape=True) for column in columns)))
        return found


def _start_of(day: date) -> datetime:
    return datetime.combine(min(max(day, date(1700, 1, 1)), date(3000, 1, 1)), time(), IST)


def stories_of(newsroom: Collection, chosen: Filter) -> Select[Story]:
    """The latest first."""
    query = select(Story).where(Story.collection_id == newsroom.id, *chosen.conditions())
    return query.options(*_WITH_NEIGHBOURS).order_by(*(column.desc() for column in IN_TIME))


def cluster_ids(newsroom: Collection, chosen: Filter) -> Select[int]:
    """Clusters of two or more in which a story passes the filter, the latest such story first."""
    other = aliased(Story)
    leads = exists().where(other.cluster_id == Story.id, other.id != Story.id)
    return (
        select(Story.cluster_id)
        .where(Story.collection_id == newsroom.id, *chosen.conditions())
        .where(or_(Story.cluster_id != Story.id, leads))
        .group_by(Story.cluster_id)
        .order_by(func.max(Story.published_at).desc(), Story.cluster_id.desc())
    )


def members_of(cluster_id: int) -> Select[Story]:
    """The earliest first."""
    query = select(Story).where(Story.cluster_id == cluster_id)
    return query.options(*_WITH_NEIGHBOURS).order_by(*IN_TIME)


def clusters(session: Session, ids: Sequence[int], most: int | None = None) -> list[Cluster]:
    """With `most`, only so many stories of each are read."""
    own = select(
        Story.id,
        func.row_number().over(partition_by=Story.cluster_id, order_by=IN_TIME).label("place"),
        func.count().over(partition_by=Story.cluster_id).label("size"),
    )
    ranked = own.where(Story.cluster_id.in_(ids)).subquery()
    query = select(Story, ranked.c.size).join(ranked, ranked.c.id == Story.id)
    if most is not None:
        query = query.where(ranked.c.place <= most)
    found: dict[int, Cluster] = {}
    for story, size in session.execute(query.options(*_WITH_NEIGHBOURS).order_by(*IN_TIME)):
        found.setdefault(story.cluster_id, Cluster(story.cluster_id, size)).stories.append(story)
    return [found[cluster_id] for cluster_id in ids if cluster_id in found]


def outlets_of(session: Session, newsroom: Collection) -> list[str]:
    named = select(Story.outlet).where(Story.collection_id == newsroom.id, Story.outlet != "")
    return list(session.scalars(named.distinct().order_by(Story.outlet)))


def kind_counts(session: Session, newsroom: Collection) -> dict[str, int]:
    query = select(Story.kind, func.count()).filter_by(collection_id=newsroom.id)
    return {kind or ORIGINAL: count for kind, count in session.execute(query.group_by(Story.kind))}


def is_busy(session: Session, newsroom: Collection) -> bool:
    """Whether stories are on their way in, or wait for their check or their place."""

    def unfinished(kind: type[Job], *through: type[Feed]) -> Select[int]:
        query = select(kind.id).where(kind.status.in_(UNFINISHED))
        for table in through:
            query = query.join(table)
        return query.filter_by(collection_id=newsroom.id)

    # One statement, since each of these jobs hands on to the next as it ends.
    stages = [unfinished(FeedPoll, Feed), *map(unfinished, (Import, Intake, Check))]
    return bool(session.scalar(select(true()).where(or_(*(stage.exists() for stage in stages)))))


def failed_stories(newsroom: Collection) -> Select[Story]:
    failed = select(Story).join(Check, Check.id == Story.check_id)
    return failed.where(Story.collection_id == newsroom.id, Check.status == Status.FAILED)


def is_earliest(session: Session, story: Story) -> bool:
    """Whether the times that were given put it before every other story of its cluster."""
    others = select(Story.id).where(Story.cluster_id == story.id, Story.id != story.id)
    unsure = ~Story.is_draft & (
        Story.not_before.is_(None) | (Story.not_before <= story.published_at)
    )
    return bool(session.scalar(select(others.exists() & ~others.where(unsure).exists())))


def relation_between(session: Session, source_id: int, story_id: int) -> Relation | None:
    """With the source as `earlier`."""
    both = [story_id, source_id]
    stored = select(StoryPair.later_id, StoryPair.relation)
    pair = session.execute(
        stored.where(StoryPair.earlier_id.in_(both), StoryPair.later_id.in_(both))
    ).first()
    if pair is None:
        return None
    relation = Relation.from_dict(pair.relation)
    return relation if pair.later_id == story_id else relation.turned()


def beside(
    session: Session, story: Story, source_id: int | None = None
) -> tuple[Story | None, Relation | None]:
    """The story with this id if the two are related, or else its closest source; and how."""
    for id_ in (source_id, story.source_id):
        if id_ and 0 < id_ <= LARGEST_ID and (relation := relation_between(session, id_, story.id)):
            return session.get(Story, id_), relation
    return None, None


def changed_facts_of(
    session: Session, story: Story, source: Story | None = None
) -> list[QuotedFact]:
    """Against its closest source, unless another is named."""
    source = source or (story.source if story.changes else None)
    relation = relation_between(session, source.id, story.id) if source else None
    if source is None or relation is None:
        return []
    texts = texts_by_key(session, [source.key, story.key])
    if len(texts) < 2:
        return []
    return [fact.quote(texts[source.key], texts[story.key]) for fact in relation.changed]
