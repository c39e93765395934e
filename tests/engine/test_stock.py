import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.languages import LANGUAGES
from milaan_engine.stock import stock_spans


def phrases(text):
    return [text[start:end] for start, end in stock_spans(text)]


@pytest.mark.parametrize(
    "text",
    [
        "आपका बहुत-बहुत धन्यवाद",
        "मैं आपके विद्यालय की कक्षा दस की छात्रा हूं",
        "अतः आपसे निवेदन है कि मुझे तीन दिन का अवकाश प्रदान करने की कृपा करें",
        "सेवा में,\nश्रीमान प्रधानाचार्य जी,\nराजकीय विद्यालय, मेरठ\n"
        "विषय: अवकाश हेतु प्रार्थना-पत्र।\nमहोदय,\nसविनय निवेदन है कि",
        "अब पछताये होत क्या, जब चिडिया चुग गयी खेत",
        "पुलिस ने मामला दर्ज कर जांच शुरू कर दी है",
        "With due respect, I beg to state that I am a student of class nine of your school",
        "Where there is a will, there is a way",
    ],
)
def test_a_formula_is_one_span_whatever_its_spelling_and_slots(text):
    assert phrases(text) == [text]


def test_only_the_phrase_is_marked_in_any_inflection():
    text = "सेना ने दुश्मन के दांत खट्टे करके चौकी जीत ली। The ministry declined to comment on Monday."
    assert phrases("वे कंधे से कंधा मिलाते हुए चले") == ["कंधे से कंधा मिलाते"]
    assert phrases(text)[-1] == "declined to comment"


def test_ordinary_prose_is_not_stock():
    assert phrases("गंगा गंगोत्री हिमनद से निकलती है। वह देश की सेवा में लगा रहा। Bees dance.") == []


def test_a_slot_does_not_cross_a_sentence_end():
    assert phrases("मुझे घर जाना है। कल का अवकाश देने की कृपा करें") == ["देने की कृपा करें"]


def test_every_listed_phrase_finds_itself():
    lists = [file for language in LANGUAGES for file in language.stock_phrases]
    lines = [line for file in lists for line in file.read_text("utf-8").splitlines()]
    entries = [line for line in lines if not line.startswith("#")]
    assert len(entries) > 500
    for entry in entries:
        assert all(item.startswith("(") == item.endswith(")") for item in entry.split()), entry
        text = " ".join(item.strip("()").split("/")[-1] for item in entry.split())
        text = text.replace("…", "xyz")
        assert phrases(text) == [text], entry


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["सेवा", "में", "महोदय", "जी", "।", "thank", "you", "x"])))
def test_spans_are_ordered_and_apart(words):
    ends = [end for span in stock_spans(" ".join(words)) for end in span]
    assert ends == sorted(set(ends))
