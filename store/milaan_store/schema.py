"""Bringing a database up to this release's schema."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

from milaan_engine.errors import MilaanError
from milaan_store import db, settings

if TYPE_CHECKING:
    from alembic.config import Config

_PACKAGED = Path(__file__).parent / "migrations"
MIGRATIONS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "migrations"
_ADVISORY_LOCK = 0x6D696C61616E


@cache
def revisions() -> list[str]:
    """Oldest first. Files are named NUMBER_topic.py, so an ordinary start need not load Alembic."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. Refuses one that a newer release has migrated."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is not None and found not in revisions():
        raise MilaanError(
            f"the database was made by a newer Milaan (schema {found}; this one knows up to "
            f"{revisions()[-1]}) and was left untouched: upgrade Milaan",
            "newer-database",
        )
    return found


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(engine: Engine | None = None) -> None:
    """All or nothing, and safe when many processes start together."""
    engine = engine or db.engine()
    with engine.connect() as connection:
        if revision_of(connection) == revisions()[-1]:
            return
    from alembic import command

    with FileLock(settings.home() / "migrate.lock"), engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver opens no transaction for CREATE TABLE by itself.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
        command.upgrade(alembic_config(connection), "head")
