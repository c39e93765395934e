"""Claiming jobs, keeping them, and taking them back from workers that died."""

import logging
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import accumulate
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, CompoundSelect, and_, delete, or_, select, union, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store import settings
from milaan_store.base import now
from milaan_store.db import upsert
from milaan_store.deleting import await_deletions
from milaan_store.jobs.lanes import Head, Lane, is_waiting, lane_of, member_of, waiting_since
from milaan_store.jobs.models import Heartbeat, Job, Status, job_kinds
from milaan_store.jobs.operations import J, failed, note_failed, send_after_commit

log = logging.getLogger(__name__)

# By job id.
Claims = dict[int, Any]


def _lease() -> timedelta:
    return timedelta(seconds=settings.lease_seconds())


@dataclass(frozen=True, slots=True)
class Batch:
    """How many jobs of a kind are done in one turn."""

    count: int
    # One job's size. A job without one runs alone.
    size: ColumnElement[int]
    sizes: dict[Lane, int]


def any_due_within(session: Session, seconds: float) -> bool:
    soon = now() + timedelta(seconds=seconds)
    return any(
        session.scalar(
            select(kind.id).where(kind.status == Status.QUEUED, kind.due_at <= soon).limit(1)
        )
        for kind in job_kinds().values()
    )


def claim(
    session: Session,
    kind: type[J],
    job_id: int,
    worker: str,
    batch: Batch | None = None,
    barred: Container[int] = (),
) -> tuple[Head | None, list[J]]:
    """Takes a job that waits, and those of its batch that no other worker took meanwhile.

    A job that was tried before runs alone, so one bad document fails only itself.
    The jobs of the `barred` members are left waiting.
    """
    about = select(kind.attempts, kind.priority, lane_of(kind), member_of(kind.__table__))
    found = session.execute(about.where(kind.id == job_id, is_waiting(kind))).first()
    if found is None or found[-1] in barred:
        return None, []
    attempts, priority, lane, member = found
    head = Head(kind.__tablename__, job_id, priority, lane, member)
    ids = _batch_of(session, kind, head, batch) if batch and not attempts else [job_id]
    free = select(kind.id).where(kind.id.in_(ids)).with_for_update(skip_locked=True)
    claimed = session.scalars(
        update(kind)
        .where(kind.id.in_(free.correlate(None)), is_waiting(kind))
        .values(
            status=Status.RUNNING,
            claim=uuid4().hex,
            worker=worker,
            attempts=kind.attempts + 1,
            due_at=now() + _lease(),
        )
        .returning(kind),
        execution_options={"populate_existing": True, "synchronize_session": False},
    ).all()
    return head if claimed else None, sorted(claimed, key=lambda job: job.id)


def _batch_of(session: Session, kind: type[Job], head: Head, batch: Batch) -> list[int]:
    alike = select(kind.id).where(
        is_waiting(kind),
        member_of(kind.__table__) == head.member,
        kind.priority == head.priority,
        kind.attempts == 0,
    )
    order = (kind.id != head.id, waiting_since(kind), kind.id)
    ids = session.scalars(alike.order_by(*order).limit(batch.count)).all()
    sizes = dict(session.execute(select(kind.id, batch.size).where(kind.id.in_(ids))).all())
    most = batch.sizes[Lane(head.lane)]
    totals = accumulate(sizes.get(id_) or most for id_ in ids)
    return [head.id, *(id_ for id_, total in zip(ids, totals, strict=True) if total <= most)]


def holders(session: Session, worker: str) -> dict[str, int]:
    """For whom each of a worker's processes is working."""
    running = session.execute(_running_for())
    return {process: member for process, member in running if process.startswith(f"{worker}/")}


@cache
def _running_for() -> CompoundSelect[Any, Any]:
    return union(
        *(
            select(kind.worker, member_of(kind.__table__)).where(kind.status == Status.RUNNING)
            for kind in job_kinds().values()
        )
    )


def first_stopped(session: Session, jobs: Sequence[J]) -> J | None:
    """Of jobs of one kind, one that has been cancelled or deleted."""
    kind = type(jobs[0])
    wanted = select(kind.id).where(kind.status != Status.FAILED)
    ids = set(session.scalars(wanted.where(kind.id.in_([job.id for job in jobs]))))
    return next((job for job in jobs if job.id not in ids), None)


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
        _take_back(session, kind, _running(session, kind, kind.due_at < now()), died=True)
    silent = Heartbeat.seen_at < now() - _lease()
    if session.scalar(select(Heartbeat.worker).where(silent).limit(1)):
        session.execute(delete(Heartbeat).where(silent))


def take_back_from(session: Session, worker: str, *, died: bool) -> None:
    """At once, from a worker or one of its processes. A planned stop costs no attempt."""
    for kind in job_kinds().values():
        _take_back(session, kind, _running(session, kind, _is_with(kind, worker)), died=died)
    session.execute(delete(Heartbeat).where(Heartbeat.worker == worker))


def give_up(session: Session, worker: str, cause: MilaanError) -> None:
    """For a process that passed a limit. If it held several jobs, each is tried alone."""
    for kind in job_kinds().values():
        held = _running(session, kind, _is_with(kind, worker))
        if len(held) == 1:
            _fail(session, kind, kind.id.in_(held), cause)
        else:
            _take_back(session, kind, held, died=True)


def _is_with(kind: type[Job], worker: str) -> ColumnElement[bool]:
    return or_(kind.worker == worker, kind.worker.startswith(f"{worker}/", autoescape=True))


def _running(session: Session, kind: type[Job], which: ColumnElement[bool]) -> Claims:
    """Look first: in SQLite even an update of no rows waits for the write lock."""
    running = select(kind.id, kind.claim).where(kind.status == Status.RUNNING, which)
    return dict(session.execute(running.with_for_update(skip_locked=True)).all())


def _fail(session: Session, kind: type[Job], which: ColumnElement[bool], why: MilaanError) -> None:
    spent = update(kind).where(which, kind.status == Status.RUNNING)
    ids = session.scalars(spent.values(failed(why.message, why.code)).returning(kind.id)).all()
    note_failed(session, kind, ids)
    for id_ in ids:
        log.warning("%s %d: failed: %s", kind.__tablename__, id_, why.code)


def _take_back(session: Session, kind: type[Job], held: Claims, *, died: bool) -> None:
    if not held:
        return
    lost = and_(kind.id.in_(held), kind.claim.in_(set(held.values())))
    if died:
        message = Worded(
            "Gave up after {count} attempts: each time the worker crashed or was "
            "killed at this document, perhaps for lack of memory.",
            count=kind.max_attempts,
        )
        is_spent = and_(lost, kind.attempts >= kind.max_attempts)
        _fail(session, kind, is_spent, MilaanError(message, "worker-died"))
    attempts = kind.attempts if died else kind.attempts - 1
    again = update(kind).where(lost)
    session.execute(again.values(status=Status.QUEUED, claim=None, due_at=None, attempts=attempts))
    send_after_commit(session, kind, held)
