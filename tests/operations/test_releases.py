"""The databases that `keep_release` made for each release must open for ever."""

import json
import lzma
from importlib.metadata import version

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from tests.operations.commands import run
from tests.operations.keep_release import RELEASES
from tests.web.fixtures import PASSWORD
from tests.web.work import finished

from milaan_store import db
from milaan_store.base import all_tables
from milaan_web.app import create_app

KEPT = {path.stem for path in RELEASES.glob("*.json")} | {version("milaan")}


@pytest.mark.parametrize("release", sorted(KEPT))
@pytest.mark.parametrize("way", ["in place", "restored into postgresql"])
def test_a_kept_database_opens_with_its_work(release, way, home, request, monkeypatch):
    kept = lzma.decompress((RELEASES / f"{release}.db.xz").read_bytes())
    expected = json.loads((RELEASES / f"{release}.json").read_text("utf-8"))
    if way == "in place":
        (home / "milaan.db").write_bytes(kept)
    else:
        monkeypatch.setenv("MILAAN_DATABASE_URL", request.getfixturevalue("postgresql_url"))
        assert run("restore", "-", input=kept).exit_code == 0
    assert run("migrate").exit_code == 0
    with db.engine().connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), all_tables())
    assert differences == [], "a change of the models needs a migration"

    app = create_app()
    app.config["WTF_CSRF_METHODS"] = []
    client = app.test_client()
    client.post("/sign-in", data={"name": "admin", "password": PASSWORD})
    report = client.get(f"/api/v1/checks/{expected['check']}").json["report"]
    assert report["text"] == expected["text"]
    for now, then in zip(report["matches"], expected["matches"], strict=True):
        assert then.items() <= now.items()
    resumed = finished(client, f"/api/v1/checks/{expected['waiting']}")["report"]
    assert {"monsoon", "baoli"} <= {match["source"] for match in resumed["matches"]}
    db.engine().dispose()
