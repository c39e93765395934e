import pytest
from tests.chat.talk import Talk
from tests.classes.room import OWN, Room, moodle


@pytest.fixture
def room(api):
    room = Room(api)
    room.send({"9.zip": moodle({"Asha": OWN[0], "Bela": OWN[0], "Esha": OWN[4]})})
    return room


def test_students_are_renamed_and_joined_and_each_is_undone(api, room):
    talk, before = Talk(api), room.scores()
    talk.say("rename Esha to Isha Rani")
    assert set(room.scores()) == {"Asha", "Bela", "Isha Rani"}
    talk.say("आशा और बेला एक ही छात्र हैं")
    assert room.scores() == {"Asha": 0, "Isha Rani": 0}
    talk.say("undo")
    talk.say("undo")
    assert room.scores() == before


def test_the_class_list_the_receipt_and_a_verdict(api, room):
    talk = Talk(api)
    assert "need the class list" in talk.say("who has not handed in?")["answer"]
    listed = talk.say("this is the class list", {"list.csv": "Name\nAsha\nBela\nEsha\nKabir\n"})
    assert "Nothing handed in: Kabir" in listed["answer"]
    assert "3 new" in talk.say("show the receipt")["answer"]
    talk.say("mark Bela as plagiarism")
    assert [row["student"] for row in room.rows() if row["verdict"]] == ["Bela"]
