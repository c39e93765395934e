"""Deleting what workers are busy with, on PostgreSQL. SQLite's writers take turns anyway.

A worker locks its job and then what the job belongs to. A deletion cascades the other way.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

P = ParamSpec("P")
T = TypeVar("T")

_JOBS_LOCK = 0x6A6F6273
_DEADLOCK = "40P01"
RETRIES = 4


def _locks_rows(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"


def await_deletions(session: Session) -> None:
    """A worker's first step in a transaction that writes for a job."""
    if _locks_rows(session):
        session.execute(select(func.pg_advisory_xact_lock_shared(_JOBS_LOCK)))


def pause_jobs(session: Session) -> None:
    """Waits for the workers' present transactions, and holds their next ones until the commit."""
    if _locks_rows(session):
        session.execute(select(func.pg_advisory_xact_lock(_JOBS_LOCK)))


def deletion(
    delete: Callable[Concatenate[Session, P], T],
) -> Callable[Concatenate[Session, P], T]:
    """If it loses a deadlock, it gives up its locks and starts again with the jobs paused."""

    @wraps(delete)
    def persisting(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> T:
        # Only the outermost deletion can give up all the locks.
        if _locks_rows(session) and not session.in_nested_transaction():
            for retry in range(RETRIES):
                try:
                    with session.begin_nested():
                        if retry:
                            pause_jobs(session)
                        return delete(session, *args, **kwargs)
                except DBAPIError as error:
                    if getattr(error.orig, "sqlstate", None) != _DEADLOCK:
                        raise
        return delete(session, *args, **kwargs)

    return persisting
