import pytest
from tests.reading.samples import ENGLISH, ESSAY, KRUTI_DEV

from milaan_engine.text import language as languages
from milaan_engine.text.language import language_of, unjudged_passages
from milaan_engine.text.sentences import split_sentences

OTHERS = [
    (
        "romanised-hindi",
        "Paani jeevan ka aadhar hai. Phir bhi hum ise roz bahate the aur sochte nahi.",
    ),
    ("marathi", "पाणी हे जीवन आहे. आपण त्याचा वापर जपून केला पाहिजे आणि पावसाचे पाणी साठवले पाहिजे."),
    ("nepali", "पानी जीवनको आधार हो। हामीले यसलाई जोगाउनु पर्छ र गाउँका मानिसहरूले पनि सहयोग गरेका छन्।"),
    ("sanskrit", "जलम् एव जीवनम् अस्ति। वयं जलस्य संरक्षणं कुर्मः। नद्यः पर्वतेभ्यः प्रवहन्ति सागरं च गच्छन्ति।"),
    ("legacy-font", KRUTI_DEV),
    (
        "foreign",
        "La mousson arrive en juin sur la côte, et les paysans attendent avec leurs semences.",
    ),
    (
        "foreign",
        "Der Monsun erreicht im Juni die Küste, und die Bauern warten mit ihrer Saat darauf.",
    ),
    ("foreign", "Het water is de basis van het leven, en we verspillen het toch elke dag opnieuw."),
    ("foreign", "জল জীবনের ভিত্তি, তবুও আমরা প্রতিদিন তা নষ্ট করি।"),
    ("foreign", "水是生命的基础，但我们每天都在浪费它。"),
]
CODES = {"legacy-font": "legacy-font", "foreign": "foreign"}


def unjudged(text):
    return [(text[u.start : u.end], u.code) for u in unjudged_passages(text, split_sentences(text))]


@pytest.mark.parametrize(("language", "passage"), OTHERS, ids=[name for name, _ in OTHERS])
def test_another_language_is_named_alone_and_inside_an_essay(language, passage):
    assert language_of(passage) == language
    text = f"{ESSAY}\n{passage}\n\n{ENGLISH}"
    assert unjudged(text) == [(passage, CODES.get(language, "copying-only"))]
    assert language_of(text) == "hindi"


@pytest.mark.parametrize(
    "text",
    [
        ESSAY,
        ENGLISH,
        "Digital India एक सरकारी programme है, जो villages को internet से जोड़ता है।",
        "रहिमन पानी राखिए, बिन पानी सब सून। पानी गए न ऊबरे, मोती मानुष चून॥",
        "संध्या देशमुख, प्रमिला भट्ट, मिनोती देसाई, कल्याणी पाटील, नीतू डेविड, रीता जोशी",
        "Hellberg D, Nilsson S, Palan PR, Romney SL, Mikhail M, et al. Acta Obstet 12 (1990).",
        "Rainfall figures, district maps, crop yields, storage tanks, canal lengths, pump sales",
        "12 15 18 21",
    ],
)
def test_ordinary_text_is_judged_in_full(text):
    assert unjudged(text) == []
    assert language_of(text) in ("hindi", "english")


@pytest.mark.parametrize(
    "text",
    [
        "Water is essential to life, so it must be used carefully in every village.",
        "संध्या देशमुख, प्रमिला भट्ट, मिनोती देसाई, कल्याणी पाटील, नीतू डेविड, रीता जोशी",
    ],
)
def test_a_sentence_without_the_surest_function_words_does_not_load_the_detector(text):
    languages._detector.cache_clear()
    assert unjudged(text) == []
    assert languages._detector.cache_info().currsize == 0
