import zipfile
from io import BytesIO

import pytest
from tests.chat.talk import CHESS, ESSAY, FAIR, KITES, Talk
from tests.servers import on_both_databases
from tests.web.work import new_collection

from milaan_web.chat.registry import all_requests


@pytest.fixture
def talk(api):
    return Talk(api)


def documents_in(api):
    collections = api.get("/api/v1/collections").json["items"]
    pages = [api.get(f"/api/v1/collections/{c['id']}/documents").json for c in collections]
    return sorted(document["name"] for page in pages for document in page["items"])


def on_disk(home, words):
    return any(words.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_an_empty_installation_gives_no_score_and_offers_the_examples(talk):
    answer = talk.say(ESSAY)["answer"]
    assert "nothing to compare with" in answer
    assert "Add the example corpus" in answer
    assert "%" not in answer
    turn = talk.say(request="examples")
    assert talk.report(turn)["similarity"] > 0.2
    assert "Searched 8 documents" in turn["answer"]


@on_both_databases
def test_follow_ups_explain_and_change_the_report(talk):
    first = talk.say(request="try-example")
    assert {"why", "sources", "ignore-quotations", "only", "keep", "download", "help"} <= set(
        talk.settled()["suggestions"]
    )
    assert "भारतीय मानसून" in talk.say("kahan se liya hai")["answer"]
    assert "गर्मियों में भारत की धरती" in talk.say("why is passage 1 flagged?")["answer"]
    before = talk.report(first)["similarity"]
    assert "went from" in talk.say("leave out the quotations")["answer"]
    assert talk.report(first)["similarity"] < before
    talk.say("count the quotes again")
    assert talk.report(first)["similarity"] == before


def test_every_request_answers_with_and_without_a_document(api):
    new_collection(api, documents={"fair": FAIR})
    for name in set(all_requests()) - {"unsure"}:
        assert Talk(api).say(request=name)["answer"], name
    # In several chats, since the API gives all of a chat's answers each time.
    names = [name for name in all_requests() if name != "unsure"]
    for at in range(0, len(names), 12):
        talk = Talk(api)
        talk.say(files={"a.txt": FAIR + CHESS, "b.txt": CHESS, "bad.pdf": b"%PDF-1.4"})
        for name in names[at : at + 12]:
            assert talk.say(request=name)["answer"], name


def test_a_request_made_in_mid_check_is_carried_out_afterwards(talk, api):
    new_collection(api, documents={"fair": FAIR})
    talk.send(files={"a.txt": f"{CHESS} “{FAIR}” {KITES}"})
    assert "as soon as" in talk.send("ignore quotations")["answer"]
    assert talk.report(talk.settled()["turns"][-1])["similarity"] == 0


def test_a_stopped_check_can_be_tried_again(talk, api):
    new_collection(api, documents={"fair": FAIR})
    talk.send(FAIR)
    talk.send(request="stop")
    assert "was not checked" in talk.settled()["turns"][0]["answer"]
    assert talk.report(talk.say(request="retry"))["similarity"] == 1


def test_when_unsure_it_asks_and_then_checks(talk, api):
    new_collection(api, documents={"fair": FAIR})
    turn = talk.say("भारत एक विशाल देश है")
    assert (turn["request"], turn["checks"]) == ("unsure", [])
    turn = talk.say(request="check")
    assert talk.report(turn)["text"] == "भारत एक विशाल देश है"
    assert [turn["said"] for turn in talk.settled()["turns"]] == [None]


def test_only_one_collection_searches_again_and_is_remembered(talk, api):
    new_collection(api, "Fairs", {"fair": FAIR})
    games, _ = new_collection(api, "Games", {"chess": CHESS})
    assert talk.report(talk.say(f"{FAIR} {CHESS}"))["similarity"] == 1
    assert "Which collection" in talk.say("only this collection")["answer"]
    report = talk.report(talk.say(request="only", collection_id=games))
    assert [source["name"] for source in report["sources"]] == ["chess"]
    assert talk.report(talk.say(FAIR))["similarity"] == 0
    assert talk.report(talk.say("sirf Fairs me check karo"))["similarity"] == 1


def test_a_zip_is_ranked_and_its_unreadable_file_is_named(talk):
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, text in {
            "asha": FAIR + " " + CHESS,
            "vikram": CHESS,
            "meena": KITES,
            "tarun": "",
        }.items():
            files.writestr(f"{name}.txt", text)
    answer = talk.say("who copied most?", {"class.zip": archive.getvalue()})["answer"]
    assert answer.index("vikram.txt has the highest") < answer.index("asha") < answer.index("meena")
    assert "tarun.txt was not checked" in answer
    assert "no collection, only 2 documents" in talk.say("why meena?")["answer"]


def test_the_rows_of_a_form_go_by_their_writers_names(talk):
    form = f"Name,Answer\nAsha,{FAIR} {CHESS}\nVikram,{CHESS}\nMeena,{KITES}\n"
    assert "Vikram · form.csv" in talk.say(files={"form.csv": form})["answer"]
    assert "Vikram · form.csv" in talk.say("show the sources for Asha")["answer"]


def test_only_asking_adds_to_the_corpus_and_a_namesake_is_not_replaced(talk, api):
    shared, _ = new_collection(api, "Library", {"essay.txt": KITES})
    talk.say(files={"essay.txt": FAIR})
    assert "Which collection" in talk.say("add this to the corpus")["answer"]
    assert documents_in(api) == ["essay.txt"]
    talk.say(request="keep", collection_id=shared)
    assert talk.report(talk.say("add these to Library", {"chess.txt": CHESS}))["similarity"] == 0
    assert documents_in(api) == ["chess.txt", "essay.txt", "essay.txt (2)"]


def test_deleting_a_chat_erases_its_texts(talk, api, home):
    new_collection(api, documents={"kites": KITES})
    talk.say(FAIR)
    assert on_disk(home, "कार्तिक")
    assert api.delete(talk.url).status_code == 204
    assert not on_disk(home, "कार्तिक")


def test_a_repeated_message_is_taken_once(talk, api):
    for _ in range(2):
        api.post(f"{talk.url}/messages", json={"text": FAIR}, headers={"Idempotency-Key": "one"})
    assert api.get("/api/v1/checks").json["total"] == 1
    other = api.post(
        f"{talk.url}/messages", json={"text": CHESS}, headers={"Idempotency-Key": "one"}
    )
    assert other.status_code == 409


def test_another_user_reaches_neither_the_chat_nor_its_collections(talk, api, api_for, member):
    private, _ = new_collection(api, "Secrets", {"fair": FAIR})
    other = api_for(member)
    assert other.get(talk.url).status_code == 404
    assert other.post(f"{talk.url}/messages", json={"text": "help"}).status_code == 404
    theirs = Talk(other)
    theirs.say(FAIR)
    for request in ("only", "keep"):
        assert "Secrets" not in theirs.say(request=request, collection_id=private)["answer"]
    assert documents_in(api) == ["fair"]
