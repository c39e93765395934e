"""Failures of the store that a user may see."""

import errno

from sqlalchemy.exc import DatabaseError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from milaan_engine.errors import MilaanError, Worded

# PostgreSQL's classes of error: connection, login, no such database, deadlock, resources,
# shutdown, input and output.
_UNAVAILABLE = ("08", "28", "3D", "40", "53", "57", "58")


def not_found(what: str) -> MilaanError:
    """Also for what exists but may not be read, so that its existence is not revealed."""
    return MilaanError(Worded("There is no {what}.", what=what), "not-found")


def outage_for_members(error: BaseException) -> MilaanError | None:
    """Without the driver's words, which may name the database's host."""
    cause = outage(error)
    is_database = cause and cause.code == "database"
    return MilaanError("The database is not answering.", "database") if is_database else cause


def outage(error: BaseException) -> MilaanError | None:
    """Names a failure of the disk or the database, which is no fault of the work in hand."""
    cause = getattr(error, "orig", error)
    state = getattr(cause, "sqlstate", None)
    # The further lines of a statement's error may quote a row.
    message = str(cause).partition("\n")[0] if state else " ".join(str(cause).split())
    if (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or state == "53100"
    ):
        return MilaanError("The disk is full.", "disk-full")
    if getattr(cause, "sqlite_errorname", None) == "SQLITE_ERROR":
        return None
    if state:
        unavailable = state.startswith(_UNAVAILABLE)
    else:
        unavailable = type(error) in (OperationalError, InterfaceError, DatabaseError, PoolTimeout)
    if unavailable:
        return MilaanError(f"The database cannot be used: {message}", "database")
    return None
