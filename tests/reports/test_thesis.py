import re
from io import BytesIO

import pypdf
import pytest
from tests.chat.talk import CHESS, FAIR, KITES, Talk
from tests.reading.samples import docx, pdf, read
from tests.reports.theses import FILLER, TEXT, WORD, exported, sent, text_of
from tests.web.work import SOURCE, checked, new_collection

from milaan_engine.report import UGC, Layout, measure
from milaan_store.certificates.operations import FIELDS
from milaan_store.checks.models import Check
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.corpus.models import NEWSROOM


def pdf_text(api, check):
    return text_of(exported(api, check))


def test_hindi_copied_out_of_the_pdf_is_right_with_or_without_actual_text(api):
    words = "किताब हूँ उर्दू ट्रेन स्थिति में पूर्णिमा दूर-दूर दादा रुरु मुमुक्षु फ़िल्में विद्यार्थियों"
    new_collection(api, documents={"fair": FAIR})
    file = exported(api, checked(api, f"{words}\n\n{FAIR}")["id"])
    assert words in text_of(file)
    # This reader ignores ActualText, as Firefox does, and guesses its spaces.
    by_glyphs = "".join(page.extract_text() for page in pypdf.PdfReader(BytesIO(file)).pages)
    assert words.replace(" ", "") in "".join(by_glyphs.split())


def test_a_copied_chapter_in_bare_quotation_marks_is_named_under_a_small_total(api, client):
    new_collection(api, documents={"fair": f"{FAIR} {SOURCE}", "kites": KITES})
    check = checked(api, TEXT)
    report = check["report"]
    assert report["ugc"]["level"] == 0 < report["ugc"]["similarity"]
    levels = {chapter["title"]: chapter["ugc_level"] for chapter in report["chapters"]}
    assert levels.pop("अध्याय 2: मेले") >= 2
    assert levels.items() >= {"प्राक्कथन": None, "अध्याय 1: कुएँ": 0, "संदर्भ": None}.items()
    run = report["longest_runs"][0]
    assert (run["chapter"], run["group"]) == ("अध्याय 2: मेले", "quoted")
    assert run["words"] == len(f"{FAIR} {SOURCE}".split())
    assert sum(report["groups"].values()) == pytest.approx(report["similarity"])
    assert "Above the level of the whole" in client.get(f"/reports/{check['id']}").text
    assert "Longest copied runs" in pdf_text(api, check["id"])


@pytest.mark.parametrize(
    "heads",
    [
        ("CHAPTER I\n\nWELLS", "CHAPTER II\n\nFAIRS"),
        ("प्रथम अध्याय : कुएँ", "द्वितीय अध्याय : मेले"),
        ("Chapter One – Wells", "Chapter Two – Fairs"),
        ("# Wells", "# Fairs"),
    ],
)
def test_chapters_are_found_by_their_headings_and_not_in_the_contents(heads):
    contents = "".join(f"{head.lstrip('# ')}\n\n" for head in heads)
    synopsis = "Chapter 2 deals with fairs.\n\nअध्याय 2 में मेलों की बात है"
    text = f"{contents}{heads[0]}\n\n{FILLER}\n\n{synopsis}\n\n{FILLER}\n\n{heads[1]}\n\n{FILLER}"
    starts = [chapter.start for chapter in Layout(text).chapters if chapter.is_main]
    assert starts == [text.rindex(head) for head in heads]


@pytest.mark.parametrize("dots", [" ........", ""])
def test_contents_that_a_pdf_gives_as_one_line_do_not_swallow_the_first_chapter(dots):
    heads = ["Chapter 1: Wells", "Chapter 2: Fairs"]
    contents = " ".join(f"{head}{dots} 4" for head in heads)
    text = f"Contents\n\n{contents}\n\n" + "".join(f"{head}\n\n{FILLER}\n\n" for head in heads)
    assert [chapter.title for chapter in Layout(text).chapters if chapter.is_main] == heads


def test_an_indented_paragraph_is_a_quotation_in_odt_and_as_libreoffice_writes_docx():
    def roles(name, data):
        reading = read(name, data)
        return [(one.role, reading.text[one.start : one.end]) for one in reading.outline]

    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "style", "text", "fo"))
    styles = "".join(
        f'<style:style style:name="{name}"><style:paragraph-properties fo:margin-left="1.5cm" '
        f'fo:text-indent="{first}"/></style:style>'
        for name, first in (("In", "0cm"), ("Entry", "-1.5cm"))
    )
    body = '<text:h text:outline-level="1">Wells</text:h><text:p>Own</text:p>' + "".join(
        f'<text:p text:style-name="{name}">{name}</text:p>' for name in ("In", "Entry")
    )
    flat = (
        f'<?xml version="1.0"?><office:document {spaces}><office:styles>{styles}</office:styles>'
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )
    assert roles("a.fodt", flat.encode()) == [("heading", "Wells"), ("quote", "In")]
    word = "".join(
        f'<w:p><w:pPr><w:ind w:left="850" w:hanging="{by}"/></w:pPr>'
        f"<w:r><w:t>{name}</w:t></w:r></w:p>"
        for name, by in (("In", 0), ("Entry", 850))
    )
    assert roles("a.docx", docx(word)) == [("quote", "In")]


def test_a_pdfs_indented_paragraph_is_a_quotation_but_no_first_line_list_or_entry():
    def page(*paragraphs):
        lines = []
        for name, *lefts in paragraphs:
            words = f"{name} tanks were kept by all the people who drank from them"
            lines += [
                (left, f"{words}{'.' * (at == len(lefts))}") for at, left in enumerate(lefts, 1)
            ]
        shown = (
            f"BT /F 12 Tf {x} {780 - 16 * at} Td ({words}) Tj ET"
            for at, (x, words) in enumerate(lines)
        )
        return "\n".join(shown)

    first = page(
        ("Own", 100, 72, 72), ("Quoted", 108, 108, 108), ("More", 72, 72), ("1. Listed", 108, 108)
    )
    # Another chapter, with a wider margin.
    second = page(("Wide", 110, 110, 110), ("Opened", 140, 110, 110))
    reading = read("a.pdf", pdf(first, second))
    (block,) = [reading.text[one.start : one.end] for one in reading.outline]
    assert block.startswith("Quoted") and block.count("Quoted") == block.count("tanks") == 3
    assert block.endswith("them.") and "\ufdd5" not in reading.text
    overleaf = page(("Own", 72, 72), ("Quoted", 108, 108)), page(("Further", 108, 108, 108))
    for pages, blocks in ((overleaf, 2), ((first, overleaf[1]), 1)):
        assert len(read("a.pdf", pdf(*pages)).outline) == blocks


def test_a_very_long_cited_quotation_is_left_out_of_the_level_but_named(api, client):
    long = " ".join(
        f"सन {n} में गाँव {n + 7} के तालाब पर {n * 3} परिवारों ने श्रमदान किया।" for n in range(100, 150)
    )
    new_collection(api, documents={"ponds": long})
    check = checked(api, f"{FILLER} {FILLER} {FILLER}\n\n“{long}” (वर्मा, 2001, पृ. 7)")
    assert check["report"]["ugc"]["similarity"] == 0
    assert "words quoted in a row" in client.get(f"/reports/{check['id']}").text


def test_a_news_story_has_no_level_and_gets_no_certificate(api, client, session, admin):
    new_collection(api, documents={"fair": FAIR})
    check = checked(api, TEXT)["id"]
    assert "UGC" in client.get(f"/reports/{check}").text
    desk = ensure_collection(session, admin, "desk")
    desk.kind, session.get(Check, check).collection_id = NEWSROOM, desk.id
    session.commit()
    report = api.get(f"/api/v1/checks/{check}/report.json").json
    assert {report["ugc"], *(one["ugc_level"] for one in report["chapters"])} == {None}
    html = api.get(f"/api/v1/checks/{check}/report.html").text
    for shown in (client.get(f"/reports/{check}").text, html, pdf_text(api, check)):
        assert not re.findall(r".{0,40}(?:UGC|level \d).{0,40}", shown)
    fields = dict.fromkeys(FIELDS, "x")
    assert api.post(f"/api/v1/checks/{check}/certificates", json=fields).status_code == 409


def test_an_essays_introduction_is_no_preface_and_an_equation_is_no_text():
    essay = f"भूमिका\n\n{FAIR}\n\nσ = √(Σ(x − m)² / n)\n\nउपसंहार\n\n{FILLER}"
    assert measure(essay, [], UGC).left_out.keys() == {"equations"}


def test_a_word_file_keeps_its_headings_tables_quotations_and_footnotes(api, client):
    assert "\ufdd4" not in (text := read("a.docx", WORD).text) and "\n\n\n" not in text
    new_collection(api, documents={"fair": FAIR, "pond": SOURCE})
    check = sent(api, "thesis.docx", WORD)
    assert [one["group"] for one in check["report"]["passages"]] == ["quoted_and_cited", "neither"]
    assert [one["title"] for one in check["report"]["chapters"]] == ["कुएँ", "तालाब"]
    page = client.get(f"/reports/{check['id']}").text
    assert re.findall("<td>([^<]*)</td>", page)[:6] == ["गाँव", "", "कुएँ", "रामपुर", "&lt;b&gt;", "12"]
    assert re.search('<h2 class="prose chapter[^>]*>तालाब</h2>', page) and "<blockquote" in page
    html = api.get(f"/api/v1/checks/{check['id']}/report.html").text
    assert html.index('id="e2"') < html.index('id="e1"')
    assert "<b>" in pdf_text(api, check["id"])


def test_own_work_goes_by_author_and_every_export_says_who_when_and_why(
    api, client, client_for, session, admin
):
    papers = [
        NewDocument(
            "p-17", FAIR, {"author": "Rao, Meena", "title": "Fairs", "published": "2019-03-02"}
        ),
        NewDocument("p-18", SOURCE, {"author": "Dev Sen and Dr. Meena Rao", "title": "Ponds"}),
        NewDocument("p-19", KITES, {"author": "Dev Sen", "title": "Kites"}),
    ]
    add_documents(session, ensure_collection(session, admin), papers)
    session.commit()
    check = checked(api, f"{FAIR}\n\n{CHESS}\n\n{SOURCE}\n\n{KITES}")["id"]
    page = client.get(f"/reports/{check}").text
    assert "Rao, Meena · 2 Mar 2019" in page and "p-17" not in page
    address = f"/api/v1/checks/{check}/exclusions"
    assert api.patch(address, json={"own_work": "M. Rao"}).status_code == 404
    report = api.patch(address, json={"own_work": "Meena Rao", "reason": "Annexure B"}).json
    assert [source["title"] for source in report["sources"]] == ["Kites"]
    assert [(one["by"], one["is_own_work"]) for one in report["exclusion_record"]] == [
        ("admin", True)
    ] * 2

    kites = report["sources"][0]["id"]
    form = f"/reports/{check}/excluded"
    asking = client.post(form, data={"exclude_source": kites}, follow_redirects=True).text
    assert re.search("<dialog [^>]* open", asking)
    assert len(api.patch(address, json={}).json["exclusion_record"]) == 2
    client.post(form, data={"exclude_source": kites, "reason": ["", "Common knowledge"]})
    in_hindi = api.get(f"/api/v1/checks/{check}/report.html", headers={"Accept-Language": "hi"})
    assert "सामान्य जानकारी" in in_hindi.text
    assert client.post(form, data={"key": f"source:{kites}", "reason": " "}).status_code == 422
    client.post(form, data={"key": f"source:{kites}", "reason": "Set text"})
    assert all(
        one["reason"] for one in api.patch(address, json={"preset": "ugc"}).json["exclusion_record"]
    )
    html = api.get(f"/api/v1/checks/{check}/report.html").text
    for export in (html, pdf_text(api, check)):
        wanted = ["Fairs", "Ponds", "Kites", "own publication", "Annexure B", "Set text", "admin, "]
        assert [words for words in wanted if words not in export] == []
    link = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    assert not re.search("Annexure|Set text|Meena", client_for(None).get(link).text)
    record = api.patch(address, json={"sources": []}).json["exclusion_record"]
    assert {one["source"] for one in record} == {None}


def test_a_report_names_few_of_many_collections(api, client, session, admin):
    for number in range(23):
        add_documents(
            session,
            ensure_collection(session, admin, f"shelf {number}"),
            [NewDocument("fair", f"{FAIR} {number}")],
        )
    session.commit()
    check = checked(api, CHESS)
    page = client.get(f"/reports/{check['id']}").text
    assert page.count("shelf ") == 5 and "others (18)" in page
    searched = check["report"]["searched"]
    assert (len(searched), searched[-1]["others"]) == (20, 4)
    assert sum(one["documents"] for one in searched) == 23
    assert api.get(f"/api/v1/checks/{check['id']}/searched").json["total"] == 23


def test_the_chat_asks_why_until_it_is_told(api, client):
    new_collection(api, documents={"Kartik fair": FAIR, "Shatranj": CHESS})
    talk = Talk(api)
    (check,) = talk.say(files={"Asha.txt": f"{KITES} {FAIR} {CHESS}"})["checks"]
    assert "Why leave it out?" in talk.say("exclude the Shatranj source")["answer"]
    assert "Left out with no reason given" in client.get(f"/reports/{check}").text
    (entry,) = api.get(f"/api/v1/checks/{check}/report.json").json["exclusion_record"]
    client.post(f"/reports/{check}/excluded", data={"key": entry["key"], "reason": "Set text"})
    assert not re.search("Why leave|no reason", str(talk.settled()))
