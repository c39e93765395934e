import re

import pypdfium2
import pytest
from markupsafe import Markup
from sqlalchemy import select, update
from tests.reports.retelling import BAOLI, ESSAY, FACT, SENTENCES, retold_check
from tests.servers import on_both_databases
from tests.web.work import finished

from milaan_cli.printing import print_report
from milaan_engine.report.details import most_telling, weights
from milaan_engine.results import Span
from milaan_engine.text.words import count_words, word_spans
from milaan_store.checks.models import Check, Reuse, StoredMatch
from milaan_store.classes.summaries import summarise
from milaan_store.reports.building import build_report
from milaan_store.reports.models import ShareLink


@pytest.fixture
def check(api, session):
    return retold_check(api, session)


def report_of(api, check, **choices):
    return api.patch(f"/api/v1/checks/{check}/exclusions", json=choices).json


@on_both_databases
def test_a_passage_is_one_match_with_its_pairs(api, check):
    report = report_of(api, check)
    match = report["matches"][0]
    assert (match["basis"], match["cover"], match["source_cover"]) == ("passage", 0.82, 0.7)
    assert [
        (
            ESSAY[pair["start"] : pair["end"]],
            BAOLI[pair["source_start"] : pair["source_end"]],
            (pair["kind"], pair["label"], pair["score"], pair["changes"]),
        )
        for pair in match["pairs"]
    ] == SENTENCES
    assert [link for pair in match["pairs"] for link in pair["links"]] == match["links"] != []
    assert report["shares"]["copied"] == count_words(SENTENCES[1][0]) / report["words"]
    assert len(report["passages"]) == 1


def test_one_choice_counts_lone_sentences_everywhere_but_in_the_ugc_figure(api, session, check):
    before = report_of(api, check)
    assert before["matches"][1]["excluded"] == "lone sentence"
    assert [lone["match"] for lone in before["lone_sentences"]] == [1]
    after = report_of(api, check, lone_sentences=True)
    gain = count_words(FACT[0]) / after["words"]
    assert after["similarity"] == pytest.approx(before["similarity"] + gain)
    assert (after["matches"][1]["excluded"], after["ugc"]) == (None, before["ugc"])
    assert api.get("/api/v1/checks").json["items"][0]["similarity"] == after["similarity"]
    assert len(session.scalars(select(Reuse)).all()) == 2
    summary = summarise(session.get_one(Check, check), after["exclusions"], classmates=())
    assert (summary.from_sources, summary.from_classmates) == (after["similarity"], 0)
    assert report_of(api, check, preset="ugc")["similarity"] == after["ugc"]["similarity"]


def test_against_one_source_leaves_out_the_lone_sentences_of_others(api, session, admin, check):
    alone = report_of(api, check)["similarity"]
    report_of(api, check, lone_sentences=True)
    report = build_report(session, admin, session.get_one(Check, check))
    assert report.against(report.matches[0].source).result.similarity == alone


def said(html):
    return " ".join(Markup(html).striptags().split())


def test_the_text_shows_one_number_for_a_passage_and_its_copied_words_as_copied(client, check):
    page = client.get(f"/reports/{check}").text
    marked = re.findall(r'<a class="passage (\w+)"[^>]*>(?:<b.*?</b>)?(.*?)</a>', page)
    assert [kind for kind, _ in marked] == ["reworded", "copied", "reworded", "lone"]
    assert (marked[1][1], marked[3][1]) == (SENTENCES[1][0], FACT[0].rstrip("।"))
    assert page.count('id="p1"') == 1


def test_an_opened_passage_says_why_marks_details_and_lists_its_pairs(client, check):
    page = client.get(f"/reports/{check}?passage=1").text
    assert "33 words here retell one 37-word stretch of the source" in said(page)
    assert "82% of the details here are in that stretch, and 70% of its" in said(page)
    assert "“चंद्रावती”" in said(page) and "11 of them are copied" in said(page)
    marks = {word: kind for kind, word in re.findall(r'<mark class="([^"]*)" d[^>]*>([^<]*)', page)}
    assert marks["चंद्रावती"] == marks["212"] == "same detail"
    assert marks["पत्थर"] == "same" and "ने" not in marks
    assert "3 sentence pairs · 1 with a changed fact" in said(page)
    assert "(NP) · score 3.1 of 5 Changed: a number differs." in said(page)
    hindi = client.get(f"/reports/{check}?passage=1", headers={"Accept-Language": "hi"}).text
    assert "यहाँ दिए गए 82% ब्योरे" in hindi


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"kind": "translated"}, "into another language"),
        ({"end": len(SENTENCES[0][0])}, "10 words here sum up one 37-word stretch"),
        ({"source_cover": 0.16}, "16% of its details are here. That is a loose fit"),
        ({"source_cover": 0.6}, "60% of its details are here. Someone writing independently"),
        ({"basis": "copy", "kind": "copied"}, "33 words in a row"),
        ({"basis": "mosaic"}, "follow the same source"),
        ({"basis": "sentence"}, "3 sentences in a row"),
        ({"basis": "sentence", "sentence_pairs": []}, "closely follows a sentence"),
    ],
)
def test_each_basis_has_its_reason(client, session, check, fields, reason):
    session.execute(update(StoredMatch).filter_by(position=0).values(**fields))
    session.commit()
    assert reason in said(client.get(f"/reports/{check}?passage=1").text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("उनका जन्म 31 जुलाई 1880 को लमही में हुआ था।", ["31 जुलाई 1880", "लमही"]),
        ("वह तिलिस्म-ए-होशरुबा के भाग 8 में है।", ["तिलिस्म-ए-होशरुबा"]),
        ("1898, 1910 और 1919", ["1898", "1910", "1919"]),
    ],
)
def test_a_detail_of_several_words_is_named_whole(text, named):
    spans = [Span(*span) for span in word_spans(text)]
    weighed = zip(spans, weights([text[start:end] for start, end in spans]), strict=True)
    assert most_telling(text, weighed) == named


def test_an_old_report_and_an_old_link_get_no_reason(api, client, client_for, session, check):
    added = dict.fromkeys(("sentence_pairs", "basis", "cover", "source_cover"))
    session.execute(update(StoredMatch).values(**added, excluded=None))
    session.commit()
    url = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    link = session.scalars(select(ShareLink)).one()
    matches = [{k: v for k, v in m.items() if k not in added} for m in link.snapshot["matches"]]
    choices = {k: v for k, v in link.snapshot["choices"].items() if k != "lone_sentences"}
    link.snapshot = link.snapshot | {"matches": matches, "choices": choices}
    session.commit()
    for page in (
        client.get(f"/reports/{check}?passage=1"),
        client_for(None).get(f"{url}?passage=1"),
    ):
        assert "score 4.1 of 5" in page.text
        assert 'class="why"' not in page.text and "sentence-pairs" not in page.text
    match = report_of(api, check)["matches"][0]
    assert (match["pairs"], match["basis"], match["cover"]) == ([], None, None)


def test_a_lone_sentence_opens_in_every_form_of_the_report(
    api, client, session, admin, check, capsys
):
    address = f"/api/v1/checks/{check}"
    assert api.get(f"{address}/passages/2").json["source"]["text"] == FACT[1]
    for page in (client.get(f"/reports/{check}?passage=2"), api.get(f"{address}/report.html")):
        assert "1 lone sentence is not counted" in page.text
        assert "So it is not counted." in page.text and FACT[1] in said(page.text)
    export = finished(api, api.post(f"{address}/exports").json["url"])
    pdf = pypdfium2.PdfDocument(api.get(export["file"]).data)
    printed = " ".join("".join(page.get_textpage().get_text_range() for page in pdf).split())
    for words in ("1 lone sentence is not counted", "33 words here retell", "score 3.1 of 5"):
        assert words in printed
    print_report(session, build_report(session, admin, session.get_one(Check, check)))
    printed = capsys.readouterr().out
    assert "Not counted: 1 lone sentence" in printed and FACT[1] in printed
    assert "why:    33 words here retell" in printed and "(NP, 3.1/5, changed: number)" in printed


def test_the_tick_in_the_page_counts_lone_sentences_and_says_so(client, check):
    tick = f"/reports/{check}/exclusions"
    page = client.post(tick, data={"lone_sentences": "on"}, follow_redirects=True).text
    assert "Lone sentences are counted" in page and "passage lone" not in page
    assert "The reviewer chose to count" in client.get(f"/reports/{check}?passage=2").text
    assert "passage lone" in client.post(tick, data={}, follow_redirects=True).text


def test_a_share_link_shows_reasons_and_pairs_but_no_private_word(api, client_for, check):
    url = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    shown = said("".join(client_for(None).get(f"{url}?passage={n}").text for n in (1, 2)))
    assert "3 sentence pairs" in shown and "1 lone sentence is not counted" in shown
    private = words_of(f"{BAOLI} {FACT[1]} baoli atlas") - words_of(ESSAY)
    assert len(private) > 15
    assert private & words_of(shown) == set()


def words_of(text):
    return {text[start:end] for start, end in word_spans(text)}
