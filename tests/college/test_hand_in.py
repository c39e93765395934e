from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

import pypdfium2
import pytest
from click.testing import CliRunner
from sqlalchemy import select, update
from tests.chat.talk import Talk
from tests.classes.room import OWN, Room, add_source, attached, end_waits, moodle
from tests.college.students import open_link, reports_on, send
from tests.reports.test_certificates import issue
from tests.servers import on_both_databases
from tests.texts import LOOM
from tests.web.work import finished

from milaan_cli import hand_in_commands
from milaan_engine.reading.albums import albums_of
from milaan_store.base import all_tables, now
from milaan_store.classes import waiting
from milaan_store.classes.models import HandIn
from milaan_store.hand_in import sending
from milaan_store.hand_in.models import ClassLink
from milaan_store.jobs.lanes import heads
from milaan_worker.tasks.classes import wake_classes


@pytest.fixture
def room(api):
    return Room(api)


@pytest.fixture
def phone(client_for):
    return client_for()


def test_drafts_are_one_students_and_her_name_opens_nothing(room, phone, client, session):
    link = open_link(room, attempts=2, shows_reports=True)
    asha = send(phone, link, "Asha Verma", f"{OWN[0]} Zebracorn is my secret.", number="7").location
    assert "is being read" in phone.get(asha).text
    assert ("hand_ins", "interactive") in {(one.kind, one.lane) for one in heads(session)}
    assert send(phone, asha, text=OWN[2]).status_code == 409
    room.settle()
    assert send(phone, asha, "Another Name", f"{OWN[0]} {OWN[1]}").status_code == 303
    room.settle()
    assert [(r["student"], r["similarity"]) for r in room.rows()] == [("Asha Verma", 0)] * 2
    assert send(phone, asha, text=OWN[2]).status_code == 403

    namesake = send(phone, link, "Asha Verma", OWN[3], number="7").location
    # A file's name that claims to be a platform's says nothing.
    ravi = send(phone, link, "Ravi", files=[("a.zip", moodle({"Asha Verma": OWN[0]}))]).location
    room.settle()
    assert len(room.rows()) == 4 and room.row("Ravi")["similarity"] > 0.9 and room.questions()
    hers, (his,) = reports_on(phone, asha), reports_on(phone, ravi)
    assert len(hers) == 2
    open_link(room, attempts=3)
    assert len(reports_on(phone, namesake)) == 1
    assert phone.get(f"{namesake}/reports/{hers[0].rpartition('/')[2]}").status_code == 404
    report = phone.get(f"{his}?passage=1").text
    assert "Private source" in report and "Asha" not in report and "Zebracorn" not in report
    assert "have handed in: 3" in client.get(f"/assignments/{room.id}/hand-in").text

    open_link(room, shows_reports=False)
    assert phone.get(his).status_code == 404 and not reports_on(phone, ravi)


def test_starting_again_is_shown_joins_nobody_and_wins_no_attempts(room, phone, client):
    link = open_link(room, attempts=2, shows_reports=True)
    receipts = []
    for name, number, more in (("Asha Verma", "7", 1), ("आशा वर्मा", "", 2), ("asha", "07", 4)):
        receipts.append(send(phone, link, name, f"{OWN[0]} {OWN[more]}", number=number).location)
        room.settle()
    other = send(phone, link, "Asha Verma", OWN[3], number="8").location
    room.settle()
    rows = room.rows(sort="received", reverse=True)
    assert [row["attempt"] for row in rows] == [1, 2, 3, None]
    assert all(row["perhaps_own"] == row["similarity"] > 0.3 for row in rows[:3])
    check = rows[1]["check_id"]
    page = client.get(f"/reports/{check}").text
    assert "own draft" in page and "The same student?" in page
    assert "own draft" in room.api.get(f"/api/v1/checks/{check}/report.html").text
    export = finished(room.api, room.api.post(f"/api/v1/checks/{check}/exports").json["url"])
    for printed in (export, issue(room.api, {"id": check})[0]):
        pdf = pypdfium2.PdfDocument(room.api.get(printed["file"]).data)
        assert "own draft" in pdf[0].get_textpage().get_text_range()
    talk = Talk(room.api)
    assert "Or choose a class: Class 9" in talk.say("who copied most")["answer"]
    assert "own draft" in talk.say("class results")["answer"]
    assert "own draft" in talk.say("who copied most")["answer"]
    assert "Attempt 3 under this name, of 2" in client.get(f"/assignments/{room.id}").text
    assert [len(reports_on(phone, one)) for one in (*receipts, other)] == [1, 1, 0, 1]
    assert phone.get(f"{receipts[2]}/reports/{rows[2]['id']}").status_code == 404
    assert "own draft" not in phone.get(reports_on(phone, receipts[1])[0]).text
    # A namesake cannot use up her attempts.
    assert "Attempts left: 1" in phone.get(receipts[0]).text
    assert "another link" in phone.get(receipts[0]).text and "another" not in phone.get(other).text

    ids = [row["id"] for row in rows]
    asked = [q for q in room.questions() if q["sign"] == "started-again"]
    assert {(q["first"]["id"], q["second"]["id"]) for q in asked} == {
        (ids[0], ids[1]),
        (ids[0], ids[2]),
    }
    room.post("answers", first=ids[0], second=ids[1], same=True)
    room.post("answers", first=ids[0], second=ids[2], same=False)
    assert send(phone, receipts[0], text=OWN[5]).status_code == 403
    assert [len(reports_on(phone, one)) for one in receipts] == [1, 1, 1]
    assert not any(row["perhaps_own"] for row in room.rows())


def test_what_a_source_has_is_not_perhaps_her_own(room, api, phone):
    add_source(api, "loom", LOOM)
    link = open_link(room)
    for _ in range(2):
        send(phone, link, "Meena", f"{LOOM}\n{OWN[0]}")
        room.settle()
    for row in room.rows():
        assert row["from_sources"] > 0.2
        assert row["perhaps_own"] == pytest.approx(row["similarity"] - row["from_sources"])


@on_both_databases
@pytest.mark.parametrize("ending", ["closed", "quiet"])
def test_a_trickle_costs_a_check_each_and_ends_as_one_upload_would(
    room, api, phone, client, monkeypatch, ending
):
    monkeypatch.setattr(waiting, "PATIENT", waiting.Pace(1, 60))
    essays = {f"S{n}": f"{LOOM}\n{OWN[n]}" for n in (0, 1, 2, 3, 4)}
    essays["Late"] = essays["S1"]
    link = open_link(room)

    def rows():
        names = ("student", "documents_searched", "similarity", "class_text", "groups")
        return [[row[name] for name in names] for row in room.rows(sort="student")]

    for name, text in essays.items():
        send(phone, link, name, text)
        progress = room.settle()
    late, *earlier = rows()
    assert late[2] == earlier[1][2] == 1 and late[3] > 0
    assert [row[1] for row in earlier[1::3]] == [5, 4] and progress["provisional"] == 4
    assert "may still move" in client.get(f"/assignments/{room.id}").text
    api.post(f"{room.url}/hand-in/close") if ending == "closed" else end_waits()
    assert room.settle()["provisional"] == 0
    trickled = rows()
    room.delete()
    room = Room(api)
    room.hand_in(**essays)
    assert trickled == rows()


def test_an_expired_file_has_only_its_sharers_checked_again_at_once(room, api, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENT", waiting.Pace(1, 60))
    room.hand_in(Asha=OWN[0], Bela=OWN[0], Esha=OWN[4])
    api.put(f"/api/v1/collections/{room.collection_id}/retention", json={"retention_days": 30})
    document = room.check("Asha")["report"]["matches"][0]["source_document_id"]
    api.delete(f"/api/v1/documents/{document}")
    wake_classes()
    assert room.settle()["provisional"] == 1 and room.scores() == {"Asha": 0, "Esha": 0}
    # A source that comes during the wait is searched for everyone.
    add_source(api, "Encyclopaedia", OWN[0])
    end_waits()
    assert room.settle()["provisional"] == 0 and room.scores()["Asha"] == 1


def test_what_cannot_be_read_is_told_costs_no_attempt_and_deleting_leaves_no_name(
    room, phone, session
):
    link = open_link(room, attempts=1)
    receipt = send(phone, link, "Zebracorn", files=[("essay.pdf", b"%PDF-1.4 broken")]).location
    rows = "\n".join(f'{{"text": "essay {n}"}}' for n in range(21))
    table = send(phone, link, "Meena", files=[("a.jsonl", rows)]).location
    room.settle()
    assert "could not be read" in phone.get(receipt).text
    send(phone, receipt, text="தமிழ் மொழி உலகின் மிகப் பழமையான மொழிகளில் ஒன்றாகும். " * 4)
    room.settle()
    assert "could not be checked" in phone.get(receipt).text
    assert send(phone, receipt, text=OWN[0]).status_code == 303
    room.settle()
    assert "no attempts left" in phone.get(receipt).text
    assert "at most 20 files" in phone.get(table).text
    for row in room.rows():
        room.api.delete(f"{room.url}/submissions/{row['id']}")
    assert "no longer kept" in phone.get(receipt).text
    stored = str([session.execute(select(table)).all() for table in all_tables().tables.values()])
    assert "Zebracorn" not in stored and "Meena" not in stored


@on_both_databases
def test_a_form_that_is_sent_twice_is_one_hand_in(room, client_for, session):
    link, phones = open_link(room), [client_for() for _ in range(4)]

    def press(phone, name="Asha"):
        return send(phone, link, name, OWN[0], nonce="n" * 22).location

    with ThreadPoolExecutor(4) as pool:
        (receipt,) = set(pool.map(press, phones))
    assert press(phones[0], "The next at this computer") != receipt
    assert len(session.scalars(select(HandIn)).all()) == 2


def test_the_class_list_is_shown_only_if_the_teacher_says_so(room, phone, session):
    names = "Name,Roll no,Email\nAsha Verma,7,asha@example.org\nRavi Das,8,ravi@example.org"
    room.api.put(f"{room.url}/class-list", data={"file": attached({"list.csv": names})})
    link = open_link(room)
    assert "Asha" not in phone.get(link).text
    assert send(phone, link, text="My essay", listed="7 Asha Verma").status_code == 422
    open_link(room, shows_class_list=True)
    assert "7 Asha Verma" in phone.get(link).text and "example.org" not in phone.get(link).text
    send(phone, link, text="My essay", listed="7 Asha Verma")
    assert session.execute(select(HandIn.student, HandIn.number)).all() == [("Asha Verma", "7")]


def test_closing_renewing_and_the_limits(room, phone, session):
    link = open_link(room)
    receipt = send(phone, link, "Asha", "My essay").location
    assert "My essay" in send(phone, link, "", "My essay").text
    assert send(phone, link, "Asha").status_code == 422
    assert send(phone, link, "A", files=[("a.txt", "a")] * 21).status_code == 413
    assert send(phone, link, "A", files=[("a.txt", bytes(51 * 2**20))]).status_code == 413
    for wrong in ({"attempts": 0}, {"closes_at": "soon"}, {"closes_at": "2020-01-01"}):
        assert room.api.put(f"{room.url}/hand-in", json=wrong).status_code == 422
    session.execute(update(ClassLink).values(closes_at=now() - timedelta(seconds=1)))
    session.commit()
    late = send(phone, link, "Ravi", "A late essay")
    assert late.status_code == 403 and "A late essay" in late.text
    new = open_link(room, closes_at=None, renew=True)
    assert [phone.get(one).status_code for one in (link, new, receipt)] == [404, 200, 200]
    room.api.post(f"{room.url}/hand-in/close")
    assert send(phone, new, "Ravi", "A late essay").status_code == 403
    assert len(session.scalars(select(HandIn)).all()) == 1
    assert [send(phone, receipt).status_code for _ in range(31)][-1] == 429


def test_a_phone_needs_no_cookie_and_a_dead_link_gives_the_typed_text_back(room, app, session):
    link, phone = open_link(room), app.test_client(use_cookies=False)
    refused = send(phone, f"{link}x", "Asha", "My essay")
    assert refused.status_code == 404 and ">My essay</textarea>" in refused.text
    assert "1 to 200 characters" in send(phone, link, "", "My essay").text
    receipt = send(phone, link, "Asha", OWN[0]).location
    room.settle()
    assert send(phone, receipt, text=OWN[1]).status_code == 303
    assert len(session.scalars(select(HandIn)).all()) == 2


def test_photos_are_the_pages_of_one_essay_in_the_order_of_sending():
    work = sending.work_of([(name, BytesIO()) for name in ("z.jpg", "image.jpg", "a.HEIC")], "")
    names = [name for name, _ in work]
    assert albums_of({name: {} for name in names}, of_one=False) == [names]


def test_the_command_gives_the_link_and_its_qr_code(database, phone, tmp_path):
    arguments = ["Class 9", "--site", "http://localhost", "--closes", "2999-01-01"]
    opened = CliRunner().invoke(hand_in_commands.open_link, [*arguments, "--qr", tmp_path / "q"])
    assert "Open until" in phone.get(opened.stdout.strip()).text
    assert (tmp_path / "q").read_bytes().startswith(b"\x89PNG")
    CliRunner().invoke(hand_in_commands.close_link, ["Class 9"])
    assert "is closed" in phone.get(opened.stdout.strip()).text
