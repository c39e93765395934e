"""Which queue a job waits in, and whose turn it is there.

A member's waiting jobs in one lane are her line. Only the first of each line has a message, and
the worker that takes it sends the next. So the broker's own order gives the members turns.
"""

from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    bindparam,
    case,
    func,
    literal,
    or_,
    select,
    union_all,
)
from sqlalchemy.orm import Session

from milaan_store.base import UtcTime, now
from milaan_store.jobs.models import Job, Priority, Status, job_kinds


class Lane(StrEnum):
    INTERACTIVE = "interactive"
    BULK = "bulk"
    # Its jobs wait for other machines, or deal work out. They load no model.
    NETWORK = "network"


# Any other kind of job goes by its priority.
ROUTES = {
    "hand_ins": Lane.BULK,
    "assignments": Lane.BULK,
    "intakes": Lane.BULK,
    "imports": Lane.NETWORK,
    "harvests": Lane.NETWORK,
    "web_searches": Lane.NETWORK,
    "feed_polls": Lane.NETWORK,
    "mailings": Lane.NETWORK,
    "password_mails": Lane.NETWORK,
    "announcements": Lane.NETWORK,
    "lti_activities": Lane.NETWORK,
}
# More than this from one upload or message is a batch, and keeps out of the interactive lane.
MAX_INTERACTIVE = 8


class Head(NamedTuple):
    """The first job of a line."""

    kind: str
    id: int
    priority: int
    lane: str
    member: int | None


def priority_of_batch(priority: int, count: int) -> Priority:
    return Priority(max(priority, Priority.LONG) if count > MAX_INTERACTIVE else priority)


def lane_of(kind: type[Job]) -> ColumnElement[str]:
    lane = ROUTES.get(kind.__tablename__)
    if lane == Lane.NETWORK:
        return literal(lane.value)
    # Someone may be waiting for one of a kind that is otherwise bulk.
    is_urgent = kind.priority < (Priority.NORMAL if lane else Priority.LONG)
    return case((is_urgent, Lane.INTERACTIVE.value), else_=Lane.BULK.value)


@cache
def member_of(table: Any) -> ColumnElement[int]:
    """A row's owner, or else the owner of the row that it cannot be without."""
    if "owner_id" in table.columns:
        return table.c.owner_id
    key = next(key for column in table.c if not column.nullable for key in column.foreign_keys)
    parent = key.column.table
    owner = select(member_of(parent)).where(key.column == key.parent)
    return owner.correlate_except(parent).scalar_subquery()


def is_waiting(kind: type[Job]) -> ColumnElement[bool]:
    present = bindparam(None, type_=UtcTime, callable_=now)
    return and_(kind.status == Status.QUEUED, or_(kind.due_at.is_(None), kind.due_at <= present))


def waiting_since(kind: type[Job]) -> ColumnElement[Any]:
    """A job that was deferred joins the back of its line, or it could starve what it waits for."""
    return func.coalesce(kind.due_at, kind.created_at)


def heads(session: Session) -> list[Head]:
    """The most urgent first."""
    return list(map(Head._make, session.execute(_heads())))


def do_others_wait(session: Session, job: Job) -> bool:
    """Whether another member has a job waiting in this one's lane."""
    kind = type(job)
    own = select(lane_of(kind), member_of(kind.__table__)).where(kind.id == job.id)
    return any(
        head.lane == lane and head.member != member
        for lane, member in session.execute(own).all()
        for head in heads(session)
    )


@cache
def _heads() -> Select[Any]:
    jobs = union_all(
        *(
            select(
                literal(name).label("kind"),
                kind.id,
                kind.priority,
                lane_of(kind).label("lane"),
                member_of(kind.__table__).label("member"),
                waiting_since(kind).label("since"),
            ).where(is_waiting(kind))
            for name, kind in job_kinds().items()
        )
    ).subquery()
    place = func.row_number().over(
        partition_by=(jobs.c.lane, jobs.c.member),
        order_by=(jobs.c.priority, jobs.c.since, jobs.c.id),
    )
    lines = select(jobs, place.label("place")).subquery()
    firsts = select(*(lines.c[name] for name in Head._fields)).where(lines.c.place == 1)
    return firsts.order_by(lines.c.priority, lines.c.since, lines.c.id)
