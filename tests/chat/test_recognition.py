import re
from random import Random

import pytest
from fitting.chat.examples import patterns, spelt_out
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_web.chat.registry import all_requests
from milaan_web.chat.understanding.listening import Listener
from milaan_web.chat.understanding.message import understand
from milaan_web.chat.understanding.naming import (
    GIVEN,
    Place,
    mentions,
    named_in,
    places_in,
    with_another_surname,
)
from milaan_web.chat.understanding.recogniser import TEXT, recogniser

COLLECTIONS = ["Hindi Wikipedia", "Class 10", "Class 11", "Essays"]
ESSAY = "गंगा भारत की सबसे लंबी नदी है और इसका स्रोत हिमालय में गंगोत्री हिमनद है।"


def understood(message, attached=False):
    return understand(message, Listener(all_requests(), attached, COLLECTIONS))


def asked(message, attached=False):
    return [heard.request for heard in understood(message, attached).asked]


def changes(message):
    return any(all_requests()[name].changes for name in asked(message))


def test_the_recogniser_was_fitted_on_the_present_messages_and_requests():
    labels = {pattern.label for pattern in patterns()}
    assert labels == set(recogniser().labels)
    named = {name for label in labels - {TEXT} for name in label.split("+")}
    assert named == set(all_requests()) - {"unsure", "keep-in-default"}
    random = Random(1)
    right = [
        next(iter(recogniser().odds(spelt_out(pattern.text, random)))) == pattern.label
        for pattern in patterns()
    ]
    assert sum(right) / len(right) > 0.93


@pytest.mark.parametrize(
    ("message", "requests"),
    [
        ("check again without the quotes", ["ignore-quotations"]),
        ("उद्धरण हटाकर दोबारा जाँचो", ["ignore-quotations"]),
        ("don't ignore quotes", ["count-quotations"]),
        ("count the preface and the equations", ["count-front-matter", "count-equations"]),
        ("equations aur preface hatao", ["ignore-equations", "ignore-front-matter"]),
        ("समीकरण और उद्धरण वापस गिनो", ["count-equations", "count-quotations"]),
        ("could you ignore the quotes?", ["ignore-quotations"]),
        ("यह उद्धरण क्यों गिना गया?", ["why"]),
        ("Which matches are not cited?", ["uncited"]),
        ("don't add this to the corpus", ["leave"]),
        ("report downlaod karni hai", ["download"]),
        ("ignore the quotes and the bibliography", ["ignore-quotations", "ignore-references"]),
        ("ignore quotes and show the sources", ["ignore-quotations", "sources"]),
        ("संदर्भ सूची हटाओ और रिपोर्ट डाउनलोड करो", ["ignore-references", "download"]),
        ("what if I ignore quotes and exclude the first source", ["what-if"]),
        ('new assignment "Why most students copy"', ["class-new"]),
        ("is essay me quotes ignore kar do", ["ignore-quotations"]),
        ("I sent that link to the wrong person, kill it", ["unshare"]),
        ("would you call this plagiarism", ["is-copied"]),
        ("mark it as fine and make a share link", ["verdict-fine", "share"]),
        ("do not mark it as fine and make a share link", ["leave"]),
        ("redo this but skip the quoted bits", ["ignore-quotations"]),
        ('jo " " me hai usko chhod do', ["ignore-quotations"]),
        ("संदर्भ हटाकर पीडीएफ दे दो", ["ignore-references", "download"]),
        ("quotes hata ke kitna bachega", ["what-if"]),
        ("how much do Meera and Tenzin have in common", ["compare"]),
        ("are galti ho gayi undo karo", ["undo"]),
        ("compare the first and the third", ["compare"]),
        ("?", ["help"]),
        ("भारत एक विशाल देश है", ["unsure"]),
    ],
)
def test_a_message_is_taken_for_what_it_is(message, requests):
    assert asked(message) == requests


@pytest.mark.parametrize(
    "message",
    [
        "exclude all sources except the first",
        "search everywhere except Class 10",
        "exclude source 2, not source 1",
        "रवि के अलावा सबको ठीक चिह्नित करो",
        "Asha ko chhodkar sabke quotes hata do",
    ],
)
def test_no_change_is_made_or_offered_for_all_but_one(message):
    assert [(one.request, one.readings) for one in understood(message).asked] == [("unsure", [])]


@pytest.mark.parametrize(
    "message",
    [
        "she says it is plagiarism",
        "maine quotes hata diye the",
        "कल इसे संग्रह में जोड़ूँगी",
        "ok fine",
        "I sent her the link yesterday",
    ],
)
def test_a_remark_changes_nothing(message):
    assert not changes(message)


@pytest.mark.parametrize(
    "sentence",
    [
        "Milk is a good source of calcium for growing children.",
        "The soldiers searched everywhere for the missing prince.",
        "Note that the angles of a triangle add up to 180 degrees.",
        "मेरे दादाजी के पास पुराने सिक्कों का बड़ा संग्रह है।",
        "Dosto ke sath tiffin share karna mujhe pasand hai.",
        'Still, the open-source pioneer argued, "This ban was wrong, and it hurt our members."',
        'The district collector said the new irrigation scheme for farmers "is showing results."',
        'यह "लौह पुरुष" सरदार पटेल द्वारा बारडोली के किसानों से कहा गया था।',
        '"Today we shall raise the canal dispute with the governor (news - web sites)."',
    ],
)
def test_a_sentence_with_a_requests_words_is_checked(sentence):
    assert (asked(sentence), understood(sentence).text) == ([], sentence)


@pytest.mark.parametrize("what", ["उद्धरण", "references", "समीकरण", "दूसरा स्रोत", "उसके अपने लेख"])
def test_no_form_of_a_verb_is_taken_for_its_opposite(what):
    def sides(verbs):
        return {name.partition("-")[0] for verb in verbs for name in asked(f"{what} {verb}")}

    out = ["nikalo", "हटाना", "छोड़ दें", "mat ginna", "न गिनें", "count na karein"]
    back = ["ginna", "गिनें", "count karein", "mat nikalo", "न हटाएँ", "को अनदेखा न करें"]
    assert sides(out).isdisjoint({"count", "restore"})
    assert sides(back).isdisjoint({"ignore", "exclude"})


@pytest.mark.parametrize("what", ["quotations", "references"])
def test_a_denial_turns_a_request_into_its_opposite(what):
    hindi = {"quotations": "उद्धरण", "references": "संदर्भ सूची"}[what]
    leave_out = [f"ignore the {what}", f"don't count {what}", f"{hindi} हटाओ", f"{hindi} मत गिनो"]
    count = [f"count the {what}", f"don't ignore {what}", f"{hindi} भी गिनो", f"{what} mat hatao"]
    assert [asked(message) for message in leave_out] == [[f"ignore-{what}"]] * 4
    assert [asked(message) for message in count] == [[f"count-{what}"]] * 4


def test_a_correction_never_changes_what_it_rules_out():
    assert "ignore-quotations" not in asked("quotes nahi references hatao")
    assert "ignore-references" not in asked("not the references, ignore the quotes")


def test_no_request_changes_anything_once_it_is_put_as_a_question():
    random, questions = (
        Random(2),
        {
            "en": ["should I {}?", "what happens if I {}", "did you {}?", "why {}"],
            "hi": ["{} तो क्या होगा?", "agar {} to", "{} क्यों?"],
        },
    )
    orders = [
        p for p in patterns() if p.label in all_requests() and all_requests()[p.label].changes
    ]
    messages = [
        random.choice(questions[p.language]).format(spelt_out(p.text, random)) for p in orders
    ]
    # After a comma or the like, the message goes on with an order of its own, or with a note.
    plain = [m for m in messages if not (re.search("[,.:।?].| but |xname", m) or GIVEN.search(m))]
    assert len(plain) > 200
    assert list(filter(changes, plain)) == []


@pytest.mark.parametrize(
    "message",
    [
        f"Please check this: {ESSAY}",
        f"इसे जाँचो\n{ESSAY}",
        f"Hello sir, this is my student's homework. Please check it for copying.\n\n{ESSAY}",
        f"{ESSAY}\n\nis this copied? thanks",
        f"ye copy hai kya? {ESSAY}",
        f"check this but do not add it to the corpus: {ESSAY}",
        f"{ESSAY}\nPlease tell me if this is copied, I have to return it tomorrow. Thanks!",
        f"{ESSAY}\n\nPlease check this.\nRegards,\nMrs Iyer",
    ],
)
def test_a_covering_note_is_no_part_of_the_text(message):
    assert understood(message).text == ESSAY


def test_a_text_in_quotation_marks_is_told_from_its_note():
    assert understood(f'is this copied "{ESSAY}"').text == f'"{ESSAY}"'
    assert understood(f'"{ESSAY}"\nplease check this').text == f'"{ESSAY}"'


@pytest.mark.parametrize("note", ["Dear Milaan,", "Dear Milaan, could you check it please?"])
def test_a_salutation_hands_nothing_in(note):
    assert asked(note, attached=True) == ["check"]


@pytest.mark.parametrize("title", ["खोज", "गंगा की खोज", "My first test match", "Why do we copy?"])
def test_a_title_is_part_of_the_text(title):
    assert understood(f"{title}\n{ESSAY}").text == f"{title}\n{ESSAY}"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60), st.booleans())
def test_nothing_put_before_an_essay_keeps_it_from_being_checked(opening, attached):
    essay = " ".join([ESSAY] * 6)
    assert essay in understood(f"{opening} {essay}".strip(), attached).text


def test_a_name_is_found_in_either_script_and_never_guessed():
    assert named_in("केवल विकिपीडिया", COLLECTIONS) == 0
    assert named_in("only class 11", COLLECTIONS) == 2
    assert named_in("only the class collection", COLLECTIONS) is None
    files = ["Ravi Kumar.docx", "Ravi Singh.docx", "आशा.txt", "Karan.pdf", "report.txt", "1.txt"]
    assert mentions("रवि सिंह और Asha's essay", files) == [[1], [2]]
    assert mentions("रवि", files) == [[0, 1]]
    assert mentions("report download karna hai, passage 1", files) == []


def test_a_namesake_with_another_surname_is_somebody_else():
    assert with_another_surname("make a link for Asha Gupta", "Asha Verma.docx")
    assert not with_another_surname("make a link for Asha today", "Asha Verma.docx")
    assert not with_another_surname("आशा वर्मा का लिंक", "Asha Verma.docx")


def test_an_essay_that_is_pasted_beside_a_file_is_checked_too():
    essay = " ".join([ESSAY] * 4)
    assert understood(essay, attached=True).text == essay


def test_a_place_is_read_with_its_noun():
    kinds = "passage", "source", "document", "one"
    assert places_in("तीसरा अंश", *kinds) == [Place("passage", 3)]
    assert places_in("source no 2 of the last one", *kinds) == [
        Place("source", 2),
        Place("one", -1),
    ]
    assert [place.number for place in places_in("sources 1, 2 and 4", *kinds)] == [1, 2, 4]
    assert places_in("source 1 and 10 words", *kinds) == [Place("source", 1)]
    assert places_in("ek dusre ke essay, source hata do", *kinds) == []


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("show the sources", "en"),
        ("source dikhao", "hi"),
        ("स्रोत", "hi"),
        ("pdf", None),
        ("dashboard", None),
        ("qr code dikhao", "hi"),
        ("new assignment “कक्षा 9”", "en"),
        ("search only in पुराने निबंध", "en"),
        ("note: उससे कल बात करनी है और फिर देखना है", None),
        ("“Show the sources of the story” naam ki class banao", "hi"),
    ],
)
def test_the_language_of_a_message(message, language):
    assert Listener({}, names=["पुराने निबंध"]).language_of(message) == language
