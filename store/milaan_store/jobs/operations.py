"""What the web app and the CLI do with jobs. Workers use `leases`."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, update
from sqlalchemy.orm import Session

from milaan_store import hooks
from milaan_store.base import now
from milaan_store.db import after_commit
from milaan_store.jobs.broker import wake_worker
from milaan_store.jobs.models import Job, Status

log = logging.getLogger(__name__)

J = TypeVar("J", bound=Job)

UNFINISHED = (Status.QUEUED, Status.RUNNING)


def enqueue(session: Session, job: J) -> J:
    """Store a new job, and wake a worker after the commit."""
    session.add(job)
    session.flush()
    after_commit(session, partial(log.info, "%s %d: accepted", job.__tablename__, job.id))
    after_commit(session, wake_worker)
    return job


def failed(message: str, code: str) -> dict[str, Any]:
    """The column values of a job that has failed. Whoever writes them calls `note_failed`."""
    return {
        "status": Status.FAILED,
        "claim": None,
        "error": message,
        "error_code": code,
        "finished_at": now(),
    }


def note_failed(session: Session, kind: type[Job], ids: Sequence[int]) -> None:
    if ids:
        hooks.run(hooks.AFTER_FAILURE, session, kind, ids)


def cancel(session: Session, job: Job) -> None:
    """A worker that is at it loses its claim, and stops at its next step."""
    cancel_all(session, type(job), type(job).id == job.id)
    session.refresh(job)


def cancel_all(session: Session, kind: type[Job], which: ColumnElement[bool]) -> None:
    unfinished = update(kind).where(which, kind.status.in_(UNFINISHED))
    cancelled = unfinished.values(failed("Cancelled.", "cancelled")).returning(kind.id)
    note_failed(session, kind, session.scalars(cancelled).all())


def retry(session: Session, job: Job) -> None:
    """Run a job again with fresh attempts, whatever its state. A running attempt is void."""
    retry_all(session, type(job), type(job).id == job.id)


def retry_all(session: Session, kind: type[Job], which: ColumnElement[bool]) -> None:
    cleared = dict.fromkeys(("claim", "due_at", "stage", "error", "error_code", "finished_at"))
    session.execute(update(kind).where(which).values(status=Status.QUEUED, attempts=0, **cleared))
    after_commit(session, wake_worker)
