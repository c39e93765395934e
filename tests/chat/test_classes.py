import re

import pytest
from tests.chat.talk import Talk
from tests.classes.room import OWN, Room, add_source, moodle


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
    talk.say("show Bela's report")
    typed = [turn["said"] for turn in talk.settled()["turns"]]
    api.patch(room.url, json={"names_hidden": True})
    hidden = [re.sub(r"#\d+", "#", turn["said"]) for turn in talk.settled()["turns"]]
    assert hidden[1:] == ["# और # की तुलना करो", "# की रिपोर्ट दिखाओ", "show #'s report"]
    first, second, _ = room.rows()
    room.post(f"submissions/{first['id']}/join", same_as=second["id"])
    api.patch(room.url, json={"names_hidden": False})
    assert [turn["said"] for turn in talk.settled()["turns"]] == typed


def test_undo_leaves_the_sources_and_terms_that_were_set_since(api, client, room):
    talk = Talk(api)
    add_source(api, "Library", OWN[5])
    talk.say("class results")
    assert talk.say("only Library")["changed"]
    client.post(f"/assignments/{room.id}/sources", data={"search": "chosen"})
    assert "left the newer choice" in talk.say("undo")["answer"]
    assert api.get(room.url).json["collection_ids"] == []
    assert talk.say("open hand-in")["changed"]
    api.put(f"{room.url}/hand-in", json={"attempts": 1})
    assert "left the newer choice" in talk.say("undo")["answer"]
    assert api.get(f"{room.url}/hand-in").json["takes_work"]


def test_the_class_list_the_receipt_and_a_verdict(api, room):
    talk = Talk(api)
    assert "need the class list" in talk.say("who has not handed in?")["answer"]
    listed = talk.say("this is the class list", {"list.csv": "Name\nAsha\nBela\nEsha\nKabir\n"})
    assert "Nothing handed in: Kabir" in listed["answer"]
    assert "3 new" in talk.say("show the receipt")["answer"]
    talk.say("mark Bela as plagiarism")
    assert [row["student"] for row in room.rows() if row["verdict"]] == ["Bela"]
