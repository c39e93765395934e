"""Ours and theirs: which of a newsroom's stories others lifted, and which lean on others'."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, get_args

from sqlalchemy import ColumnElement, Select, case, false, func, or_, select
from sqlalchemy.orm import Session, aliased, selectinload

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.stories.agencies import AGENCIES
from milaan_store.corpus.models import Collection
from milaan_store.jobs.operations import enqueue
from milaan_store.newsroom.describing import undescribed
from milaan_store.newsroom.models import Desk, Intake, Story, StoryPair

Question = Literal["lifted", "leaning"]
QUESTIONS: tuple[Question, ...] = get_args(Question)
# On what terms a story reuses another. All but the first are set apart.
UNCREDITED, UNORDERED, CREDITED, AGENCY = TERMS = "uncredited", "unordered", "credited", "agency"
MAX_OUTLETS = 100
MAX_OUTLET_LENGTH = 300

_source, _story, _head = (aliased(Story, name=name) for name in ("source", "story", "head"))


class Taking(NamedTuple):
    """A story that reuses an earlier one, where one of the two is ours."""

    source: Story
    story: Story
    kind: str
    # Of the story's words.
    share: float
    changes: list[str]
    terms: str

    @property
    def delay(self) -> timedelta | None:
        return delay_between(self.source, self.story)


def delay_between(source: Story, story: Story) -> timedelta | None:
    """Only between two times that were given."""
    first, second = source.published, story.published
    return second - first if isinstance(first, datetime) and isinstance(second, datetime) else None


def desk_of(session: Session, collection_id: int) -> Desk:
    return session.get(Desk, collection_id) or Desk(
        collection_id=collection_id, outlets=[], agencies=[]
    )


def set_desk(
    session: Session,
    newsroom: Collection,
    outlets: Iterable[str] | None = None,
    agencies: Iterable[str] | None = None,
) -> Desk:
    """What is None stays."""
    desk = desk_of(session, newsroom.id)
    if outlets is not None:
        names = list(dict.fromkeys(filter(None, (" ".join(name.split()) for name in outlets))))
        if len(names) > MAX_OUTLETS or any(len(name) > MAX_OUTLET_LENGTH for name in names):
            limits = {"count": MAX_OUTLETS, "length": MAX_OUTLET_LENGTH}
            message = Worded("Name at most {count} outlets, of {length} characters each.", **limits)
            raise MilaanError(message, "invalid")
        desk.outlets = names
    if agencies is not None:
        if not (chosen := set(agencies)) <= AGENCIES.keys():
            raise MilaanError(
                Worded("An agency is one of: {tags}.", tags=", ".join(AGENCIES)), "invalid"
            )
        desk.agencies = sorted(chosen)
    session.add(desk)
    # The stories of an older release know nothing of credits until they are placed again.
    if undescribed(session, newsroom.id):
        enqueue(session, Intake(collection_id=newsroom.id))
    return desk


def takings(
    desk: Desk, question: Question, terms: str | None = None, story_ids: Any = None
) -> Select[*tuple[Any, ...]]:
    """Rows for `Taking`, the latest first. A story stands once for each family that it reuses."""
    found = _pairs(desk, question, story_ids).subquery()
    query = (
        select(_source, _story, found.c.kind, found.c.later_share, found.c.changes, found.c.terms)
        .select_from(found)
        .join(_source, _source.id == found.c.earlier_id)
        .join(_story, _story.id == found.c.later_id)
        .where(found.c.place == 1)
        .options(*(selectinload(one.document) for one in (_source, _story)))
        .order_by(_story.published_at.desc(), _story.id.desc(), _source.id)
    )
    return query.where(found.c.terms == terms) if terms else query


def count_by_terms(session: Session, desk: Desk, question: Question) -> dict[str, int]:
    found = _pairs(desk, question, None).subquery()
    query = select(found.c.terms, func.count()).where(found.c.place == 1).group_by(found.c.terms)
    return dict.fromkeys(TERMS, 0) | dict(session.execute(query).all())


def _pairs(desk: Desk, question: Question, story_ids: Any) -> Select[*tuple[Any, ...]]:
    """A text is whose its family's earliest story is: a copy of a copy is not the copier's."""

    def is_ours(story: Any) -> ColumnElement[bool]:
        return func.lower(story.outlet).in_([func.lower(name) for name in desk.outlets])

    def is_ours_or_unsigned(story: Any) -> ColumnElement[bool]:
        return is_ours(story) | (story.is_draft & (story.outlet == ""))

    def is_subscribed(story: Any) -> ColumnElement[bool]:
        return or_(false(), *(story.agency_tags.contains(f",{tag},") for tag in desk.agencies))

    is_agency_copy = is_subscribed(_source) | is_subscribed(_head)
    is_later = _source.published_at < _story.not_before
    if question == "lifted":
        # Another outlet's version makes the text theirs only if it came first for certain.
        may_be_first = _source.not_before.is_(None) | (_source.not_before <= _head.published_at)
        sides = is_ours(_source) & ~is_ours_or_unsigned(_story)
        sides &= is_ours_or_unsigned(_head) | may_be_first
        is_later &= is_ours_or_unsigned(_head)
    else:
        sides = ~is_ours_or_unsigned(_source) & ~is_ours_or_unsigned(_head)
        sides &= is_ours_or_unsigned(_story)
        is_agency_copy |= is_subscribed(_story) & (StoryPair.kind == "duplicate")
        # A draft comes after all that was there when it arrived.
        is_later |= _story.is_draft
    family = StoryPair.later_id, _head.id
    is_credited = func.max(case((StoryPair.credited, 1), else_=0)).over(partition_by=family) == 1
    terms = case(
        (is_agency_copy, AGENCY), (is_credited, CREDITED), (is_later, UNCREDITED), else_=UNORDERED
    )
    order = StoryPair.kind == "partial", _source.published_at, _source.tiebreak, _source.id
    query = (
        select(StoryPair.earlier_id, StoryPair.later_id, StoryPair.kind, StoryPair.later_share)
        .add_columns(StoryPair.changes, terms.label("terms"))
        .add_columns(func.row_number().over(partition_by=family, order_by=order).label("place"))
        .join(_source, _source.id == StoryPair.earlier_id)
        .join(_story, _story.id == StoryPair.later_id)
        .join(_head, _head.id == _source.family_id)
        .where(_story.collection_id == desk.collection_id, sides)
    )
    return query if story_ids is None else query.where(StoryPair.later_id.in_(story_ids))
