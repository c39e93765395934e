import pytest
from tests.chat.talk import CHESS, FAIR, KITES, Talk
from tests.servers import on_both_databases
from tests.web.work import new_collection

FILES = {"Ravi Kumar.txt": KITES, "Ravi Singh.txt": f"{FAIR} {CHESS}", "Asha.txt": CHESS}


@pytest.fixture
def talk(api):
    new_collection(api, documents={"fair": FAIR})
    return Talk(api)


def verdicts(talk, sent):
    return [talk.report(sent, at)["verdict"] for at in range(len(sent["checks"]))]


@pytest.mark.parametrize("note", ["check the uploaded file", "मैंने निबंध डाला है, जाँच करो", "उफ़"])
def test_a_file_that_is_sent_is_checked_and_its_note_is_not(talk, api, note):
    talk.say(note, {"a.txt": CHESS})
    assert talk.report(talk.settled()["turns"][0])["similarity"] == 0
    assert api.get("/api/v1/checks").json["total"] == 1
    assert talk.report(talk.say(CHESS))["similarity"] == 0


def test_names_in_hindi_choose_the_pair(talk):
    sent = talk.say(files=FILES)
    turn = talk.say("रवि सिंह और आशा की तुलना करो")
    assert turn["checks"] == sent["checks"][1:]
    assert "100%" in turn["answer"]
    assert talk.say("compare the first and the third")["checks"] == sent["checks"][::2]


def test_where_two_documents_fit_it_asks_and_a_button_answers(talk):
    sent = talk.say(files=FILES)
    for message in (
        "mark Ravi as plagiarism",
        "mark it as plagiarism",
        "mark Suresh as plagiarism",
    ):
        turn = talk.say(message)
        assert "which document do you mean" in turn["answer"]
    assert verdicts(talk, sent) == [None, None, None]
    talk.say(request=turn["reading"], turn_id=turn["id"], check_id=sent["checks"][1])
    talk.say("आशा को ठीक मार्क करो")
    assert verdicts(talk, sent) == [None, "plagiarism", "fine"]


def test_the_second_one_is_the_second_of_the_last_list(talk):
    sent = talk.say(files=FILES)["checks"]
    assert talk.say("what about the first one?")["checks"] == sent[:1]
    talk.say("who copied most?")
    assert talk.say("what about the last one?")["checks"] == sent[:1]


@on_both_databases
def test_a_comparison_is_a_view_of_the_two_checks(talk, api, client, home):
    first, second = talk.say(f"{KITES} {CHESS}"), talk.say(CHESS)
    turn = talk.say("compare these two")
    assert "100%" in turn["answer"]
    assert turn["checks"] == first["checks"] + second["checks"]
    assert api.get("/api/v1/checks").json["total"] == 2
    assert talk.report(second)["similarity"] == 0
    one, other = turn["checks"]
    address = f"/chat/{talk.id}/pair?turn={turn['id']}&one={other}&other={one}"
    assert "मकर संक्रांति" in client.get(address).text
    talk.say(request="verdict-discuss", check_id=other)
    assert talk.report(second)["verdict"] == "discuss"

    api.delete(f"/api/v1/checks/{one}")
    assert client.get(address).status_code == 404
    files = [path for path in home.rglob("*") if path.is_file()]
    assert not any("संक्रांति".encode() in path.read_bytes() for path in files)


def test_two_texts_are_compared_with_no_corpus_at_all(api):
    talk = Talk(api)
    talk.say(CHESS)
    talk.say(CHESS)
    assert "100%" in talk.say("compare these two")["answer"]


def test_one_file_twice_is_one_check_but_under_two_names_it_is_two(talk, api):
    first = talk.say(files={"a.txt": CHESS})
    again = talk.say(files={"a.txt": CHESS})
    assert again["checks"] == first["checks"]
    assert "sent twice" in again["answer"]
    both = talk.say(files={"a.txt": CHESS, "b.txt": CHESS})
    assert [talk.report(both, at)["similarity"] for at in (0, 1)] == [1, 1]
    assert api.get("/api/v1/checks").json["total"] == 2


def test_a_first_send_that_is_repeated_starts_one_chat(client, api):
    places = {client.post("/chat", data={"text": FAIR, "once": "key"}).location for _ in range(2)}
    assert len(places) == 1
    assert api.get("/api/v1/checks").json["total"] == 1


@pytest.mark.parametrize(
    "message", ["ignore quotes for Suresh", "सुरेश के उद्धरण छोड़ दो", "add Suresh's essay to Archive"]
)
def test_a_change_for_someone_unknown_is_not_made_to_another(talk, api, message):
    new_collection(api, "Archive")
    talk.say(files=FILES)
    talk.say("show Asha's report")
    turn = talk.say(message)
    assert not turn["changed"]
    assert "Ravi Kumar.txt" in turn["answer"]


def test_a_source_is_excluded_for_the_student_who_is_named(talk):
    sent = talk.say(files=FILES)
    talk.say("show Asha's report")
    turn = talk.mean("exclude-source", "exclude the fair source for Ravi Singh")
    assert (turn["changed"], turn["checks"]) == (True, sent["checks"][1:2])
    assert talk.report(sent, 2)["similarity"] == 1


def test_a_source_is_restored_by_the_number_that_it_had(api):
    new_collection(api, documents={"kites": KITES, "fair": FAIR})
    talk = Talk(api)
    talk.say(f"{FAIR} {CHESS} {KITES}")
    assert "kites is left out" in talk.say("exclude source 2")["answer"]
    talk.say("exclude source 1")
    assert "kites counts again" in talk.say("restore source 2")["answer"]


def test_an_unknown_name_shows_every_pair(talk):
    sent = talk.say(files=FILES)
    talk.say("show Asha's report")
    assert talk.mean("compare", "compare both Ravis")["checks"] == sent["checks"]


def test_a_late_file_makes_no_first_assignment(talk, api):
    assert talk.say("one more came late", {"Asha.txt": CHESS})["request"] == "check"
    assert api.get("/api/v1/assignments").json["total"] == 0
