"""What the pages can do, the chat can. The words are given their reading, to test the handlers."""

import re
from html import unescape

import pytest
from tests.chat.talk import CHESS, FAIR, KITES, Talk
from tests.classes.room import Room, attached
from tests.reading.samples import line, pdf
from tests.web.work import new_collection

from milaan_store.users.models import User
from milaan_web.chat.understanding.lengths import shortest_match
from milaan_web.chat.understanding.naming import mentions


@pytest.fixture
def talk(api):
    new_collection(api, "Library", {"मानसून": FAIR, "Shatranj": CHESS})
    talk = Talk(api)
    talk.first = talk.say(files={"Asha.txt": f"{KITES} {FAIR} {KITES[::-1]}। {CHESS}"})
    return talk


def reasons(talk):
    record = talk.report(talk.first)["exclusion_record"]
    return sorted(one["reason"] for one in record)


def test_an_exclusion_keeps_its_reason_through_undo(talk):
    turn = talk.mean("exclude-source", "drop the monsoon source because source 2 is older")
    assert "मानसून is left out" in turn["answer"]
    assert reasons(talk) == ["source 2 is older"]
    assert "Why leave it out?" in talk.mean("exclude-source", "exclude Shatranj")["answer"]
    assert "No reason given" in talk.say(request="certificate")["answer"]
    talk.mean("exclusion-reason", "reason: the set textbook")
    both = ["source 2 is older", "the set textbook"]
    assert reasons(talk) == both
    talk.say(request="reset")
    talk.say(request="undo")
    assert reasons(talk) == both
    talk.say(request="undo")
    assert reasons(talk) == ["", "source 2 is older"]


@pytest.mark.parametrize(
    ("message", "shortest"),
    [
        ("ignore matches under 10 words", 10),
        ("ignore matches of up to 14 words", 15),
        ("14 शब्दों तक के मिलान छोड़ दो", 15),
        ("count only matches over 20 words", 21),
        ("count only matches of 20 words or more", 20),
        ("सिर्फ़ 20 शब्द से ज़्यादा वाले गिनो", 21),
        ("ignore matches over 50 words", None),
        ("ignore only those longer than 50 words", None),
        ("50 शब्दों से बड़े मिलान मत गिनो", None),
        ("50 words se zyada wale hata do", None),
    ],
)
def test_a_length_is_read_the_way_round_that_it_was_said(message, shortest):
    assert shortest_match(message) == shortest


def test_long_matches_are_not_left_out(talk):
    turn = talk.mean("min-words", "ignore matches over 50 words")
    assert not turn["changed"]
    assert "not long ones" in turn["answer"]


def test_an_english_spelling_finds_its_hindi_title():
    assert mentions("the monsoon source", ["गंगा", "भारत में मानसून"]) == [[1]]


def test_files_become_one_thesis_and_are_parted_again(api, talk):
    pages = {f"ch{n}.pdf": pdf(line(f"The well of house {n} is dry by May.")) for n in (10, 2)}
    sent = talk.say(files=pages)
    joined = talk.mean("one-thesis", 'check these as one thesis "Wells"')
    assert "in this order: ch2.pdf · ch10.pdf" in joined["answer"]
    address = f"/api/v1/checks/{joined['checks'][0]}"
    assert "pages of Wells" in talk.say(request="original-pages")["answer"]
    assert talk.say(request="undo")["checks"] == sent["checks"]
    assert api.get(address).status_code == 404


def test_hand_in_is_opened_and_closed_and_never_at_the_wrong_time(api):
    room, talk = Room(api), Talk(api)

    def is_open():
        return api.get(f"{room.url}/hand-in").json.get("takes_work", False)

    for words in ("open hand-in until Friday", "open hand-in for Class 10"):
        assert not talk.mean("class-open", words)["changed"]
    opened = talk.mean("class-open", "open hand-in for Class 9")
    assert api.get(f"{room.url}/hand-in").json["url"] in opened["answer"]
    for words in ("close hand-in at 5 pm", "जमा करना कल बंद करना"):
        assert not talk.mean("class-close", words)["changed"]
    assert is_open()
    talk.say(request="class-close")
    assert not is_open()
    talk.say(request="undo")
    assert is_open()
    talk.say(request="undo")
    assert not is_open()


def test_the_forms_of_a_class_work_from_the_chat(college, api, client, session):
    session.add(User(name="officer", is_officer=True))
    session.commit()
    room, talk = Room(api), Talk(api)
    room.send({"form.csv": f"Name,Friend,Essay\nAsha,Bela,{FAIR}\nRavi,Esha,{CHESS}\n"})
    talk.mean("class-pool", 'add it to the pool as "BA Hindi"')
    talk.say(request="class-receipt")
    talk.mean("refer", "refer Ravi because it reads like Asha's")
    talk.press(client, "/pool")
    assert api.get(room.url).json["pool_course"] == "BA Hindi"
    case = talk.press(client, "/case").location
    assert "it reads like Asha's" in unescape(client.get(case).text)
    talk.press(client, "/tables/1", name="Friend")
    room.settle()
    assert set(room.scores()) == {"Bela", "Esha"}
    ids = re.findall(r' id="([^"]+)"', client.get(f"/chat/{talk.id}").text)
    assert len(ids) == len(set(ids))


def test_a_name_in_a_reason_gets_no_verdict(talk):
    ravi = talk.say(files={"Ravi.txt": CHESS})
    asks = talk.mean("verdict-plagiarism", "it is plagiarism because he copied from Asha")
    assert not asks["changed"]
    talk.mean("verdict-plagiarism", "mark Ravi as plagiarism because he copied from Asha")
    assert talk.report(ravi)["note"] == "he copied from Asha"
    assert talk.report(talk.first)["verdict"] is None
    talk.say(request="undo")
    assert not talk.report(ravi)["note"]
    assert len(talk.mean("ignore-quotations", "सबके उद्धरण छोड़ दो")["checks"]) == 2


def test_a_question_waits_for_its_class_and_knows_the_late_files(api):
    room, talk = Room(api), Talk(api)
    api.post(f"{room.url}/submissions", data={"file": attached({"Asha.txt": FAIR})})
    talk.send(request="class-groups")
    assert "Asha" in talk.say(request="most")["answer"]
    room.hand_in(Bela=CHESS)
    assert "Bela" in talk.say(request="most")["answer"]
    assert "Bela" in Talk(api).say("who copied most in Class 9?")["answer"]
    assert "This is about Bela" in Talk(api).say("why was Bela flagged?")["answer"]
