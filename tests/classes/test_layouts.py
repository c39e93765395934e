"""Uploads in which two students look like one, or one like two."""

import pytest
from tests.classes.room import OWN, Room, attached, moodle, zipped
from tests.classes.test_who_is_who import REVISED, form


@pytest.fixture
def room(api):
    return Room(api)


def scores(room):
    return [row["similarity"] for row in room.rows()]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Name,Roll,Year", "Pooja,7,B.A. I", "Pooja,7,B.A. II"),
        ("Name,Roll,Date of birth", "Pooja,7,01/02/2005", "Pooja,7,04/07/2004"),
        ("Name,Roll", "Pooja,NA", "Pooja,NA"),
        ("Name,Roll", "Pooja,0", "Pooja,0"),
        ("Name,Roll,Batch time", "Pooja,7,Morning", "Pooja,7,Evening"),
        ("Timestamp,ID,Name,Roll", "9:00,4410,Pooja,7", "9:10,4522,Pooja,7"),
        ("नाम,प्रवेश सत्र", "पूजा,2024-25", "पूजा,2024-25"),
        ("Name,School registration no", "Pooja,55012", "Pooja,55012"),
        ("Email,Name", "room4@s.example,Pooja", "room4@s.example,Pooja"),
        ("Email,Name", "lab2@s.example,Lab 2", "lab2@s.example,Lab 2"),
    ],
)
def test_namesakes_stay_two_where_a_column_differs_or_nothing_is_personal(
    room, header, first, second
):
    room.send(form(f"{header},Essay", (first, OWN[0]), (second, OWN[0])))
    assert (scores(room), len(room.questions())) == ([1, 1], 1)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("टाइमस्टैम्प,नाम,क्रमांक", "1/2/27 9:00,मीना,2", "1/2/27 9:30,मीना,०२"),
        ("ID,Start time,Name,Roll", "1,9:00,Mina,2.0", "2,9:30,mina,02"),
        ("Email,नाम", "meena.d@s.example,मीना", "meena.d@s.example,मीना"),
    ],
)
def test_a_student_who_answers_twice_is_one(room, header, first, second):
    room.send(form(f"{header},निबंध", (first, OWN[0]), (second, REVISED)))
    assert scores(room) == [0, 0]


@pytest.mark.parametrize(
    ("names", "bundles"),
    [
        (("1.txt", "2.txt"), ("9A.zip", "9B.zip")),
        (("q1.txt", "q2.txt"), ("homework.zip", "homework.zip")),
        (("जल संकट.txt", "प्रदूषण.txt"), (None, None)),
    ],
)
def test_a_few_equal_files_under_equal_names_may_be_copies(room, names, bundles):
    files = dict(zip(names, (OWN[0], OWN[4]), strict=True))
    for bundle in bundles:
        room.send({bundle: zipped(files)} if bundle else files)
    assert scores(room) == [1] * 4


def test_a_class_sent_again_under_another_name_is_passed_over(room):
    files = zipped({f"{n}.txt": OWN[n] for n in range(1, 6)})
    room.send({"monday.zip": files})
    assert room.send({"friday.zip": files})["unchanged"] == 5


@pytest.mark.parametrize(
    ("path", "students", "questions"),
    [
        ("Essay_{who}_attempt_2027-01-0{n}-10-11-12_essay.txt", ["kiran", "kiran", "om"], 0),
        ("Submitted files/{who}/Essay/Version {n}/rain.txt", ["kiran", "kiran", "om"], 1),
        ("{who}/draft {n}.txt", ["kiran", "kiran", "om"], 1),
        ("प्रतिभागी_{id}_assignsubmission_file/{n}.txt", [f"प्रतिभागी {n}" for n in (2, 5, 5)], 0),
    ],
)
def test_the_student_is_named_from_the_path(room, path, students, questions):
    files = ("kiran", 1, OWN[0]), ("kiran", 2, REVISED), ("om", 1, OWN[4])
    named = {path.format(who=who, n=n, id=len(who)): text for who, n, text in files}
    room.send({"c.zip": zipped(named)})
    assert [row["student"] for row in room.rows(sort="student")] == students
    assert len(room.questions()) == questions


def test_one_roll_number_in_two_sections_is_shown_with_its_folder(room):
    room.send({"c.zip": zipped({"9A/1.txt": OWN[0], "9B/1.txt": OWN[0], "9B/2.txt": OWN[4]})})
    assert sorted(row["file"] for row in room.rows()) == ["2.txt", "9A/1.txt", "9B/1.txt"]


def test_a_folder_among_sections_is_no_student_and_a_students_zip_is(room):
    room.send(
        {"c.zip": zipped({"IX-B/Ira.txt": OWN[0], "late/Om.txt": OWN[1], "x/Dev.txt": OWN[2]})}
    )
    room.send(
        {"d.zip": zipped({f"{n}.zip": zipped({"essay.txt": OWN[4]}) for n in ("Uma", "Zoya")})}
    )
    assert sorted(room.scores()) == ["Dev", "Ira", "Om", "Uma", "Zoya"]


@pytest.mark.parametrize(
    ("topic", "late", "asked"),
    [
        (" - Rain", "Rain", ["Ravi"]),
        ("", "भारत का मानसून", ["Ravi"]),
        ("", "निबंध (सुधारा हुआ)", ["Ravi"]),
        ("", "Zoya", []),
    ],
)
def test_a_revision_that_is_named_after_no_student_is_asked_about(room, topic, late, asked):
    files = {"Ravi": OWN[0], "Uma": OWN[4], "Dev": OWN[1]}
    room.send({"c.zip": zipped({f"{name}{topic}.txt": text for name, text in files.items()})})
    room.send({f"{late}.txt": REVISED})
    assert [question["first"]["student"] for question in room.questions()] == asked


def test_a_group_outlives_a_revision_that_comes_for_one_member(room):
    room.hand_in(**{"Red-Asha": OWN[0], "Red-Bela": OWN[0], "Blue-Dev": OWN[4]})
    room.send({"late.zip": moodle({"Red-Asha": REVISED})})
    assert scores(room) == [0] * 4


def test_a_hindi_class_list_finds_canvas_names_and_its_total_is_nobody(api, room):
    files = {"raokiran_41_9001_e.txt": OWN[0], "palom_42_9002_e.txt": OWN[4]}
    room.send({"c.zip": zipped(files)})
    listed = "नाम,रोल नं.\nकिरण राव,1\nओम पाल,2\nज़ोया खान,3\nकुल,3"
    api.put(f"{room.url}/class-list", data={"file": attached({"9.csv": listed})})
    assert [one["name"] for one in api.get(f"{room.url}/missing").json["items"]] == ["ज़ोया खान"]
