"""Copies every table from one database to another of the same schema, of either kind."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, func, insert, select, text
from sqlalchemy.exc import SAWarning

from milaan_store import db
from milaan_store.base import all_tables

# One row may hold a megabyte of an upload, or a whole book.
ROWS_AT_ONCE = 100

# Told how many rows are done, and out of how many.
Progress = Callable[[int, int], None]


@contextmanager
def sqlite_file(path: Path) -> Iterator[Engine]:
    engine = db.engine_for(URL.create("sqlite", database=str(path)).render_as_string())
    try:
        yield engine
    finally:
        engine.dispose()


def tables() -> list[Table]:
    """Parents first, as far as cycles allow."""
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        return all_tables().sorted_tables


def replace_rows(source: Connection, target: Connection, progress: Progress) -> None:
    """In the target's one transaction, so that others see all of it or none."""
    total = sum(source.scalars(select(func.count()).select_from(table)).one() for table in tables())
    done = 0
    with _emptied(target):
        for table in tables():
            query = select(table).execution_options(yield_per=ROWS_AT_ONCE)
            for rows in source.execute(query).mappings().partitions():
                # RETURNING makes one statement of many rows.
                statement = insert(table).returning(*table.primary_key)
                target.execute(statement, [dict(row) for row in rows]).all()
                done += len(rows)
                progress(done, total)
    # Matches and the audit log name rows that are gone, so no id may be given out again.
    for name, last in _last_ids(source).items():
        _skip_ids(target, name, last)


@contextmanager
def _emptied(connection: Connection) -> Iterator[None]:
    """Foreign keys are checked at the end, as a row may refer to one that comes later."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
        for table in reversed(tables()):
            connection.execute(table.delete())
        yield
        return
    names = ", ".join(map(connection.dialect.identifier_preparer.format_table, tables()))
    connection.exec_driver_sql(f"TRUNCATE {names}")
    keys = connection.execute(
        text(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) "
            "FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text = ANY(:names)"
        ),
        {"names": names.split(", ")},
    ).all()
    for table_name, name, _ in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table_name} DROP CONSTRAINT {name}")
    yield
    for table_name, name, definition in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table_name} ADD CONSTRAINT {name} {definition}")
    connection.exec_driver_sql(f"ANALYZE {names}")


def _last_ids(connection: Connection) -> dict[str, int]:
    """The highest id that each table ever gave out."""
    last = {}
    for table in tables():
        if table.autoincrement_column is not None:
            highest = connection.scalar(select(func.max(table.autoincrement_column)))
            last[table.name] = max(highest or 0, _counter(connection, table))
    return last


def _sequence(table: Table) -> object:
    return func.pg_get_serial_sequence(table.name, getattr(table.autoincrement_column, "name", ""))


def _counter(connection: Connection, table: Table) -> int:
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.scalar(query, {"name": table.name}) or 0
    return connection.scalar(select(func.pg_sequence_last_value(_sequence(table)))) or 0


def _skip_ids(connection: Connection, name: str, last: int) -> None:
    table = all_tables().tables[name]
    if last <= _counter(connection, table):
        return
    if connection.dialect.name == "sqlite":
        values = {"name": name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        connection.execute(select(func.setval(_sequence(table), last)))
