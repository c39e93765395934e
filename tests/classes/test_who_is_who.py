"""Receipts, questions, corrections and the class list, as a program sees them."""

import io
import json
from pathlib import Path

import pytest
from tests.classes.room import OWN, Room, attached, moodle, zipped
from tests.operations.commands import run
from tests.reading.samples import FILES, xlsx
from tests.servers import on_both_databases
from tests.texts import RIVER

REVISED = f"{OWN[0]}\n{RIVER}"


@pytest.fixture
def room(api):
    return Room(api)


def form(header, *rows):
    return {"form.csv": "\n".join([header, *(f'{who},"{text}"' for who, text in rows)])}


def ids(question):
    return {side: question[side]["id"] for side in ("first", "second")}


@on_both_databases
def test_a_revision_sent_alone_is_asked_about_and_the_answer_can_be_undone(api, room):
    room.hand_in(Asha=OWN[0], Esha=OWN[4])
    room.judge("Asha", "fine")
    (question,) = room.receipt(room.send({"monsoon final.txt": REVISED}))["questions"]
    assert (question["first"]["student"], question["sign"]) == ("Asha", "sent-alone")
    assert (room.row("Asha")["similarity"], room.row("Asha")["verdict_similarity"]) == (1, 0)

    change = room.post("answers", **ids(question), same=True)
    assert [(file["was"], file["student"]) for file in change["files"]] == [("monsoon", "Asha")]
    assert [(row["similarity"], row["own_work"] > 0.5) for row in room.rows(q="Asha")] == [
        (0, True)
    ] * 2
    assert room.questions() == []

    room.post(f"changes/{change['id']}/undo")
    assert (room.scores()["Asha"], len(room.questions())) == (1, 1)
    room.post("answers", **ids(question), same=False)
    assert (room.scores()["Asha"], room.questions()) == (1, [])


def test_a_name_joins_nobody_and_a_choice_of_student_does(api, room):
    room.send(form("Name,Roll,Essay", ("Rahul,1", OWN[0]), ("Rahul,2", OWN[4]), ("Rahl,3", OWN[0])))
    first, _, third = (row["id"] for row in room.rows(sort="number"))
    api.patch(f"{room.url}/submissions/{third}", json={"student": "Rahul"})
    room.settle()
    assert [row["similarity"] for row in room.rows(sort="number")] == [1, 0, 1]
    joined = room.post(f"submissions/{third}/join", same_as=first)
    assert {row["similarity"] for row in room.rows()} == {0}
    room.post(f"submissions/{third}/split")
    assert (room.scores()["Rahl"], room.questions()) == (1, [])
    assert api.post(f"{room.url}/changes/{joined['id']}/undo").status_code == 409


def test_files_sent_for_a_chosen_student_are_hers(room):
    room.hand_in(Asha=OWN[0], Esha=OWN[4])
    room.send({"essay.txt": REVISED}, same_as=room.row("Asha")["id"])
    assert [row["similarity"] for row in room.rows(q="Asha")] == [0, 0]


def test_an_export_sent_again_is_passed_over_unless_the_teacher_says_otherwise(room):
    files = {"01.txt": OWN[0], "02.txt": OWN[4], "__MACOSX/._01.txt": "x"}
    room.send({"class.zip": zipped(files)})
    again = room.receipt(room.send({"class (1).zip": zipped(files | {"03.txt": OWN[1]})}))
    assert [line["outcome"] for line in again["lines"]] == [
        "repeated",
        "repeated",
        "added",
        "skipped",
    ]
    room.post(f"uploads/{again['id']}/lines/{again['lines'][0]['id']}/add")
    assert [row["similarity"] for row in room.rows()] == [1, 1, 0, 0]


def test_a_damaged_zip_is_on_the_receipt_and_is_no_student(client, room):
    sent = room.send(
        {"c.zip": zipped({"9A.zip": moodle({"Asha": OWN[0]})[:200], "Bela.txt": OWN[4]})}
    )
    refused, added = room.receipt(sent)["lines"]
    assert (refused["outcome"], refused["error"]["code"]) == ("refused", "damaged")
    assert [row["id"] for row in room.rows()] == [added["submission_id"]]
    assert "9A.zip was not taken" in client.get(f"/assignments/{room.id}").text


def test_the_receipt_has_each_photo_of_one_essay(room):
    photo = (FILES / "phone_shadow_exif6.jpg").read_bytes()
    sent = room.send({"c.zip": zipped({f"Ravi page {n}.jpg": photo for n in (1, 2)})})
    first, second = room.receipt(sent)["lines"]
    assert (second["path"], second["outcome"]) == ("c.zip/Ravi page 2.jpg", "page")
    assert first["submission_id"] == second["submission_id"]


@on_both_databases
def test_the_teacher_changes_a_tables_columns_and_the_choice_holds(api, room):
    rows = [(f'{n},Pupil {n}x,"{OWN[n]}"', text) for n, text in ((1, OWN[0]), (2, OWN[0]))]
    table = form("Seat,Who,Plan,Essay", *rows)
    receipt = room.receipt(room.send(table))
    assert receipt["tables"][0]["columns"] == {
        "name": [],
        "number": None,
        "answers": ["Plan", "Essay"],
    }
    api.put(f"/api/v1/checks/{room.rows()[0]['check_id']}/verdict", json={"verdict": "discuss"})
    address = f"{room.url}/uploads/{receipt['id']}/tables/1"
    assert api.put(address, json={"name": ["Nobody"]}).status_code == 422
    api.put(address, json={"name": ["Who"], "number": "Seat"})
    api.put(address, json={"answers": ["Essay"]})
    assert room.send(table)["unchanged"] == 2
    found = [(row["student"], row["number"], row["similarity"]) for row in room.rows()]
    assert found == [("Pupil 1x", "1", 1), ("Pupil 2x", "2", 1)]
    assert sum(row["verdict"] == "discuss" for row in room.rows()) == 1


def test_a_class_list_gives_numbers_and_shows_who_is_missing(api, room):
    room.send({"c.zip": zipped({"07.txt": OWN[0], "asha.txt": OWN[1], "Rahul.txt": OWN[2]})})
    listed = "Class 9\nRoll No,Name,Father's name\n3,Asha Verma,A\n7,बेला,B\n"
    listed += "8,Rahul,C\n9,Rahul,D\n10,Zoya,E"
    assert (
        api.put(f"{room.url}/class-list", data={"file": attached({"9.csv": listed})}).status_code
        == 204
    )
    assert [(r["number"], r["listed_as"]) for r in room.rows(sort="number")] == [
        ("3", "Asha Verma"),
        ("7", "बेला"),
        (None, None),
    ]
    assert [row["student"] for row in room.rows(q="३")] == ["asha"]
    missing = api.get(f"{room.url}/missing").json["items"]
    assert [entry["number"] for entry in missing] == ["8", "9", "10"]
    sheet = xlsx([["क्रम", "विद्यार्थी का नाम", "अनुक्रमांक"], [1, "आशा वर्मा", 31], [2, "उमा", 32]])
    api.put(f"{room.url}/class-list", data={"file": attached({"9.xlsx": sheet})})
    assert room.row("asha")["number"] == "31"
    assert [entry["name"] for entry in api.get(f"{room.url}/missing").json["items"]] == ["उमा"]
    for junk in (b"", b"PK\3\4", b"1,2\n3,4", b'"a'):
        sent = api.put(f"{room.url}/class-list", data={"file": (io.BytesIO(junk), "9.xlsx")})
        assert 400 <= sent.status_code < 500


def test_her_own_earlier_work_is_named_as_hers(api, room):
    room.send(form("Name,Roll,Essay", ("Asha,07", OWN[0]), ("Bela,8", OWN[4])))
    later = Room(api, "Second term")
    later.send(form("Name,Roll,Essay", ("Asha,7", REVISED)) | {"Bela.txt": OWN[4]})
    asha, (question,) = later.row("Asha"), later.questions()
    assert (asha["similarity"], asha["own_source"]["assignment"]) == (0, "Class 9")
    assert (later.scores()["Bela"], question["second"]["assignment"]) == (1, "Class 9")
    later.post("answers", **ids(question), same=True)
    assert (later.scores()["Bela"], later.row("Bela")["own_work"]) == (0, 1)


def test_a_groups_members_are_no_copiers_and_a_hyphen_makes_no_group(api, room):
    room.hand_in(
        **{"Red-Asha-Rani": OWN[0], "Red-Bela": OWN[0], "Blue-Dev": OWN[4], "Green-Esha": OWN[4]}
    )
    assert [(row["team"], row["similarity"]) for row in room.rows(sort="student")] == [
        (None, 1),
        (None, 1),
        ("Red", 0),
        ("Red", 0),
    ]
    room.post(f"submissions/{room.row('Red-Bela')['id']}/split")
    assert set(room.scores().values()) == {1}
    other = Room(api, "Other")
    other.hand_in(**{"Anne-Marie": OWN[1], "Anne-Sophie": OWN[1], "Dev": OWN[2]})
    assert other.scores()["Anne-Marie"] == 1


@pytest.mark.usefixtures("database")
def test_the_command_line_gives_the_receipt_and_takes_the_answers(tmp_path, monkeypatch):
    def milaan(*arguments):
        result = run("class", arguments[0], "9", *map(str, arguments[1:]))
        assert result.exit_code == 0, result.output
        return result

    def scores():
        return [
            json.loads(line)["similarity"] for line in milaan("show", "--json").stdout.splitlines()
        ]

    monkeypatch.chdir(tmp_path)
    table = form("Name,Roll No,Essay", ("Ravi Das,8", OWN[0]), ("रवि दास,8", REVISED))
    Path("form.csv").write_text(table["form.csv"], encoding="utf-8")
    Path("list.csv").write_text("8,Ravi Das\n9,Zoya Khan\n")
    said = milaan("add", "form.csv").stderr
    assert "name: Name; number: Roll No; answer: Essay" in said
    assert "form.csv:3 -> रवि दास" in said and "The same student?" in said
    (question,) = json.loads(milaan("receipt", "--json").stdout)["questions"]
    assert "now Ravi Das's" in milaan("answer", *ids(question).values(), "yes").stdout
    assert scores() == [0, 0]
    milaan("undo")
    assert scores()[0] == 1
    assert milaan("roll", "list.csv").stdout.split() == ["9", "Zoya", "Khan"]
    assert "8 · form.csv:2" in milaan("columns", "--name", "Roll No").stdout
