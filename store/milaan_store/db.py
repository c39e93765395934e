"""Connections and transactions. Both databases read what is committed at each statement."""

import json
import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Engine, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store import hooks, settings
from milaan_store.base import Base, all_tables, storable

T = TypeVar("T")
log = logging.getLogger(__name__)
# It prints a traceback for each connection to a database that has restarted.
logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)

BUSY_MILLISECONDS = 60_000


def engine() -> Engine:
    return engine_for(settings.database_url())


@cache
def engine_for(address: str) -> Engine:
    all_tables()
    # Parameters hold people's texts, which must not reach a log through an error message.
    create = partial(
        create_engine, hide_parameters=True, json_serializer=_json, pool_size=10, max_overflow=30
    )
    if not address.startswith("sqlite"):
        from milaan_store import postgresql as server

        options = server.options_of(address)
        connect = partial(server.connect, options)
        return create(server.shown_url(options), creator=connect, pool_pre_ping=True)
    require_recent_sqlite()
    try:
        # A writer takes the lock at its first write and waits for it, so writers cannot deadlock.
        made = create(address, connect_args={"isolation_level": "IMMEDIATE"})
    except (ArgumentError, ValueError) as error:
        raise MilaanError("MILAAN_DATABASE_URL is not a database address", "setting") from error
    event.listen(made, "connect", _prepare_sqlite)
    return made


def require_recent_sqlite() -> None:
    """Earlier ones lack RETURNING."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise MilaanError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Milaan's own database and its "
            "backups need 3.35. Install Milaan with a Python that brings a newer one, such as "
            "uv's or conda's.",
            "setting",
        )


def _json(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str))


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.execute(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def new_session() -> Session:
    return Session(engine(), expire_on_commit=False)


@contextmanager
def transaction() -> Iterator[Session]:
    """A session that commits at the end of the block, or rolls back on an exception."""
    with new_session() as session:
        yield session
        session.commit()


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Run `action` once, if and when the present transaction commits."""
    actions = session.info.setdefault("after_commit", {})
    actions[action] = None


@event.listens_for(Session, "after_commit")
def _run_actions(session: Session) -> None:
    if not session.in_nested_transaction():
        for action in session.info.pop("after_commit", ()):
            action()


@event.listens_for(Session, "after_transaction_end")
def _forget_actions(session: Session, ended: Any) -> None:
    if ended.parent is None:
        session.info.pop("after_commit", None)


def scrub_after_commit(session: Session) -> None:
    """Call after deleting text, so that no copy of it stays, even in SQLite's write-ahead log."""
    hooks.run(hooks.AFTER_ERASING, session)
    after_commit(session, empty_log)


def empty_log(wait_milliseconds: int = 2000) -> None:
    """A long reader can defeat this; the sweeper tries again."""
    if engine().dialect.name != "sqlite":
        return
    with engine().connect() as connection:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {wait_milliseconds}")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
        except DBAPIError as error:
            log.warning("The write-ahead log was not emptied: %s", error.orig)
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")


def upsert(session: Session, model: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(model) if is_sqlite else postgresql.insert(model)


def chunks(items: Iterable[T], size: int = 1000) -> Iterator[list[T]]:
    """Databases limit the parameters of one statement."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
