import pytest
from tests.reading.samples import (
    ENGLISH,
    ESSAY,
    KRUTI_DEV,
    KRUTI_DEV_READING,
    docx,
    read,
    refusal,
    run,
)

from milaan_engine.reading import read_text
from milaan_engine.reading.kruti_dev import to_unicode

CHANAKYA = "ÂæÙè ÁèßÙ ·¤æ ¥æÏæÚU ãñ ¥õÚU §â ·Ô¤ çÕÙæ ÎéçÙØæ ×ð´ ·é¤ÀU Öè ÙãUè´ ãñÐ"
ROMANISED = "paani jeevan ka aadhar hai, phir bhi hum ise roz bahate hain aur kuch nahi karte"


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:cs="Mangal"/>'


@pytest.mark.parametrize(
    "pair",
    [
        "dk;ZØe कार्यक्रम", "fuekZ.k निर्माण", "vkfFkZd आर्थिक", "fo|kfFkZ;ksa विद्यार्थियों",
        "losZ{k.k सर्वेक्षण", "fL=;k¡ स्त्रियाँ", "fLFkfr स्थिति", "jk\"Vªh; राष्ट्रीय", "o\"kks± वर्षों",
        "vk'p;Z आश्चर्य", "izfØ;k प्रक्रिया", "ÅtkZ ऊर्जा", "dksbZ कोई", "xb± गईं", ",slk ऐसा",
        "vkSj और", "MkWDVj डॉक्टर", "eas में", "J)k श्रद्धा", "_rq,¡ ऋतुएँ", "isM+ पेड़", "vr% अतः",
        "[+kpZ ख़र्च", "fT+k ज़ि", "oSKkfud वैज्ञानिक", "Ñf\"k कृषि", "fpark चिंता", "egÙo महत्त्व",
        "/keZ धर्म", "iw.kZ पूर्ण", "dhfrZ कीर्ति", "vkWa[k आँख", "mís'; उद्देश्य",
    ],
)  # fmt: skip
def test_kruti_dev_words(pair):
    keys, word = pair.split()
    assert to_unicode(keys) == word


@pytest.mark.parametrize("name", ["Kruti Dev 010", "KrutiDev011", "DevLys 010"])
def test_runs_are_converted_by_font_even_when_split_inside_a_word(name):
    runs = run("fuek", font(name)) + run("Z.k ", font(name) + "<w:b/>") + run("of India")
    assert read("a.docx", docx(f"<w:p>{runs}</w:p>")).text == "निर्माण of India"


def test_english_and_unicode_hindi_survive_a_legacy_font_name():
    body = f"<w:p>{run(ENGLISH, font('Kruti Dev 010'))}</w:p>"
    assert read("a.docx", docx(body)).text == ENGLISH
    body = f"<w:p>{run(KRUTI_DEV_READING, font('Kruti Dev 010'))}</w:p>"
    assert read("a.docx", docx(body)).text == KRUTI_DEV_READING


def test_pasted_kruti_dev_is_converted_and_the_english_between_survives():
    pattern = "{0}\n\n" + ENGLISH + "\n{0} Digital India Mission {0}"
    assert read_text("a", pattern.format(KRUTI_DEV)).text == pattern.format(KRUTI_DEV_READING)


def test_a_kruti_dev_paragraph_in_an_english_text_is_converted():
    english = " ".join([ENGLISH] * 9)
    assert read_text("a", f"{english}\n{KRUTI_DEV}").text == f"{english}\n{KRUTI_DEV_READING}"


def test_kruti_dev_saved_by_notepad():
    keys = f"{KRUTI_DEV} ;g dk;ZØe xk¡o esa gSA"
    assert read("a.txt", keys.encode("cp1252")).text.endswith("यह कार्यक्रम गाँव में है।")


@pytest.mark.parametrize(
    "text",
    [
        ROMANISED,
        ENGLISH,
        "Run ls and then dh to list what is in ds, which is the name of our data set.",
        ESSAY,
    ],
)
def test_other_text_is_never_converted(text):
    assert read_text("a", text).text == text


def test_a_font_that_cannot_be_converted_is_refused_or_named():
    assert refusal("a.txt", CHANAKYA).code == "legacy-font"
    legacy = f"<w:p>{run('ÂæÙè ÁèßÙ', font('Chanakya'))}</w:p>"
    assert refusal("a.docx", docx(legacy)).code == "legacy-font"
    reading = read("a.docx", docx(f"<w:p>{run(ENGLISH)}</w:p>{legacy}"))
    assert [reading.text[item.start : item.end] for item in reading.unchecked] == ["ÂæÙè ÁèßÙ"]
