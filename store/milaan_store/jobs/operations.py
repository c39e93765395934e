"""What the web app and the CLI do with jobs. Workers use `leases`."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from milaan_store import hooks
from milaan_store.base import now
from milaan_store.db import after_commit, new_session
from milaan_store.jobs import broker, lanes
from milaan_store.jobs.models import Job, Status

log = logging.getLogger(__name__)

J = TypeVar("J", bound=Job)

UNFINISHED = (Status.QUEUED, Status.RUNNING)


def enqueue(session: Session, job: J) -> J:
    """Store a new job, and send its message after the commit."""
    session.add(job)
    session.flush()
    after_commit(session, partial(log.info, "%s %d: accepted", job.__tablename__, job.id))
    send_after_commit(session, type(job), [job.id])
    return job


class _Sending(set[tuple[str, int]]):
    """The jobs that one transaction queued. Those that are not first in line wait their turn."""

    def send(self) -> None:
        try:
            with new_session() as session:
                heads = lanes.heads(session)
        except SQLAlchemyError:
            # They are stored, and the sweeper sends them.
            return
        broker.send(head for head in heads if (head.kind, head.id) in self)
        self.clear()


def send_after_commit(session: Session, kind: type[Job], ids: Iterable[int]) -> None:
    sending = session.info.setdefault("sending", _Sending())
    sending.update((kind.__tablename__, id_) for id_ in ids)
    after_commit(session, sending.send)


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
    again = update(kind).where(which).values(status=Status.QUEUED, attempts=0, **cleared)
    send_after_commit(session, kind, session.scalars(again.returning(kind.id)).all())
