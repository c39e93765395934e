"""Restoring a backup into either kind of database: all of it, or nothing."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store import db, schema, settings
from milaan_store.audit.models import Action
from milaan_store.audit.recording import Actor, act_as, record
from milaan_store.backup.access import reviving_no_access
from milaan_store.backup.copying import Progress, replace_rows, sqlite_file
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Heartbeat, Status, job_kinds
from milaan_store.jobs.operations import retry_all
from milaan_store.users.models import User


def restore_backup(
    backup: IO[bytes],
    *,
    replace: bool = False,
    keep_access: bool = False,
    progress: Progress = lambda done, total: None,
) -> None:
    with _opened(backup) as source:
        schema.migrate()
        with db.transaction() as session:
            if not replace and _is_in_use(session):
                raise MilaanError(
                    f"{db.engine().url} holds accounts, collections or checks. "
                    "To erase them and restore the backup, give --replace.",
                    "conflict",
                )
            newest = session.scalar(select(func.max(Collection.revision))) or 0
            with nullcontext() if keep_access else reviving_no_access(session):
                replace_rows(source, session.connection(), progress)
            # A running worker must not take a restored counter for one that it has seen.
            session.execute(update(Collection).values(revision=Collection.revision + newest + 1))
            session.execute(delete(Heartbeat))
            for kind in job_kinds().values():
                retry_all(session, kind, kind.status == Status.RUNNING)
            act_as(session, Actor("cli"))
            record(
                session,
                Action.RESTORE,
                "installation",
                [None],
                "access kept" if keep_access else None,
            )
            db.scrub_after_commit(session)


def _is_in_use(session: Session) -> bool:
    """A server that was only started has made an administrator with no password."""
    signs = (
        select(Collection.id),
        select(Check.id),
        select(User.id).where(User.password_hash != ""),
    )
    return any(session.scalar(query.limit(1)) for query in signs)


@contextmanager
def _opened(backup: IO[bytes]) -> Iterator[Connection]:
    """A copy, as one from an earlier release is migrated first."""
    with TemporaryDirectory(prefix="restoring-", dir=settings.home()) as scratch:
        path = Path(scratch) / "backup.db"
        with path.open("wb") as copy:
            shutil.copyfileobj(backup, copy)
        with sqlite_file(path) as engine:
            try:
                with engine.connect() as connection:
                    is_sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
                    is_sound = is_sound and schema.revision_of(connection) is not None
            except DatabaseError:
                is_sound = False
            if not is_sound:
                raise MilaanError(
                    "This is no Milaan backup, or a damaged one. Nothing was changed.", "damaged"
                )
            schema.migrate(engine)
            with engine.connect() as connection:
                yield connection
