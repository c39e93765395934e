"""Works off what waits in the database, the most urgent first."""

import logging
import os
import socket
import time
import traceback
from datetime import timedelta
from functools import partial
from typing import Any

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_store.base import now
from milaan_store.db import transaction
from milaan_store.errors import outage
from milaan_store.jobs import leases, schedules
from milaan_store.jobs.broker import wake_worker
from milaan_store.jobs.models import Job, Priority
from milaan_worker.attempt import Attempt, LostClaim, TryLater
from milaan_worker.registry import HANDLERS, PERIODIC, PERIODS

log = logging.getLogger(__name__)

OUTAGE_PAUSE_SECONDS = 5
# Until a job is this old, a full disk or a lost database costs it no attempt.
OUTAGE_PATIENCE = timedelta(hours=24)
LONGEST_BACK_OFF_SECONDS = 3600

# What this process holds a lease on.
IN_HAND: set[Attempt[Any]] = set()


def worker_name() -> str:
    return settings.current().worker_name or f"{socket.gethostname()}:{os.getpid()}"


def work() -> None:
    """What a message sets off."""
    run_periodic()
    share = True
    while attempts := _await_next():
        if share and has_waiting_jobs():
            # Each worker that wakes to find more than it can take wakes the next.
            wake_worker()
            share = False
        _run(attempts)
        run_periodic()


def run_waiting() -> None:
    """Run every job that is due, in this process and with no broker."""
    while attempts := _await_next():
        _run(attempts)


def run_next() -> bool:
    """Run the most urgent job that is due, if there is one."""
    if attempts := _claim_next():
        _run(attempts)
    return bool(attempts)


def renew_leases() -> None:
    try:
        with transaction() as session:
            leases.renew(session, worker_name(), [attempt.job for attempt in IN_HAND.copy()])
    except Exception as error:
        log_failure("renewing leases", error)


def has_waiting_jobs() -> bool:
    with transaction() as session:
        return leases.most_urgent(session, HANDLERS) is not None


def run_periodic() -> None:
    with transaction() as session:
        names = schedules.due(session, PERIODS)
    for name in names:
        with transaction() as session:
            if not schedules.claim_turn(session, name, PERIODS[name]):
                continue
        try:
            PERIODIC[name]()
        except Exception as error:
            log_failure(name, error)


def _await_next() -> list[Attempt[Any]]:
    """Stays for a job that was deferred for a moment: no message will come for it."""
    while not (attempts := _claim_next()):
        with transaction() as session:
            if not leases.any_due_soon(session, HANDLERS, 1):
                break
        time.sleep(0.1)
    return attempts


def _claim_next(ahead_of: int | None = None) -> list[Attempt[Any]]:
    while True:
        with transaction() as session:
            first = leases.most_urgent(session, HANDLERS, ahead_of=ahead_of)
            if first is None:
                return []
            jobs = leases.claim(session, first, worker_name(), HANDLERS[type(first)].batch)
        if jobs:
            return [Attempt(job, partial(_give_way, job.priority)) for job in jobs]
        time.sleep(0.02)


def _give_way(priority: int) -> None:
    while priority > Priority.INTERACTIVE and (attempts := _claim_next(ahead_of=priority)):
        _run(attempts)


def _run(attempts: list[Attempt[Any]]) -> None:
    started = time.monotonic()
    label = _label([attempt.job for attempt in attempts])
    IN_HAND.update(attempts)
    try:
        HANDLERS[type(attempts[0].job)].run(attempts)
        for attempt in attempts:
            if not attempt.is_over:
                with attempt.finish():
                    pass
    except Exception as error:
        if not isinstance(error, LostClaim):
            log_failure(label, error)
        for attempt in attempts:
            if not attempt.is_over:
                _settle(attempt, error, alone=len(attempts) == 1)
    else:
        log.info("%s: %.2f s", label, time.monotonic() - started)
    finally:
        IN_HAND.difference_update(attempts)


def _settle(attempt: Attempt[Any], error: Exception, *, alone: bool) -> None:
    """If even this cannot be written, the lease runs out and the sweeper takes the job back."""
    if isinstance(error, LostClaim):
        attempt.defer(0)
    elif cause := outage(error):
        if now() - attempt.job.created_at < OUTAGE_PATIENCE:
            attempt.defer(OUTAGE_PAUSE_SECONDS, cause)
        else:
            attempt.try_later(cause, OUTAGE_PAUSE_SECONDS)
    elif isinstance(error, TryLater):
        attempt.try_later(error, min(4**attempt.job.attempts, LONGEST_BACK_OFF_SECONDS))
    elif isinstance(error, MilaanError) and alone:
        attempt.fail(error)
    else:
        message = f"Milaan itself failed ({type(error).__name__}); the worker's log has details."
        attempt.try_later(MilaanError(message, "internal"), 0)


def _label(jobs: list[Job]) -> str:
    return f"{jobs[0].__tablename__} {', '.join(str(job.id) for job in jobs)}"


def log_failure(label: str, error: Exception) -> None:
    """Leaves out the error's own message, which may quote a document."""
    if cause := outage(error):
        log.warning("%s: %s", label, cause)
    elif isinstance(error, MilaanError):
        log.info("%s: %s", label, error.code)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s: %s\n%s", label, type(error).__name__, frames)
