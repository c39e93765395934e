import pytest
from sqlalchemy import select
from tests.classes.room import OWN, QUESTION, Room
from tests.college.students import open_link
from tests.operations.commands import run

from milaan_store import db
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.corpus.models import Collection, Opening
from milaan_store.reports.models import Export

PRIVATE = ("Zebracorn", "Asha", "Her own class")


def test_a_pooled_essay_is_found_and_tells_nothing_until_its_owner_opens_it(
    college, api, client, api_for, client_for, member, session
):
    theirs, ours = Room(api, "Her own class"), Room(api_for(member))
    teacher = client_for(member)
    theirs.set_template(QUESTION)
    theirs.hand_in(Asha=f"Zebracorn is my secret. {OWN[0]} Zebracorn again.")
    ours.hand_in(Ravi=OWN[0], Meena=f"{QUESTION} {OWN[1]}")
    assert ours.scores() == {"Ravi": 0, "Meena": 0}

    assert ours.api.patch(theirs.url, json={"pool_course": "Mine"}).status_code == 404
    assert api.patch(theirs.url, json={"pool_course": "BA Hindi"}).json["pool_course"]
    assert "pool" in client_for().get(open_link(theirs)).text
    ours.post("check")
    assert ours.scores()["Ravi"] > 0.9 and ours.scores()["Meena"] == 0
    check = ours.row("Ravi")["check_id"]
    (source,) = ours.check("Ravi")["report"]["sources"]
    assert source["pool"]["course"] == "BA Hindi" and source["name"] is None
    page, pair = f"/reports/{check}?passage=1", f"/reports/{check}/pair?source={source['id']}"

    def seen():
        addresses = [page, pair, f"/assignments/{ours.id}", "/dashboard", "/pool"]
        addresses += [f"/api/v1/checks/{check}{end}" for end in ("", "/report.html")]
        text = "".join(teacher.get(one).text for one in [*addresses, f"{ours.url}/table.csv"])
        return {word for word in (*PRIVATE, "BA Hindi") if word in text}

    assert seen() == {"BA Hindi"}
    ask = f"/reports/{check}/pool-requests"
    assert teacher.post(ask, data={"source": source["id"] + 1}).status_code == 404
    for _ in range(2):
        teacher.post(ask, data={"source": source["id"]})
    answer = f"/pool/requests/{session.scalars(select(Opening.id)).one()}"
    assert teacher.post(answer, data={"open": 1}).status_code == 404
    assert seen() == {"BA Hindi"} and member.name in client.get("/pool").text
    client.post(answer, data={"open": 1})
    assert seen() >= {"Asha", "Zebracorn"}
    client.post(answer)
    assert seen() == {"BA Hindi"}

    client.post(answer, data={"open": 1})
    client.post(f"/assignments/{theirs.id}/pool", data={"withdraw": 1})
    assert seen() == set()
    ours.post("check")
    assert ours.scores()["Ravi"] == 0


@pytest.mark.parametrize("how", ["withdrawn", "deleted", "one file deleted"])
def test_a_waiting_pdf_goes_with_the_pooled_source_that_it_names(
    college, api, api_for, member, session, how
):
    theirs, ours = Room(api), Room(api_for(member))
    theirs.hand_in(Asha=OWN[0])
    api.patch(theirs.url, json={"pool_course": "BA Hindi"})
    ours.hand_in(Ravi=OWN[0])
    asked = ours.api.post(f"/api/v1/checks/{ours.row('Ravi')['check_id']}/exports").json
    assert "BA Hindi" in str(session.scalar(select(Export.printout)))
    # Its report no longer leads to the source, and the PDF still does.
    ours.api.patch(ours.url, json={"collection_ids": []})
    ours.settle()
    assert ours.api.get(f"/api/v1/exports/{asked['id']}").status_code == 200
    if how == "withdrawn":
        api.patch(theirs.url, json={"pool_course": None})
    elif how == "deleted":
        theirs.delete()
    else:
        api.delete(f"{theirs.url}/submissions/{theirs.row('Asha')['id']}")
    assert not session.scalars(select(Export)).all()


def test_a_restore_undoes_no_withdrawal_and_no_closing(
    college, api, client, member, session, tmp_path, monkeypatch
):
    rooms = {name: Room(api, name) for name in ("open", "closed", "withdrawn")}
    openings = {}
    for name, room in rooms.items():
        api.patch(room.url, json={"pool_course": name})
        collection = session.get(Collection, room.collection_id)
        (added,) = add_documents(session, collection, [NewDocument(name, OWN[0])], handed_in=True)
        openings[name] = Opening(document_id=added.document_id, asker=member, state="opened")
        session.add(openings[name])
        session.commit()
    backup = run("backup", "-").stdout_bytes
    client.post(f"/pool/requests/{openings['closed'].id}")
    api.patch(rooms["withdrawn"].url, json={"pool_course": None})

    def restored():
        assert run("restore", "-", "--replace", input=backup).exit_code == 0
        with db.transaction() as now:
            opened = now.scalars(select(Opening).filter_by(state="opened"))
            names = [one.document.name for one in opened]
            return names, set(now.scalars(select(Collection.pool_course)))

    assert restored() == (["open"], {"open", "closed", None})
    monkeypatch.setenv("MILAAN_DATABASE_URL", f"sqlite:///{tmp_path}/empty.db")
    assert restored() == ([], set(rooms))


def test_the_menu_follows_the_kind_and_a_lone_teacher_sees_no_machinery(client, api, monkeypatch):
    room = Room(api)

    def menu():
        page = client.get(f"/assignments/{room.id}/settings").text.partition("</header>")[0]
        return {name for name in ("Classes", "Newsrooms", "Pool") if f">{name}" in page}

    assert menu() == {"Classes", "Newsrooms"}
    assert "Pool" not in client.get(f"/assignments/{room.id}/settings").text
    assert client.get("/pool").status_code == 404
    assert api.patch(room.url, json={"pool_course": "BA"}).status_code == 404
    for kind, names in (("college", {"Classes", "Pool"}), ("newsroom", {"Newsrooms"})):
        monkeypatch.setenv("MILAAN_KIND", kind)
        assert menu() == names
    monkeypatch.setenv("MILAAN_INSTITUTION", "Sarojini College")
    assert "Sarojini College" in client.get("/sign-in").text
