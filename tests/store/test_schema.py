import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from tests.servers import on_both_databases

from milaan_engine.errors import MilaanError
from milaan_store import schema
from milaan_store.base import all_tables

pytestmark = on_both_databases


def test_the_migrations_make_what_the_models_describe(database):
    with database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_a_database_from_a_newer_release_is_refused_untouched(database, home):
    with database.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    database.dispose()
    before = {path: path.read_bytes() for path in home.iterdir()}

    with pytest.raises(MilaanError, match="newer Milaan"):
        schema.migrate()
    with database.connect() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
    database.dispose()
    assert {path: path.read_bytes() for path in home.iterdir()} == before
