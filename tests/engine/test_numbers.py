import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.text.number_words import VALUES
from milaan_engine.text.numbers import read_numbers
from milaan_engine.text.words import split_words


def find_numbers(text):
    return list(read_numbers(text, split_words(text)))


def values(text):
    return [number.value for number in find_numbers(text)]


@pytest.mark.parametrize(
    ("value", "forms"),
    [
        (20, "20|२०|बीस|twenty|Twenty|20वीं|बीसवीं|20th|twentieth"),
        (6, "छह|छः|six"),
        (15, "पंद्रह|पन्द्रह"),
        (47, "सैंतालीस|forty-seven|forty seven"),
        (99, "निन्यानवे|निन्यानबे"),
        (3.5, "3.5|३.५|साढ़े तीन|साढे 3"),
        (150, "डेढ़ सौ|एक सौ पचास|one hundred and fifty"),
        (1947, "उन्नीस सौ सैंतालीस|एक हज़ार नौ सौ सैंतालीस"),
        (110_000, "1.1 लाख|1,10,000|110,000|one hundred ten thousand"),
        (125_000, "सवा लाख|एक लाख 25 हजार"),
        (175_000, "पौने दो लाख"),
        (250_000, "ढाई लाख|दो लाख पचास हज़ार|2.5 lakh"),
        (1_000_000, "10 लाख|1 million|१०,००,०००|दस लाख|10लाख|million"),
        (2e10, "दो हज़ार करोड़|20 अरब|20 billion|20bn"),
    ],
)
def test_forms_of_one_number(value, forms):
    for form in forms.split("|"):
        assert find_numbers(form) == [(0, len(form), value)], form


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("वह एक अच्छा लड़का है", []),
        ("एक साल बाद", [1]),
        ("No one came", []),
        ("मुझे किताब दो।", []),
        ("उसे जाने दो भाई", []),
        ("उनमें से दो की मौत हुई", [2]),
        ("दो किताबें दो", [2]),
        ("सऊदी अरब और अरब सागर", []),
        ("हज़ारों लोग", []),
        ("दो-तीन दिन", [2, 3]),
        ("10 लाख-20 लाख", [1e6, 2e6]),
        ("सौ, दो सौ", [100, 200]),
        ("15.8.1947 को 1,2,3", [15, 8, 1947, 1, 2, 3]),
    ],
)
def test_numbers_in_context(text, expected):
    assert values(text) == expected


def test_hindi_has_a_word_for_every_number_below_a_hundred():
    assert {value for word, value in VALUES.items() if not word.isascii()} >= set(range(100))
    assert values("उनतीस, उनतालीस, उनचास, उनसठ, उनहत्तर, उन्यासी, नवासी") == list(range(29, 90, 10))


@settings(derandomize=True)
@given(st.integers(0, 10**12))
def test_grouping_and_digit_set_do_not_matter(number):
    western = f"{number:,}"
    assert values(western) == values(western.translate(str.maketrans("0123456789", "०१२३४५६७८९")))
    assert values(western) == [number]


PIECES = [
    "एक",
    "दो",
    "सवा",
    "सौ",
    "लाख",
    "अरब",
    "and",
    "twenty",
    "1",
    "२",
    ",",
    ".",
    " ",
    " ",
    "-",
    "²",
]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_spans_are_ordered_and_inside_the_text(text):
    ends = [0, *(end for number in find_numbers(text) for end in number[:2]), len(text)]
    assert ends == sorted(ends)
