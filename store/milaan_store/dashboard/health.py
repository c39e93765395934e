"""Whether work is getting done."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_store import settings
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import may_read_check
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.models import Heartbeat, Status, job_kinds
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.users.models import User


@dataclass(frozen=True, slots=True)
class Queue:
    """The unfinished jobs of one table."""

    kind: str
    queued: int
    running: int


@dataclass(frozen=True, slots=True)
class Health:
    workers: int
    # The checks that the viewer may read.
    checks: Queue
    waiting_since: datetime | None
    # For an administrator only: counts of everybody's jobs, and the live workers.
    queues: list[Queue]
    heartbeats: list[Heartbeat]


def live_workers(session: Session) -> list[Heartbeat]:
    recent = Heartbeat.seen_at > now() - timedelta(seconds=settings.lease_seconds())
    return list(session.scalars(select(Heartbeat).where(recent).order_by(Heartbeat.worker)))


def unserved_lanes(workers: list[Heartbeat]) -> list[Lane]:
    """A supervisor names each worker after its lane."""
    return [lane for lane in Lane if not any(one.worker.startswith(lane) for one in workers)]


def health_of(session: Session, viewer: User) -> Health:
    heartbeats = live_workers(session)
    unfinished = select(Check.status, func.count(), func.min(Check.created_at)).where(
        Check.status.in_(UNFINISHED), may_read_check(viewer)
    )
    rows = session.execute(unfinished.group_by(Check.status))
    own = {status: (count, oldest) for status, count, oldest in rows}
    (queued, since), (running, _) = (own.get(status, (0, None)) for status in UNFINISHED)
    return Health(
        workers=len(heartbeats),
        checks=Queue(Check.__tablename__, queued, running),
        waiting_since=since,
        queues=_queues(session) if viewer.is_admin else [],
        heartbeats=heartbeats if viewer.is_admin else [],
    )


def _queues(session: Session) -> list[Queue]:
    queues = []
    for name, kind in sorted(job_kinds().items()):
        query = select(kind.status, func.count()).where(kind.status.in_(UNFINISHED))
        if counts := dict(session.execute(query.group_by(kind.status)).all()):
            queues.append(Queue(name, counts.get(Status.QUEUED, 0), counts.get(Status.RUNNING, 0)))
    return queues
