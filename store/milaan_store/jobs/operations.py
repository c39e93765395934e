"""What the web app and the CLI do with jobs. Workers use `leases`."""

from functools import partial
from typing import TypeVar

from sqlalchemy import update
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.db import after_commit
from milaan_store.jobs import broker
from milaan_store.jobs.models import Job, Status

J = TypeVar("J", bound=Job)

UNFINISHED = (Status.QUEUED, Status.RUNNING)


def enqueue(session: Session, job: J) -> J:
    """Store a new job, and tell the workers after the commit."""
    session.add(job)
    session.flush()
    announce(session, job)
    return job


def announce(session: Session, job: Job) -> None:
    after_commit(session, partial(broker.send, broker.RUN_JOB, job.__tablename__, job.id))


def cancel(session: Session, job: Job) -> None:
    """A worker that is at it loses its claim, and stops at its next step."""
    kind = type(job)
    session.execute(
        update(kind)
        .where(kind.id == job.id, kind.status.in_(UNFINISHED))
        .values(
            status=Status.FAILED,
            claim=None,
            error="cancelled",
            error_code="cancelled",
            finished_at=now(),
        )
    )
    session.refresh(job)


def retry(session: Session, job: Job) -> None:
    """Run a job again with fresh attempts, whatever its state. A running attempt is void."""
    kind = type(job)
    session.execute(
        update(kind)
        .where(kind.id == job.id)
        .values(
            status=Status.QUEUED,
            claim=None,
            attempts=0,
            due_at=now(),
            stage=None,
            error=None,
            error_code=None,
            finished_at=None,
        )
    )
    announce(session, job)
