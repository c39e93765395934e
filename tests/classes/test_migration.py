"""`released.db.xz` holds three classes as schema 0002's `milaan class` made them.

Form: Asha, Bela (a copy) and Charu, whose e-mail column says "anonymous", taken for one student.
Moodle: Dev's two drafts, and Eshaa, renamed and with a verdict. Hidden: two files, names hidden.
"""

import json
import lzma
from pathlib import Path

import pytest
from sqlalchemy import select
from tests.classes.room import OWN, moodle
from tests.operations.commands import run

from milaan_store import db
from milaan_store.accounts import tickets
from milaan_store.classes.models import Assignment
from milaan_store.users.models import User
from milaan_web.app import create_app


@pytest.fixture(params=["in place", "restored into postgresql"])
def released(request, home, monkeypatch):
    kept = lzma.decompress(Path(__file__).with_name("released.db.xz").read_bytes())
    if request.param == "in place":
        (home / "milaan.db").write_bytes(kept)
    else:
        monkeypatch.setenv("MILAAN_DATABASE_URL", request.getfixturevalue("postgresql_url"))
        assert run("restore", "-", input=kept).exit_code == 0
    yield
    db.engine().dispose()


def listed(command, name):
    result = run("class", command, name, "--json")
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def rows(name):
    return sorted(listed("show", name), key=lambda row: row["id"])


@pytest.mark.usefixtures("released")
def test_guesses_are_shown_on_the_list_of_classes_and_on_each_page_of_theirs():
    run("class", "list")
    app = create_app()
    with db.transaction() as session:
        owner = session.scalars(select(User)).first()
        ticket = tickets.issue(session, owner, tickets.Purpose.SIGN_IN)
        ids = {one.name: one.id for one in session.scalars(select(Assignment))}
    client = app.test_client()
    with client.session_transaction() as cookie:
        cookie["_user_id"] = ticket
    assert client.get("/assignments").text.count("The same student? 2") == 1
    for name, is_shown in (("Form", True), ("Moodle", False)):
        assert (
            "shows as 0% until" in client.get(f"/assignments/{ids[name]}/groups").text
        ) == is_shown


@pytest.mark.usefixtures("released")
def test_classes_keep_their_verdicts_and_corrections_and_guesses_are_asked_about(tmp_path):
    assert "out of date" not in run("class", "show", "Moodle").output
    (tmp_path / "again.zip").write_bytes(moodle({"Dev": OWN[2], "Eshaa": OWN[3]}))
    assert "0 new, 2 already" in run("class", "add", "Moodle", str(tmp_path / "again.zip")).output
    assert [(r["student"], r["similarity"], r["verdict"], r["note"]) for r in rows("Moodle")] == [
        ("Dev", 0, None, ""),
        ("Esha Jain", 0, "discuss", "Ask her."),
        ("Dev", 0, None, ""),
    ]
    assert listed("questions", "Moodle") == []

    questions = listed("questions", "Form")
    assert [question["sign"] for question in questions] == ["joined-by-a-guess"] * 2
    assert [row["similarity"] for row in rows("Form")] == [0, 0, 0]
    for question in questions:
        ids = (str(question[side]["id"]) for side in ("first", "second"))
        assert run("class", "answer", "Form", *ids, "no").exit_code == 0
    asha, bela, charu = rows("Form")
    assert (asha["similarity"], charu["similarity"], listed("questions", "Form")) == (1, 0, [])
    assert (bela["verdict"], bela["verdict_similarity"]) == ("fine", 0)

    run("class", "export", "Hidden", str(tmp_path / "hidden.csv"))
    with db.engine().connect() as connection:
        texts = connection.exec_driver_sql("SELECT text FROM check_contents").scalars().all()
    assert any(text.startswith("Name: XXXXX XXXX\n") for text in texts)
