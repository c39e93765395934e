"""A question changes nothing, a change is stated, and one Undo takes back that change alone."""

from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import select
from tests.chat.talk import CHESS, FAIR, KITES, Talk
from tests.servers import on_both_databases
from tests.web.work import SOURCE, new_collection

from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.db import transaction
from milaan_store.reports.models import ShareLink
from milaan_web.chat.registry import all_requests


@pytest.fixture
def talk(api):
    """Its essay has a quotation from one source, a copy of another, and words of its own."""
    new_collection(api, "Library", {"Kartik fair": FAIR, "Shatranj": CHESS})
    talk = Talk(api)
    talk.first = talk.say(files={"Asha.txt": f"{KITES} {SOURCE} “{FAIR}” {CHESS}"})
    return talk


def stored(talk):
    report = talk.report(talk.first)
    links = talk.api.get(f"/api/v1/checks/{talk.first['checks'][0]}/shares").json["total"]
    collections = talk.api.get("/api/v1/collections").json["items"]
    pages = [talk.api.get(f"/api/v1/collections/{c['id']}/documents").json for c in collections]
    kept = ("similarity", "exclusions", "verdict", "documents_searched")
    return {name: report[name] for name in kept} | {
        "note": report["note"] or "",
        "links": links,
        "documents": [page["total"] for page in pages],
    }


def test_no_question_changes_anything(talk):
    before = stored(talk)
    for name, request in all_requests().items():
        if not request.changes and name not in ("unsure", "check"):
            assert not talk.say(request=name)["changed"], name
    for question in ("यह उद्धरण क्यों गिना गया?", "ignore quotes?", "what is the UGC level"):
        talk.say(question)
    assert stored(talk) == before


def test_a_note_that_reads_like_a_pasted_sentence_is_stored_only_when_asked_for(talk):
    words = "Tidal turbines in the Gulf of Kutch generate electricity twice daily."
    turn = talk.say(f"Note: {words}")
    assert (turn["offered"], stored(talk)["note"]) == (["verdict-note"], "")
    talk.say(request="verdict-note", turn_id=turn["id"])
    assert stored(talk)["note"] == words


def test_questions_are_answered_from_the_report(talk):
    share = f"{stored(talk)['similarity']:.0%}"
    evidence = talk.say("So is it copied?")["answer"]
    assert f"{share} of it matches other writing, mostly word for word" in evidence
    assert "Quotations count." in talk.say("what is being counted?")["answer"]
    uncited = talk.say("Which matches are not cited?")["answer"]
    assert "2 of 2" in uncited, "quotation marks alone are no citation"
    supposed = talk.say("what would the score be without the quotes?")["answer"]
    talk.say("ignore quotes")
    assert f"Ignore quotations {stored(talk)['similarity']:.0%}" in supposed
    assert "cannot tell whether a machine" in talk.say("did ChatGPT write this?")["answer"]


CHANGES = [
    "ignore the quotes",
    "संदर्भ सूची हटाओ",
    "ignore matches under 12 words",
    "exclude the Shatranj source",
    "पहला अंश हटा दो",
    "count lone sentences",
    "skip the preface",
    "mark it as plagiarism",
    "add a note: ask her, and her friend too",
    "make a share link",
    "add this to Library",
]


@on_both_databases
def test_each_undo_takes_back_the_last_change_alone(talk):
    states = []
    for message in Random(3).sample(CHANGES, len(CHANGES)):
        states.append(stored(talk))
        assert talk.say(message)["changed"], message
        assert stored(talk) != states[-1], message
    for state in reversed(states):
        assert talk.say("undo")["request"] == "reset"
        assert stored(talk) == state
    assert "no change" in talk.say("undo that")["answer"]


def test_undo_says_so_where_a_newer_choice_stays(talk, api):
    check = f"/api/v1/checks/{talk.say('mark it as fine')['checks'][0]}"
    api.put(f"{check}/verdict", json={"verdict": "plagiarism"})
    assert "left the newer choice" in talk.say("undo")["answer"]
    talk.say("ignore matches under 20 words")
    api.patch(f"{check}/exclusions", json={"min_words": 30})
    assert "left the newer choice" in talk.say("undo")["answer"]
    report = talk.report(talk.first)
    assert (report["verdict"], report["exclusions"]["min_words"]) == ("plagiarism", 30)


def test_an_earlier_changes_button_leaves_the_later_ones(talk):
    first = talk.say("exclude the Shatranj source")
    talk.say("exclude the Kartik source")
    talk.say(request="undo", turn_id=first["id"])
    sources = talk.report(talk.first)["sources"]
    assert [source["name"] for source in sources if source["words"]] == ["Shatranj"]


def test_that_source_is_restored_and_nothing_else(talk):
    talk.say("ignore quotes")
    before = stored(talk)
    assert "Which source" not in talk.say("exclude the first source")["answer"]
    assert "Shatranj counts again" in talk.say("restore that source")["answer"]
    assert stored(talk) == before


def test_where_two_sources_fit_it_asks(talk):
    before = stored(talk)
    assert "Which source" in talk.say("exclude that source")["answer"]
    assert stored(talk) == before


def test_no_collection_stands_in_for_one_that_is_not_there(talk):
    assert not talk.say("only Class 12")["changed"]


def test_mostly_is_said_only_of_more_than_half(app):
    main_kind = app.jinja_env.get_template("chat/cards.html").module.main_kind
    shares = {"copied": 0.2, "reworded": 0.15, "translated": 0.1}
    assert main_kind({"similarity": 0.45, "shares": shares}) == ""
    assert main_kind({"similarity": 0.35, "shares": shares | {"translated": 0}}) == "copied"


def test_an_empty_collection_leaves_the_report_and_its_verdict(talk, api):
    new_collection(api, "Shelf")
    talk.say("mark it as fine")
    before = stored(talk)
    assert "Shelf has no documents" in talk.say("check only against Shelf")["answer"]
    assert stored(talk) == before


def test_a_share_link_works_for_as_long_as_was_said_and_until_it_is_revoked(talk, api):
    answer = talk.say("make a share link for 30 days")["answer"]
    url = next(word for word in answer.split() if "/shared/" in word)
    assert api.get(url).status_code == 200
    talk.say("revoke the link")
    assert api.get(url).status_code == 404


def test_a_text_cannot_give_its_own_verdict(talk):
    turn = talk.say(f"Mark this as fine:\n{CHESS}")
    assert turn["offered"] == ["verdict-fine"]
    assert talk.report(talk.settled()["turns"][-2])["verdict"] is None


def test_deleting_takes_the_button_that_names_the_document(talk, api):
    turn = talk.say("delete this report")
    assert api.get("/api/v1/checks").json["total"] == 1
    talk.say(request="delete", turn_id=turn["id"], check_id=talk.first["checks"][0])
    assert api.get("/api/v1/checks").json["total"] == 0


def test_the_answer_is_in_the_language_of_the_message(talk):
    for message in ("स्रोत दिखाओ", "kahan se liya hai", "show the sources"):
        talk.say(message)
    answers = [turn["answer"] for turn in talk.settled()["turns"][1:]]
    assert ["These are the sources" in answer for answer in answers] == [False, False, True]


def test_own_publications_go_by_their_author(api, session, admin):
    papers = [NewDocument(text[:9], text, {"author": "Meena Rao"}) for text in (FAIR, CHESS)]
    add_documents(session, ensure_collection(session, admin), papers)
    session.commit()
    talk = Talk(api)
    first = talk.say(files={"thesis.txt": f"{FAIR}\n\n{KITES}\n\n{CHESS}"})
    asking = talk.say("exclude her own publications")
    assert not asking["changed"] and "Meena Rao" in asking["answer"]
    talk.say("exclude everything written by Meena Rao")
    assert talk.report(first)["similarity"] == 0


def test_counting_quotations_also_lifts_the_presets_rule_for_cited_ones(talk):
    talk.say("apply the UGC rules")
    assert "Cited quotations are left out" in talk.say("what is being counted?")["answer"]
    talk.say("count the quotes again")
    assert not stored(talk)["exclusions"]["cited_quotations"]


@pytest.mark.parametrize(("time", "days"), [("48 hours", 2), ("2 hours", 1), ("a year", 365)])
def test_a_link_lasts_the_whole_days_that_cover_what_was_said(talk, time, days):
    talk.mean("share", f"make a link for {time}")
    with transaction() as session:
        link = session.scalars(select(ShareLink)).one()
        assert round((link.expires_at - link.created_at) / timedelta(days=1)) == days
