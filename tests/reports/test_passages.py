import pytest
from sqlalchemy import select
from tests.reports.retelling import BAOLI, ESSAY, FACT, SENTENCES, retold_check
from tests.servers import on_both_databases

from milaan_engine.text.words import count_words
from milaan_store.checks.models import Check
from milaan_store.classes.summaries import summarise
from milaan_store.dashboard.models import Reuse
from milaan_store.reports.building import build_report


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
