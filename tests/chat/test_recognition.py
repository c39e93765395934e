import tomllib
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_web.chat.naming import named_in
from milaan_web.chat.recognition import recognise, split_lead

COLLECTIONS = ["Hindi Wikipedia", "Class 10", "Class 11", "Essays"]
PHRASINGS = tomllib.loads(Path(__file__).with_name("phrasings.toml").read_text(encoding="utf-8"))
ESSAY = "गंगा भारत की सबसे लंबी नदी है और इसका स्रोत हिमालय में गंगोत्री हिमनद है।"


def outcome(message):
    found = recognise(message, COLLECTIONS)
    return found.request if found.kind == "request" else found.kind


def test_each_phrasing_is_taken_for_what_it_is():
    wrong = {
        message: outcome(message)
        for expected, messages in PHRASINGS.items()
        for message in messages
        if outcome(message) != expected
    }
    assert wrong == {}


def test_a_collection_is_named_in_either_script_and_never_guessed():
    assert named_in("केवल विकिपीडिया", COLLECTIONS) == "Hindi Wikipedia"
    assert named_in("only class 11", COLLECTIONS) == "Class 11"
    assert named_in("only the class collection", COLLECTIONS) is None


def test_an_opening_request_is_not_part_of_the_text_but_a_title_is():
    assert split_lead(f"Please check this: {ESSAY}") == ("Please check this", ESSAY)
    for title in ("खोज", "गंगा की खोज", "My first test match"):
        assert split_lead(f"{title}\n{ESSAY}")[0] == ""


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60))
def test_nothing_put_before_an_essay_makes_it_a_request(opening):
    assert recognise(f"{opening} {ESSAY * 3}").kind == "text"
