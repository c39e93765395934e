"""The databases that `keep_release` made for each release must open for ever."""

import json
import lzma
from importlib.metadata import version

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from tests.operations.commands import run
from tests.operations.keep_release import RELEASES, answers, signed_in
from tests.web.work import finished

from milaan_store import db
from milaan_store.base import all_tables
from milaan_web.app import create_app

KEPT = {path.name.removesuffix(".db.xz") for path in RELEASES.glob("*.db.xz")} | {version("milaan")}
# A story's report has no UGC level.
CHANGED_ON_PURPOSE = {" /checks/4 report ugc", " /checks/5 report ugc"}


def differences_from(then, now, path=""):
    """A later release may add a field, but change and drop none."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences_from(value, now.get(key, "missing"), f"{path} {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from differences_from(*pair, f"{path} {place}")
    elif then != now and path not in CHANGED_ON_PURPOSE:
        yield f"{path}: {then!r} became {now!r}"


@pytest.mark.parametrize("release", sorted(KEPT))
@pytest.mark.parametrize("way", ["in place", "restored into postgresql"])
def test_a_kept_database_opens_with_its_work(release, way, home, request, monkeypatch):
    kept = lzma.decompress((RELEASES / f"{release}.db.xz").read_bytes())
    expected = json.loads(lzma.decompress((RELEASES / f"{release}.json.xz").read_bytes()))
    if way == "in place":
        (home / "milaan.db").write_bytes(kept)
    else:
        monkeypatch.setenv("MILAAN_DATABASE_URL", request.getfixturevalue("postgresql_url"))
        assert run("restore", "--keep-access", "-", input=kept).exit_code == 0
    assert run("migrate").exit_code == 0
    with db.engine().connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), all_tables())
    assert differences == [], "a change of the models needs a migration"

    for name, shown in expected["answers"].items():
        assert not "\n".join(differences_from(shown, answers(name)))
    page = create_app().test_client().get(expected["link"])
    assert page.status_code == 200 and "पानी की कहानी" in page.text

    api, uploads = signed_in("admin"), expected["uploads"]
    for check in (expected["waiting"], uploads["check"]):
        report = finished(api, f"/api/v1/checks/{check}")["report"]
        assert {"monsoon", "baoli"} <= {match["source"] for match in report["matches"]}
    assert finished(api, f"/api/v1/imports/{uploads['import']}")["added"] == 1
    rows = api.get(f"/api/v1/assignments/{uploads['assignment']}/submissions").json["items"]
    assert len(rows) > 1 and all(row["similarity"] is not None for row in rows)
    db.engine().dispose()
