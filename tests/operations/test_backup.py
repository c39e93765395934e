import io
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import func, select
from tests.operations.commands import run
from tests.servers import on_both_databases, wait_until
from tests.web.fixtures import PASSWORD
from tests.web.test_accounts import sign_in
from tests.web.work import SOURCE, checked, finished, new_collection
from tests.web.world import build_world

from milaan_store import db
from milaan_store.accounts.passwords import set_password
from milaan_store.backup.restoring import restore_backup
from milaan_store.base import all_tables
from milaan_store.checks.models import Check
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.corpus.models import Content, Document
from milaan_store.jobs import leases
from milaan_store.users.models import User
from milaan_worker.runner import run_waiting


def everything():
    """Less the audit log and the change counters, which a restore moves on."""
    with db.transaction() as session:
        return {
            name: session.execute(
                select(*(c for c in table.c if c.name != "revision")).order_by(*table.primary_key)
            ).all()
            for name, table in all_tables().tables.items()
            if name not in ("audit_events", "heartbeats")
        }


def test_an_installation_moves_to_postgresql_and_back(api, postgresql_url, tmp_path, monkeypatch):
    world = build_world(api)
    address = f"/api/v1/checks/{world['check_id']}"
    deleted = checked(api, SOURCE)["id"]
    api.delete(f"/api/v1/checks/{deleted}")
    before, report = everything(), api.get(address).json
    assert sum(map(bool, before.values())) > 15

    for number, url in enumerate([postgresql_url, f"sqlite:///{tmp_path}/again.db"]):
        assert run("backup", tmp_path / f"{number}.db").exit_code == 0
        monkeypatch.setenv("MILAAN_DATABASE_URL", url)
        assert "Restored" in run("restore", tmp_path / f"{number}.db", "--keep-access").stderr
        assert everything() == before
        assert api.get(address).json == report
        new = checked(api, SOURCE)
        assert new["id"] > deleted and new["report"]["similarity"] > 0.9
        deleted = new["id"]
        api.delete(f"/api/v1/checks/{deleted}")
        before = everything()
        # The foreign keys are in force again.
        with db.new_session() as session:
            session.execute(Document.__table__.delete())
            assert session.scalar(select(func.count(Content.key))) == 0


@on_both_databases
def test_a_backup_under_writes_is_of_one_instant(database, admin, tmp_path):
    stop, written = threading.Event(), []

    def write():
        while not stop.is_set():
            with db.transaction() as session:
                documents = [NewDocument(f"{len(written)}-{n}", "एक वाक्य।") for n in range(3)]
                add_documents(session, ensure_collection(session, admin), documents)
            written.append(1)
            stop.wait(0.005)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        wait_until(lambda: written)
        assert run("backup", tmp_path / "b.db").exit_code == 0
    finally:
        stop.set()
        writer.join()
    with closing(sqlite3.connect(tmp_path / "b.db")) as saved:
        counts = "(SELECT count(*) FROM documents), (SELECT count(*) FROM contents), 3 * revision"
        (sizes,) = saved.execute(f"SELECT {counts} FROM collections")
    assert len(set(sizes)) == 1 and 0 < sizes[0] <= 3 * len(written)
    assert (tmp_path / "b.db").stat().st_mode & 0o777 == 0o600
    assert {path.name for path in tmp_path.iterdir()} == {"home", "b.db"}


@on_both_databases
def test_restoring_over_a_running_installation(database, api, session):
    collection, (document,) = new_collection(api, documents={"pond": SOURCE})
    in_hand = api.post("/api/v1/checks", json={"text": SOURCE}).json["id"]
    leases.claim(session, Check, in_hand, "a worker that is gone")
    session.commit()
    backup = run("backup", "-").stdout_bytes
    api.delete(f"/api/v1/documents/{document}")
    _, (later,) = new_collection(api, "later", {"train": "The train leaves at nine tonight."})
    assert checked(api, SOURCE)["report"]["similarity"] == 0

    refused = run("restore", "-", input=backup)
    assert refused.exit_code == 1 and "--replace" in refused.stderr
    assert api.get(f"/api/v1/documents/{later}").status_code == 200

    assert run("restore", "-", "--replace", input=backup).exit_code == 0
    assert [each["id"] for each in api.get("/api/v1/collections").json["items"]] == [collection]
    assert finished(api, f"/api/v1/checks/{in_hand}")["report"]["matches"][0]["source"] == "pond"
    assert new_collection(api, "new", {"a": SOURCE})[1][0] > later


@on_both_databases
def test_a_restore_that_fails_changes_nothing(database, api, tmp_path):
    new_collection(api, documents={"pond": SOURCE})
    backup = run("backup", "-").stdout_bytes
    new_collection(api, "later", {"train": "The train leaves at nine."})
    run_waiting()
    before = everything()

    for broken in (b"", b"not a database" * 100, backup[: len(backup) // 2]):
        result = run("restore", "-", "--replace", input=broken)
        assert (result.exit_code, "Nothing was changed" in result.stderr) == (1, True)

    newer = tmp_path / "newer.db"
    newer.write_bytes(backup)
    with closing(sqlite3.connect(newer)) as saved, saved:
        saved.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer Milaan" in run("restore", newer, "--replace").stderr

    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore_backup(io.BytesIO(backup), replace=True, progress=interrupt)
    assert everything() == before


def test_backup_refuses_an_empty_installation_and_a_taken_name(home, tmp_path):
    assert "MILAAN_HOME" in run("backup", tmp_path).stderr
    run("token")
    (tmp_path / "thesis.db").write_text("mine")
    assert run("backup", tmp_path / "thesis.db").exit_code == 1
    assert (tmp_path / "thesis.db").read_text() == "mine"
    assert "No such file" in run("backup", f"{tmp_path}/nowhere/").stderr
    assert run("backup", tmp_path).exit_code == 0
    assert len(list(tmp_path.glob("milaan-*.db"))) == 1


@on_both_databases
def test_a_restore_lets_nobody_back_in(
    database, api, client_for, session, admin, member, tmp_path, monkeypatch
):
    set_password(session, admin, PASSWORD)
    session.commit()
    new_collection(api, documents={"pond": SOURCE})
    shares = f"/api/v1/checks/{checked(api, SOURCE)['id']}/shares"
    kept, revoked = (api.post(shares, json={}).json for _ in range(2))
    token = api.post("/api/v1/tokens", json={"name": "leaked"}).json
    invited = api.post("/api/v1/members", json={"name": "asha"}).json
    backup = run("backup", "-").stdout_bytes

    api.delete(f"{shares}/{revoked['id']}")
    api.delete(f"/api/v1/tokens/{token['id']}")
    api.patch(f"/api/v1/members/{invited['member']['id']}", json={"is_active": False})
    run("users", "erase", "member", "--yes")
    set_password(session, admin, "a whole new phrase", keep_tokens=True)
    visitor = client_for()
    assert run("restore", "-", "--replace", input=backup).exit_code == 0

    links = kept["url"], revoked["url"], invited["link"]
    assert [visitor.get(link).status_code for link in links] == [200, 404, 410]
    assert [row["name"] for row in api.get("/api/v1/tokens").json["items"]] == ["test"]
    active = {row["name"]: row["is_active"] for row in api.get("/api/v1/members").json["items"]}
    assert active == {"admin": True, "asha": False, "member": False}
    assert sign_in(visitor, "admin").status_code == 403

    monkeypatch.setenv("MILAAN_DATABASE_URL", f"sqlite:///{tmp_path}/empty.db")
    assert "--keep-access" in run("restore", "-", input=backup).stderr
    assert api.get("/api/v1/me").status_code == 401
    assert sign_in(visitor, "admin").status_code == 302


def test_a_restore_always_leaves_an_administrator(api, api_for, session, admin):
    backup = run("backup", "-").stdout_bytes
    successor = api.post("/api/v1/members", json={"name": "asha", "is_admin": True}).json["member"]
    theirs = api_for(session.get(User, successor["id"]))
    theirs.patch(f"/api/v1/members/{admin.id}", json={"is_admin": False})
    assert run("restore", "-", "--replace", input=backup).exit_code == 0
    assert run("users", "list").stdout == "admin\tadministrator\tno password yet\n"
    assert api.get("/api/v1/me").status_code == 401
