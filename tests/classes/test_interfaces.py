import csv
import io
import json
import re
import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from tests.chat.talk import Talk
from tests.classes.room import OWN, QUESTION, ROOT, Room, moodle

from milaan_cli.main import milaan
from milaan_web.spreadsheets import csv_bytes

FORM = (
    "Timestamp,नाम,Roll no.,उत्तर\n"
    f'1/2/2027,आशा वर्मा,R-17,"{OWN[0]}"\n1/2/2027,=1+1,R-18,"{OWN[0]}"\n1/2/2027,Zoya,R-19,\n'
)


@pytest.fixture
def room(api):
    room = Room(api)
    room.send({"responses.csv": FORM})
    return room


def cells(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_csv_keeps_hindi_and_roll_numbers_and_gives_an_unread_file_no_figure(api, room):
    header, *rows = cells(api.get(f"{room.url}/table.csv").data)
    table = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["Student"], row["Similarity %"], row["Roll no."]) for row in table] == [
        ("Zoya", "", "R-19"),
        ("'=1+1", "100", "R-18"),
        ("आशा वर्मा", "100", "R-17"),
    ]
    hindi = api.get(f"{room.url}/table.csv", headers={"Accept-Language": "hi"})
    assert cells(hindi.data)[0][0] == "विद्यार्थी"


@given(st.text("=+-@ \t\r\n;,\"'＝अa1", max_size=8))
def test_no_cell_starts_a_formula_and_no_text_is_lost(text):
    (cell, _) = cells(csv_bytes(["a", "b"], [[text, 1]]))[1]
    assert not any(part.strip()[:1] in tuple("=+-@＝") for part in cell.split(";"))
    assert cell.replace("'", "") == text.replace("'", "")


def test_the_zip_has_the_table_and_every_report(api, room):
    archive = zipfile.ZipFile(io.BytesIO(api.get(f"{room.url}/reports.zip").data))
    table, *reports = archive.namelist()
    assert (table, len(reports)) == ("class.csv", 2)
    assert all("100%" in archive.read(name).decode() for name in reports)


def test_a_pair_gives_both_texts_and_their_matches(api, room):
    room.hand_in(Third=OWN[0])
    unread, first, second, _ = (row["id"] for row in room.rows())
    pair = api.get(f"{room.url}/pair?first={first}&second={second}").json
    assert (pair["report"]["similarity"], pair["second_text"]) == (1, OWN[0])
    assert {match["source"] for match in pair["report"]["matches"]} == {"Third · essay.txt"}
    assert api.get(f"{room.url}/pair?first={first}&second={unread}").status_code == 404


def test_a_pair_marks_the_question_paper_as_copied_on_neither_side(api, client):
    room = Room(api)
    room.set_template(QUESTION)
    room.hand_in(**dict.fromkeys(("Asha", "Bela"), f"{QUESTION}\n{OWN[0]}"))
    first, second = (row["id"] for row in room.rows())
    page = client.get(f"/assignments/{room.id}/pair?first={first}&second={second}").text
    marked = "".join(re.findall(r'<a class="passage.*?</a>', page, re.DOTALL))
    assert (marked.count(OWN[0][:20]), marked.count(QUESTION[10:30])) == (2, 0)


def test_a_teacher_reads_in_hindi_what_is_wrong_with_a_file(api, client):
    room, hindi = Room(api), {"Accept-Language": "hi"}
    locked, tricked = (ROOT / "tests/files" / name for name in ("encrypted.pdf", "features.docx"))
    unreadable = {"a.pdf": locked.read_bytes(), "b.docx": b"PK\3\4", "c.txt": "", "d.gdoc": "{}"}
    room.send(unreadable | {"e.txt": OWN[0], "Isha.docx": tricked.read_bytes()})
    _, *rows = cells(api.get(f"{room.url}/table.csv?show=unreadable", headers=hindi).data)
    assert [re.findall(r"\b[a-z]+", row[2]) for row in rows] == [[]] * len(unreadable)
    report = client.get(f"/reports/{room.row('Isha')['check_id']}", headers=hindi).text
    assert "यह पाठ जाँच में नहीं लिया गया" in report


def test_a_reader_sees_a_shared_class_but_changes_nothing(api, api_for, member, room):
    other, row = api_for(member), f"{room.url}/submissions/{room.rows()[0]['id']}"
    assert other.get(f"{room.url}/submissions").status_code == 404
    api.patch(f"/api/v1/collections/{room.collection_id}", json={"members": [member.name]})
    assert other.get(f"{room.url}/submissions").json["total"] == 3
    refused = [other.delete(row), other.patch(row, json={"student": "X"}), other.delete(room.url)]
    assert [response.status_code for response in refused] == [403] * 3


def test_deleting_an_assignment_leaves_no_name_and_no_text_on_disk(home, room):
    def stored():
        data = b"".join(path.read_bytes() for path in home.glob("milaan.db*"))
        return [words.encode() in data for words in ("आशा वर्मा", OWN[0][:30])]

    assert stored() == [True, True]
    room.delete()
    assert stored() == [False, False]


def test_the_chat_takes_a_class_its_question_paper_and_a_late_file(api):
    talk = Talk(api)
    essays = {"Asha": f"{QUESTION}\n{OWN[0]}", "Esha": f"{QUESTION}\n{OWN[4]}", "Zoya": ""}
    made = talk.say("new assignment “कक्षा 9”", {"class.zip": moodle(essays)})
    assert "कक्षा 9" in made["answer"]
    assert "Zoya · essay.txt was not checked" in made["answer"]
    talk.say("question paper", {"paper.txt": QUESTION})
    assert "No two students" in talk.say("who copied from whom?")["answer"]
    assert "1 new" in talk.say("late submission", {"Bela.txt": OWN[0]})["answer"]
    assert "2 students share text" in talk.say("show the groups")["answer"]
    assert "highest similarity, 100%" in talk.say("who copied most")["answer"]
    talk.say("naam chhipao")
    assert "Asha" not in json.dumps(talk.settled())
    api.delete(talk.url)
    (assignment,) = api.get("/api/v1/assignments").json["items"]
    assert assignment["progress"]["files"] == 4


def test_what_is_added_to_an_assignment_by_its_name_is_handed_in(api):
    talk, room = Talk(api), Room(api, "New poems")
    talk.say("add this to New poems", {"Asha.txt": OWN[0]})
    talk.say("late submission for New poems", {"Bela.txt": OWN[0]})
    talk.say(files={"Esha.txt": OWN[4]})
    talk.say("इसे New poems में जोड़ो")
    assert room.scores() == {"Asha": 1, "Bela": 1, "Esha": 0}
    assert api.get("/api/v1/collections").json["total"] == 1
    talk.say("add these new poems to the corpus", {"Kabir.txt": OWN[5]})
    assert len(room.rows()) == 3


def test_files_that_were_checked_in_the_chat_become_an_assignment(api):
    talk = Talk(api)
    talk.say(files={"9B.zip": moodle({"Asha": OWN[0], "Bela": OWN[0], "Esha": OWN[4]})})
    assert "class-from-these" in talk.settled()["suggestions"]
    assert "9B 3 students" in talk.say(request="class-from-these")["answer"]
    assert api.get("/api/v1/dashboard").json["checks"] == 3
    (assignment,) = api.get("/api/v1/assignments").json["items"]
    api.delete(f"/api/v1/assignments/{assignment['id']}")
    assert api.get("/api/v1/checks").json["total"] == 0


def test_the_command_line_does_the_whole_job(database, tmp_path):
    def run(*arguments, status=0):
        result = CliRunner().invoke(milaan, ["class", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    def table():
        return {r["student"]: r for r in map(json.loads, run("show", "9", "--json").splitlines())}

    (tmp_path / "class.zip").write_bytes(moodle({"Asha": f"{QUESTION}\n{OWN[0]}", "Zoya": ""}))
    (tmp_path / "paper.txt").write_text(QUESTION, encoding="utf-8")
    (tmp_path / "late.txt").write_text(OWN[0], encoding="utf-8")
    first = run("add", "9", tmp_path / "class.zip", "--template", tmp_path / "paper.txt", status=1)
    assert "not checked" in first
    run("remove", "9", table()["Zoya"]["id"])
    run("verdict", "9", table()["Asha"]["id"], "discuss")
    run("add", "9", tmp_path / "late.txt", "--student", "Bella")
    run("rename", "9", table()["Bella"]["id"], "Bela")
    rows = table()
    assert {name: (row["similarity"], row["verdict"]) for name, row in rows.items()} == {
        "Asha": (1, "discuss"),
        "Bela": (1, None),
    }
    assert "Asha, Bela" in run("groups", "9")
    assert "100% of Bela" in run("pair", "9", rows["Bela"]["id"], rows["Asha"]["id"])
    run("set", "9", "--hide-names")
    run("export", "9", tmp_path / "all.zip", "--pdf")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert [archive.read(name)[:4] for name in archive.namelist()[1:]] == [b"%PDF"] * 2
        assert "Asha" not in str(archive.namelist()) + archive.read("class.csv").decode()
    run("remove", "9", "--all")
    assert run("list") == ""
