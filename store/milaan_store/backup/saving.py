"""Making a backup of the database as it stands at one instant, while others go on writing."""

from pathlib import Path

from milaan_engine.errors import MilaanError
from milaan_store import db, schema
from milaan_store.backup.copying import Progress, replace_rows, sqlite_file


def require_installation() -> None:
    """A backup job with the wrong settings must fail, not save an empty database."""
    with db.engine().connect() as connection:
        if schema.revision_of(connection) is None:
            raise MilaanError(
                f"There is nothing to back up in {db.engine().url}: "
                "check MILAAN_HOME and MILAAN_DATABASE_URL.",
                "setting",
            )


def save_backup(path: Path, progress: Progress = lambda done, total: None) -> None:
    """`path` must not exist, and the database must have been migrated."""
    with db.engine().connect() as source:
        if source.dialect.name == "sqlite":
            source.exec_driver_sql("VACUUM INTO ?", (str(path),))
            return
        source.execution_options(isolation_level="REPEATABLE READ")
        with sqlite_file(path) as engine:
            schema.migrate(engine)
            with engine.begin() as target:
                replace_rows(source, target, progress)
            with engine.connect() as target:
                # One file with no log beside it, which opens even on read-only media.
                target.exec_driver_sql("PRAGMA journal_mode = DELETE")
