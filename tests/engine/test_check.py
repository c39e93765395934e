from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.engine.matching import matches_in

from milaan_engine.errors import MilaanError
from milaan_engine.results import LONE_SENTENCE
from milaan_engine.text.words import word_spans

ESSAY = (Path(__file__).parent.parent / "files/essay.txt").read_text("utf-8")
LIGHTHOUSE = (
    "The old lighthouse was built of granite in 1862 after a storm wrecked eleven fishing boats. "
    "Its keeper climbed two hundred steps every evening to light the oil lamp."
)
LETTER = "सेवा में, श्रीमान प्रधानाचार्य महोदय। सविनय निवेदन है कि मैं आपके विद्यालय का छात्र हूँ।"
SOURCES = [ESSAY, LIGHTHOUSE, LETTER]
OWN = "पिछले रविवार हम सब दादी के साथ मेला देखने गए और वहाँ मैंने लकड़ी का लट्टू खरीदा।"
SENTENCE = "छत पर गिरने वाली बूँदें अब पाइप द्वारा एक बड़े कुंड में पहुँचती हैं।"


def matches(text, sources=SOURCES):
    """Those that the report shows, counted or not."""
    return [match for match in matches_in(text, sources) if match.excluded in (None, LONE_SENTENCE)]


@pytest.mark.parametrize(
    ("reused", "source", "kind"),
    [
        (SENTENCE, 0, "copied"),
        ("छत पर गिर\u200bने वाली बूंदें अब पाइप द्वारा एक बडे कुण्ड में पहुंचती हैं |", 0, "copied"),
        (
            "कारखानों से निकलने वाला गंदा द्रव नदियों को ज़हरीला कर देता है, "
            "जिसका सेहत और खेती दोनों पर बुरा असर होता है।",
            0,
            "reworded",
        ),
        ("उसका रखवाला हर शाम तेल का दीपक जलाने के लिए दो सौ सीढ़ियाँ चढ़ता था।", 1, "translated"),
        (
            "The polluted liquid from industries makes rivers poisonous, "
            "which harms both health and agriculture.",
            0,
            "translated",
        ),
        (
            "उद्योगों का दूषित तरल दरियाओं को ज़हरीला करता है, जो सेहत और खेती के लिए नुकसानदेह है।",
            0,
            "reworded",
        ),
        ("chhat pr girne wali bunde ab pipe dwara bade kund me pahuchti h.", 0, "reworded"),
        (
            "Vaigyanik drishti se bhujal ka girta star rashtriya chinta ka vishay hai.",
            0,
            "reworded",
        ),
    ],
    ids=[
        "copy",
        "disguise",
        "rewording",
        "from English",
        "from Hindi",
        "synonyms",
        "chat",
        "romanised",
    ],
)
def test_reuse_is_found_and_the_text_around_it_is_not(reused, source, kind):
    text = f"{OWN} {reused} {OWN}"
    (match,) = matches(text)
    assert (text[match.start : match.end], match.source) == (reused, source)
    assert match.kind == kind
    for link in match.links:
        assert match.start <= link.a[0] < link.a[1] <= match.end
        assert match.source_start <= link.b[0] < link.b[1] <= match.source_end


def test_a_copied_part_is_marked_without_the_sentence_around_it():
    part = "उद्योगों से निकलने वाला प्रदूषित द्रव नदियों को विषैला बनाता है"
    text = f"कल रात खाना खाते समय मेरे चाचा बोले {part} तो छोटी बहन ज़ोर ज़ोर से हँसने लगी।"
    (match,) = matches(text)
    assert text[match.start : match.end] == part
    assert ESSAY[match.source_start : match.source_end] == part


def test_a_copy_that_runs_into_a_translation_keeps_its_own_source():
    part = "से निकलने वाला प्रदूषित द्रव नदियों को विषैला"
    translation = (
        "पुराना लाइटहाउस 1862 में ग्रेनाइट से बनाया गया था, जब एक तूफ़ान ने मछली पकड़ने की ग्यारह "
        "नौकाओं को नष्ट कर दिया था।"
    )
    text = f"{part} {translation}"
    found = {match.source: text[match.start : match.end] for match in matches(text)}
    assert found[0] == part
    assert found[1] in translation


def test_merged_sentences_are_found():
    text = (
        "After a storm destroyed eleven fishing boats a granite lighthouse went up in 1862, and "
        "each evening its keeper walked up two hundred steps to light the lamp."
    )
    (match,) = matches(text)
    assert (match.start, match.end) == (0, len(text))
    assert (match.source_start, match.source_end) == (0, len(LIGHTHOUSE))


def test_a_split_sentence_is_found():
    text = "ग्रामीण क्षेत्रों में स्थिति और भी कठिन है। वहाँ स्त्रियाँ घड़े भरकर कई किलोमीटर दूर से लाती हैं।"
    assert sum(match.end - match.start for match in matches(text)) > 0.9 * len(text)


def test_a_changed_fact_inside_a_copy_is_named():
    found = matches(ESSAY.replace("३५० परिवारों", "900 परिवारों"))
    assert [match.changes for match in found if match.changes] == [["number"]]


def test_every_source_of_a_passage_is_kept():
    assert [match.source for match in matches(SENTENCE, [SENTENCE, ESSAY, LIGHTHOUSE])] == [0, 1]


def test_text_without_full_stops_is_checked_whole():
    text = " ".join(ESSAY[start:end] for start, end in word_spans(ESSAY))
    assert [(match.start, match.end) for match in matches(text)] == [(0, len(text))]


@pytest.mark.parametrize("text", [OWN, LETTER, "नमस्ते।", "पानी जीवन का आधार"])
def test_own_words_formulas_and_scraps_make_no_match(text):
    assert matches(text) == []


@pytest.mark.parametrize("text", ["… !", "இது ஒரு தமிழ் வாக்கியம் ஆகும். நாங்கள் தண்ணீரைச் சேமிக்க வேண்டும்."])
def test_a_text_that_cannot_be_judged_is_an_error(text):
    with pytest.raises(MilaanError):
        matches(text)


@settings(max_examples=25)
@given(st.integers(0, 200), st.integers(14, 40))
def test_any_copied_stretch_is_covered(first, length):
    spans = word_spans(ESSAY)[first : first + length]
    text = f"{OWN} {ESSAY[spans[0][0] : spans[-1][1]]}"
    covered = {link.a for match in matches(text) for link in match.links}
    # A function word or two at either end may belong to the sentence beside the copy.
    assert covered >= set(word_spans(text)[-length + 2 : -2])
