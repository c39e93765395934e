"""Claims jobs and runs them, for a Celery task or for a command that waits for them."""

import logging
import os
import socket
import time
from collections.abc import Container
from datetime import timedelta
from typing import Any

from sqlalchemy.exc import NoResultFound

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_store.base import now
from milaan_store.db import transaction
from milaan_store.errors import outage_for_members
from milaan_store.jobs import lanes, leases
from milaan_store.jobs.lanes import Head
from milaan_store.jobs.models import Job, job_kinds
from milaan_worker.attempt import Attempt, LostClaim, TryLater
from milaan_worker.logs import log_failure
from milaan_worker.registry import HANDLERS

log = logging.getLogger(__name__)

OUTAGE_PAUSE_SECONDS = 5
# Until a job is this old, a full disk or a lost database costs it no attempt.
OUTAGE_PATIENCE = timedelta(hours=24)
LONGEST_BACK_OFF_SECONDS = 3600

# What this process holds a lease on.
IN_HAND: set[Attempt[Any]] = set()


def worker_name() -> str:
    return settings.current().worker_name or f"{os.getpid()}@{socket.gethostname()}"


def process_name(process_id: int | None = None) -> str:
    """One of the worker's processes: by default this one."""
    return f"{worker_name()}/{process_id or os.getpid()}"


def take(
    kind: type[Job], job_id: int, barred: Container[int] = ()
) -> tuple[Head | None, list[Attempt[Any]]]:
    """The job, if it still waits, with those behind it that fit into its turn."""
    batch = HANDLERS[kind].batch
    with transaction() as session:
        head, jobs = leases.claim(session, kind, job_id, process_name(), batch, barred)
    return head, [Attempt(job) for job in jobs]


def run_next() -> bool:
    """Run the most urgent job that is due, in this process and with no broker."""
    with transaction() as session:
        heads = lanes.heads(session)
    for head in heads:
        if attempts := take(job_kinds()[head.kind], head.id)[1]:
            run(attempts)
            return True
    return False


def run_waiting() -> None:
    """Run every job that is due, or was deferred for a moment."""
    while True:
        if not run_next():
            with transaction() as session:
                if not leases.any_due_within(session, seconds=1):
                    return
            time.sleep(0.05)


def run(attempts: list[Attempt[Any]]) -> None:
    started = time.monotonic()
    label = f"{attempts[0].job.__tablename__} {', '.join(str(a.job.id) for a in attempts)}"
    IN_HAND.update(attempts)
    try:
        HANDLERS[type(attempts[0].job)].run(attempts)
        for attempt in attempts:
            if not attempt.is_over:
                with attempt.finish():
                    pass
    except Exception as error:
        if not (isinstance(error, LostClaim) or _was_deleted(attempts, error)):
            log_failure(label, error)
        for attempt in attempts:
            if not attempt.is_over:
                _settle(attempt, error, alone=len(attempts) == 1)
    else:
        log.info("%s: %.2f s", label, time.monotonic() - started)
    finally:
        IN_HAND.difference_update(attempts)


def _was_deleted(attempts: list[Attempt[Any]], error: Exception) -> bool:
    """A row that went with the job, such as its owner's, is no fault of ours."""
    if not isinstance(error, NoResultFound):
        return False
    with transaction() as session:
        return leases.first_stopped(session, [attempt.job for attempt in attempts]) is not None


def _settle(attempt: Attempt[Any], error: Exception, *, alone: bool) -> None:
    """If even this cannot be written, the lease runs out and the sweeper takes the job back."""
    if isinstance(error, LostClaim):
        attempt.defer(0)
    elif cause := outage_for_members(error):
        if now() - attempt.job.created_at < OUTAGE_PATIENCE:
            attempt.defer(OUTAGE_PAUSE_SECONDS, cause)
        else:
            attempt.try_later(cause, OUTAGE_PAUSE_SECONDS)
    elif isinstance(error, TryLater):
        attempt.try_later(error, min(4**attempt.job.attempts, LONGEST_BACK_OFF_SECONDS))
    elif isinstance(error, MilaanError) and alone:
        attempt.fail(error)
    elif isinstance(error, MemoryError) and alone:
        attempt.fail(MilaanError("The worker had too little memory for it.", "memory-limit"))
    else:
        message = "Milaan itself failed; the worker's log has details."
        attempt.try_later(MilaanError(message, "internal"), 0)


def renew_leases() -> None:
    try:
        with transaction() as session:
            leases.renew(session, worker_name(), [attempt.job for attempt in IN_HAND.copy()])
    except Exception as error:
        log_failure("renewing leases", error)
