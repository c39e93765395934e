"""Every test has a data folder of its own; most also want `session` and `admin`."""

import os
import shutil

import pytest
from hypothesis import settings as hypothesis_settings

from milaan_store import db, schema
from milaan_store.users.models import User
from milaan_store.users.operations import administrator

# As the command sets them. Idle threads that spin would starve the other test processes.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["tests.servers", "tests.web.fixtures"]

hypothesis_settings.register_profile("milaan", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("milaan")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skipped test is a failed one: whatever it needs must be installed there."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def _away_from_real_data(tmp_path_factory):
    """Fixtures of a wider scope than `home` must not reach the developer's installation either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MILAAN_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("MILAAN_DATABASE_URL", raising=False)
        patch.delenv("MILAAN_BROKER_URL", raising=False)
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("MILAAN_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "milaan.db"
    engine = db.engine_for(f"sqlite:///{path}")
    schema.migrate(engine)
    engine.dispose()
    return path


@pytest.fixture
def database(request, home, monkeypatch):
    """An empty, migrated SQLite database, or one of each kind under `on_both_databases`."""
    if getattr(request, "param", "sqlite") == "postgresql":
        monkeypatch.setenv("MILAAN_DATABASE_URL", request.getfixturevalue("postgresql_url"))
    else:
        shutil.copy(request.getfixturevalue("migrated_sqlite"), home / "milaan.db")
    engine = db.engine()
    yield engine
    engine.dispose()


@pytest.fixture
def session(database):
    with db.new_session() as session:
        yield session


@pytest.fixture
def admin(session):
    user = administrator(session)
    session.commit()
    return user


@pytest.fixture
def member(session, admin):
    user = User(name="member")
    session.add(user)
    session.commit()
    return user
