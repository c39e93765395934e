import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.text.folds import fold
from milaan_engine.text.sentences import LONGEST, split_sentences
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.stems import stem
from milaan_engine.text.words import count_words, split_words, word_spans

CASES = json.loads((Path(__file__).parent.parent / "files/sentence_cases.json").read_text("utf-8"))
PIECES = [*"कखगयहिीेंँ़्ाabIl19३.,'|।?\"\n\n  \u200b\u200d\u3164", "डॉ.", "है", "Dr."]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@pytest.mark.parametrize("name", CASES)
def test_sentences_are_split_as_a_reader_would(name):
    text = ("" if "nospace" in name else "\n\n" if name == "heading" else " ").join(CASES[name])
    assert [text[start:end] for start, end in split_sentences(text)] == CASES[name]


@given(TEXTS | st.text())
def test_the_sentences_hold_exactly_the_words_of_the_text(text):
    by_sentence = [
        (start + left, start + right)
        for start, end in split_sentences(text)
        for left, right in word_spans(text[start:end])
    ]
    assert by_sentence == word_spans(text)


@given(TEXTS | st.text())
def test_every_word_has_a_fold(text):
    assert all(word.fold for word in split_words(text))


def test_text_without_full_stops_is_cut_into_pieces():
    text = "पानी जीवन का आधार " * 200
    sizes = [count_words(text[start:end]) for start, end in split_sentences(text)]
    assert sum(sizes) == 800
    assert max(sizes) <= LONGEST


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("हिन्दी", "हिंदी"),
        ("सम्बन्ध", "संबंध"),
        ("गयी", "गई"),
        ("लिये", "लिए"),
        ("ज़रूरी", "जरूरी"),
        ("\u095bरूरी", "ज\u093cरूरी"),
        ("चाँद", "चांद"),
        ("डॉक्टर", "डाक्टर"),
        ("अौर", "और"),
        ("१८,०००", "18000"),
        ("पर्\u200bया\u3164वरण", "पर्यावरण"),
        ("W\u0430t\u0435r", "water"),
        ("ｗａｔｅｒ", "water"),
    ],
)
def test_spellings_of_one_word_share_a_fold(one, other):
    assert [word.fold for word in split_words(one)] == [fold(other)]


@pytest.mark.parametrize(("one", "other"), [("दिन", "दीन"), ("अन्य", "अंय"), ("4.5", "45")])
def test_different_words_keep_different_folds(one, other):
    assert fold(one) != fold(other)


@pytest.mark.parametrize(
    "words", ["लड़की लड़कियाँ लड़कियों", "उड़ उड़े उड़ता", "city cities", "run running"]
)
def test_inflections_share_a_stem(words):
    assert len({stem(word.fold) for word in split_words(words)}) == 1


@pytest.mark.parametrize("words", ["दिल्ली Delhi dilli", "वॉशिंगटन Washington", "स्टेशन station"])
def test_a_name_sounds_the_same_in_both_scripts(words):
    (key,) = {sound_key(word.fold) for word in split_words(words)}
    assert key


@pytest.mark.parametrize(
    "sentences",
    [
        ["pani bachana jaruri h.", "hume ped lagane chahiye.", "yahi sach hai."],
        ["we must save water.", "it costs approx. ten rupees, etc. and rising... slowly."],
    ],
)
def test_text_without_capitals_is_split(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences
