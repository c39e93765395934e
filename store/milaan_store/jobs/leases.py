"""Claiming jobs, keeping them, and taking them back from workers that died."""

import logging
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Select, and_, delete, func, or_, select, update
from sqlalchemy.orm import Session

from milaan_store import settings
from milaan_store.base import now
from milaan_store.db import upsert
from milaan_store.deleting import await_deletions
from milaan_store.jobs.models import Heartbeat, Job, Status, job_kinds
from milaan_store.jobs.operations import J, failed, note_failed

log = logging.getLogger(__name__)


def _lease() -> timedelta:
    return timedelta(seconds=settings.lease_seconds())


def is_waiting(kind: type[Job]) -> ColumnElement[bool]:
    return and_(kind.status == Status.QUEUED, or_(kind.due_at.is_(None), kind.due_at <= now()))


def _in_line(kind: type[J]) -> Select[J]:
    """A job that was deferred joins the back of its line, or it could starve what it waits for."""
    since = func.coalesce(kind.due_at, kind.created_at)
    return select(kind).where(is_waiting(kind)).order_by(kind.priority, since, kind.id)


def most_urgent(
    session: Session, kinds: Iterable[type[Job]], *, ahead_of: int | None = None
) -> Job | None:
    """With `ahead_of`, only jobs of a more urgent priority that never brought a worker down."""
    firsts: list[Job] = []
    for kind in kinds:
        query = _in_line(kind).limit(1)
        if ahead_of is not None:
            query = query.where(kind.priority < ahead_of, kind.attempts == 0)
        firsts += session.scalars(query)
    return min(firsts, key=lambda job: (job.priority, job.due_at or job.created_at), default=None)


def any_due_soon(session: Session, kinds: Iterable[type[Job]], seconds: float) -> bool:
    soon = now() + timedelta(seconds=seconds)
    return any(
        session.scalar(
            select(kind.id).where(kind.status == Status.QUEUED, kind.due_at <= soon).limit(1)
        )
        for kind in kinds
    )


def claim(session: Session, first: J, worker: str, batch: int) -> list[J]:
    """Takes `first` and up to `batch` like it, or as many as no other worker took meanwhile.

    A job that was tried before runs alone, so one bad document fails only itself.
    """
    kind = type(first)
    chosen = _in_line(kind).with_only_columns(kind.id).limit(batch)
    if first.attempts:
        chosen = chosen.where(kind.id == first.id)
    else:
        chosen = chosen.where(kind.priority == first.priority, kind.attempts == 0)
    ids = session.scalars(chosen.with_for_update(skip_locked=True)).all()
    claimed = session.scalars(
        update(kind)
        .where(kind.id.in_(ids), is_waiting(kind))
        .values(
            status=Status.RUNNING,
            claim=uuid4().hex,
            worker=worker,
            attempts=kind.attempts + 1,
            due_at=now() + _lease(),
        )
        .returning(kind),
        execution_options={"populate_existing": True, "synchronize_session": False},
    )
    return sorted(claimed, key=lambda job: job.id)


def write_if_held(session: Session, job: Job, **values: Any) -> bool:
    """Locks the row until the commit. False if the job has been taken back or deleted."""
    await_deletions(session)
    kind = type(job)
    held = update(kind).where(kind.id == job.id, kind.claim == job.claim)
    written = held.values({"due_at": now() + _lease(), **values}).returning(kind.id)
    return session.scalar(written) is not None


def renew(session: Session, worker: str, jobs: Collection[Job]) -> None:
    for kind, claim_id in {(type(job), job.claim) for job in jobs}:
        held = select(kind.id).where(kind.status == Status.RUNNING, kind.claim == claim_id)
        # A locked row is being written by its holder, which renews it too.
        free = held.with_for_update(skip_locked=True).correlate(None)
        session.execute(update(kind).where(kind.id.in_(free)).values(due_at=now() + _lease()))
    session.execute(
        upsert(session, Heartbeat)
        .values(worker=worker)
        .on_conflict_do_update(index_elements=["worker"], set_={"seen_at": now()})
    )


def take_back_expired(session: Session) -> None:
    for kind in job_kinds().values():
        _take_back(session, kind, kind.due_at < now(), "stopped answering")
    silent = Heartbeat.seen_at < now() - _lease()
    if session.scalar(select(Heartbeat.worker).where(silent).limit(1)):
        session.execute(delete(Heartbeat).where(silent))


def take_back_from(session: Session, worker: str, cause: str | None) -> None:
    """At once, from a worker known to be gone. No `cause` is a planned stop: no attempt is lost."""
    for kind in job_kinds().values():
        _take_back(session, kind, kind.worker == worker, cause)
    session.execute(delete(Heartbeat).where(Heartbeat.worker == worker))


def _take_back(
    session: Session, kind: type[Job], which: ColumnElement[bool], cause: str | None
) -> None:
    lost = and_(kind.status == Status.RUNNING, which)
    # Look first: in SQLite even an update of no rows waits for the write lock.
    ids = session.scalars(select(kind.id).where(lost).with_for_update(skip_locked=True)).all()
    if not ids:
        return
    lost = and_(lost, kind.id.in_(ids))
    if cause:
        message = (
            f"Gave up after {kind.max_attempts} attempts: the last worker {cause} "
            "while it was at this document."
        )
        spent = update(kind).where(lost, kind.attempts >= kind.max_attempts)
        dead = session.scalars(
            spent.values(failed(message, "worker-died")).returning(kind.id)
        ).all()
        note_failed(session, kind, dead)
        for id_ in dead:
            log.warning("%s %d: failed: worker-died", kind.__tablename__, id_)
    attempts = kind.attempts if cause else kind.attempts - 1
    again = update(kind).where(lost)
    session.execute(again.values(status=Status.QUEUED, claim=None, due_at=None, attempts=attempts))
