import pytest
from tests.reading.samples import ENGLISH, ESSAY, PARAGRAPHS

from milaan_engine.reading import read_text
from milaan_engine.text.words import split_words


def folds(text):
    return [word.fold for word in split_words(text)]


@pytest.mark.parametrize("text", [PARAGRAPHS[1], ENGLISH], ids=["hindi", "english"])
@pytest.mark.parametrize("character", "\u200b\u200c\u200d\u2060\ufeff\xad\u034f\u200e\u3164")
def test_invisible_characters_are_flagged_and_change_no_word(text, character):
    reading = read_text("a", " ".join(w[0] + character + w[1:] for w in text.split()))
    assert [flag.code for flag in reading.flags] == ["invisible-characters"]
    assert folds(reading.text) == folds(text)


@pytest.mark.parametrize(
    ("text", "letter", "twin"),
    [(ENGLISH, "o", "о"), (ENGLISH, "e", "ｅ"), (PARAGRAPHS[1], "र", "ર")],
)
def test_look_alike_letters_are_flagged_and_change_no_word(text, letter, twin):
    reading = read_text("a", text.replace(letter, twin))
    assert [flag.code for flag in reading.flags] == ["look-alike-letters"]
    assert folds(reading.text) == folds(text)


def test_a_flag_covers_the_words_it_is_about():
    text = ENGLISH.replace("coast", "cоast")
    [flag] = read_text("a", text).flags
    assert text[flag.start : flag.end] == "cоast"


@pytest.mark.parametrize(
    "text",
    [
        ESSAY.replace("्", "्\u200d"),
        ESSAY.replace("्", "्\u200c"),
        ESSAY.replace("ि", "ि\u200d"),
        ESSAY.replace(" ", " \u200b"),
        "An inter\xadnational team, 👩\u200d🔬, found NF-κB and TNFα in Москва and Diyarbakır.",
        "रवींद्रनाथ ने লিখেছেন লিখা और ગાંધી ने पढ़ा।",
    ],
    ids=["joiner", "non-joiner", "converted", "web page", "english", "quotation"],
)
def test_honest_text_raises_no_flag(text):
    assert read_text("a", text).flags == []
