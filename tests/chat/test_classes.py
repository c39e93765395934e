import re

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


def test_hiding_names_hides_them_in_either_script_and_showing_gives_her_words_back(api, room):
    talk = Talk(api)
    talk.say("rename Esha to Isha Rani")
    talk.say("आशा और bela की तुलना करो")
    talk.say("ईशा रानी की रिपोर्ट दिखाओ")
    typed = [turn["said"] for turn in talk.settled()["turns"]]
    api.patch(room.url, json={"names_hidden": True})
    hidden = [re.sub(r"#\d+", "#", turn["said"]) for turn in talk.settled()["turns"]]
    assert hidden[1:] == ["# और # की तुलना करो", "# की रिपोर्ट दिखाओ"]
    api.patch(room.url, json={"names_hidden": False})
    assert [turn["said"] for turn in talk.settled()["turns"]] == typed


def test_the_class_list_the_receipt_and_a_verdict(api, room):
    talk = Talk(api)
    assert "need the class list" in talk.say("who has not handed in?")["answer"]
    listed = talk.say("this is the class list", {"list.csv": "Name\nAsha\nBela\nEsha\nKabir\n"})
    assert "Nothing handed in: Kabir" in listed["answer"]
    assert "3 new" in talk.say("show the receipt")["answer"]
    talk.say("mark Bela as plagiarism")
    assert [row["student"] for row in room.rows() if row["verdict"]] == ["Bela"]
