import base64
import codecs
import json
import re
from urllib.parse import quote

import pytest
from tests.reading.samples import ENGLISH, ESSAY, KRUTI_DEV, PARAGRAPHS, read, refusal

from milaan_engine.reading import read_text
from milaan_engine.text.words import split_words

HINDI = PARAGRAPHS[1]
JUNK = {
    "shree-lipi": ("legacy-font", "nmZr OrdZ H$m AmYma h¡ Am¡a BgHo$ {~Zm Xw{Z`m _| Hw$N> ^r Zht"),
    "dv-tt": ("legacy-font", "{ÉÉxÉÒ VÉÒ´ÉxÉ EòÉ +ÉvÉÉ®ú ½èþ +Éè®ú <ºÉEäò Ê¤ÉxÉÉ EÖòUô xÉ½þÓ"),
    "walkman": ("legacy-font", f"unh osQ fdukjs {KRUTI_DEV}"),
    "walkman's hooks": ("legacy-font", f"{KRUTI_DEV} fiQj ge vf/d liQy gSaA"),
    "preeti": (
        "garbled",
        "ef/t Ps ljzfn b]z x} lh;d]+ cg]s efiffP+ af]nL hftL x}+ cf}/ oxf+ s] nf]u",
    ),
    "mac": ("legacy-font", "÷Ê⁄Uà ∞∑§ Áfl‡ÊÊ‹ Œ‡Ê „Ò Á¡‚◊¥ •Ÿ∑§ ÷Ê·Ê∞¢ ’Ê‹Ë ¡ÊÃË „Ò¥ •ÊÒ⁄U"),
    "symbol font": ("garbled", "".join(chr(0xF000 + ord(key)) for key in KRUTI_DEV)),
    "glyph numbers": ("garbled", "".join(f"(cid:{ord(letter) % 256})" for letter in HINDI[:30])),
    "ansi": ("garbled", HINDI.encode("cp1252", "replace").decode()),
    "base64": ("garbled", base64.encodebytes(HINDI.encode()).decode().strip()),
    "percent": ("garbled", quote(HINDI.replace(",", "").replace("-", ""))),
    "shifted": ("garbled", codecs.encode(f"{ENGLISH} Children borrow magazines.", "rot13")),
    "drawn order": ("garbled", re.sub("(.)([िाी])", r"\2\1", HINDI)),
    "no spaces": ("garbled", HINDI.replace(" ", "")),
    "xml": ("garbled", '<w:p><w:r><w:rPr><w:lang w:bidi="HI"/></w:rPr></w:r></w:p>' * 3),
}


@pytest.mark.parametrize("kind", JUNK)
def test_words_of_no_language_are_refused_alone_and_listed_in_an_essay(kind):
    code, junk = JUNK[kind]
    assert refusal("a.txt", junk).code == code
    reading = read("a.txt", f"{ESSAY * 3}\n{junk}\n\n{ESSAY * 3}")
    [passage] = reading.unchecked
    listed = reading.text[passage.start : passage.end]
    assert passage.code == code and listed in junk and len(listed) > 0.9 * len(junk)


@pytest.mark.parametrize(
    "text",
    [
        "क्या?? सच में?? तुमने ऐसा किया??? क्यों??",
        "H2SO4, NaCl, KMnO4, NaOH, CaCO3, MgSO4 and HCl react: 2NaOH + H2SO4 = Na2SO4 + 2H2O",
        "for (int i = 0; i < n; i++) { total += rowCount[i] * unitPrice[i]; printLine(total); }",
        "iPhone, YouTube, WhatsApp, PayTM, LinkedIn, FaceTime, PowerPoint, JavaScript, eBay",
        "https://example.org/a?x=1 https://example.org/" + quote("जल संरक्षण के उपाय और महत्त्व"),
        "paani jeevan ka aadhar hai phir bhi hum ise roz bahate hain aur kuch nahi karte kyunki",
        "Hellberg D, Nilsson S, Palan PR, Romney SL, Mikhail M, et al. Acta Obstet 12 (1990).",
        HINDI.replace("ो", "ाे").replace("ौ", "ाै").replace("आ", "अा"),
        "1ABQ, 2XKC, 3ZVW, 4QJX, 5KXQ, 6WZP, 7JQV, 8XZK, 9VQW, 1QZX, 2KJW, 3PXZ",
        "GlcA-GalNAc\nGlcA-GalNS\nIdoA-GalNS\n-GalNS\nIdoA GalNS-\n GalNS-",
        "See https://docs.example.org/document/d/1aB2cD3eF4gH5iJ6kL7mN8oP9qR0sT1uV2wX3yZ4aB5c/edit",
        f"Its checksum is {'27ff6dc5' * 8}",
        "xmlNodePtr node); int xsltLocalVariablePush (xsltTransformContextPtr ctxt, xmlDocPtr doc",
        "In HTML a paragraph lies between <p> and </p>.",
    ],
)
def test_unusual_but_meant_text_is_left_alone(text):
    reading = read_text("a", text)
    assert (reading.text, reading.unchecked) == (text, [])


@pytest.mark.parametrize(
    "spoilt",
    [
        HINDI.encode().decode("latin-1"),
        HINDI.encode().decode("mac_roman"),
        HINDI.encode("ascii", "xmlcharrefreplace").decode(),
        HINDI.encode("ascii", "xmlcharrefreplace").decode().replace("&", "&amp;"),
        f"<p>{HINDI}</p>",
    ],
    ids=["latin-1", "mac", "entities", "twice", "html"],
)
def test_mojibake_and_markup_are_mended(spoilt):
    assert read_text("a", spoilt).text == HINDI


def test_mojibake_that_lost_bytes_is_mended():
    meant = "स्कूल के लिए एक पुस्तक बहुत है"
    assert read_text("a", meant.encode().decode("cp1252", "ignore")).text == meant


@pytest.mark.parametrize(
    ("cut", "meant"),
    [
        ("The mon- soon reaches far- mers pre- and post-harvest.", None),
        ("यह सर-\nकार की योज-\nना धीरे-\nधीरे बढ़ी।", "यह सरकार की योजना धीरे-\nधीरे बढ़ी।"),
    ],
)
def test_words_that_were_cut_at_line_ends_are_joined(cut, meant):
    assert read_text("a", cut).text == (meant or cut.replace("- ", "", 2))


def test_html_inside_a_record():
    record = json.dumps({"text": HINDI.replace(" ", "&nbsp;<b></b>")})
    assert read("a.jsonl", record).text.split() == HINDI.split()


def test_a_stray_tag_leaves_a_records_text_as_it_is():
    text = f"{ESSAY}</a> <noscript>{ESSAY}"
    assert read("a.jsonl", json.dumps({"text": text})).text == text


def test_english_words_inside_kruti_dev_stay_english():
    keys = "vkt Computer vkSj internet dk ;qx gS] ;g NASA us dgk FkkA ge eu ls ?kj pys x,A"
    expected = "आज Computer और internet का युग है, यह NASA ने कहा था। हम मन से घर चले गए।"
    assert read_text("a", keys).text == expected


def test_a_word_hyphenated_at_a_lines_end_is_one_word():
    folds = [word.fold for word in split_words("the mon-\nsoon in mid-June -\nsoon")]
    assert folds == ["the", "monsoon", "in", "mid", "june", "soon"]
