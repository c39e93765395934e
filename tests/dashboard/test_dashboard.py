import csv
import html
import io
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from tests.chat.talk import Talk
from tests.classes.room import OWN, add_source
from tests.dashboard.filling import add_checks
from tests.servers import on_both_databases
from tests.texts import RIVER

from milaan_cli.main import milaan
from milaan_engine.reading import Reading
from milaan_engine.report import percent
from milaan_store.classes.assignments import create_assignment
from milaan_store.corpus.collections import create_collection, share_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.jobs import leases
from milaan_store.newsroom.operations import add_stories, ensure_newsroom
from milaan_worker.runner import run_waiting

# Half past eleven at night in India.
EVENING = datetime(2026, 3, 1, 18, 0, tzinfo=UTC)
MARCH = {"from": "2026-03-01", "to": "2026-03-03"}


@pytest.fixture
def filled(session, admin):
    library = create_collection(session, admin, "Library")
    documents = [NewDocument("=Rivers", RIVER), NewDocument("Rain", OWN[0])]
    rivers, rain = ((added.key, library.id) for added in add_documents(session, library, documents))
    own_class = create_assignment(session, admin, "Class").collection
    in_class, later = {"collection_id": own_class.id}, EVENING + timedelta(hours=1)
    checks = [
        {"similarity": 0.0},
        {"similarity": 0.104, "sources": [rivers]},
        {"similarity": 0.5, "sources": [rivers, rain], "created_at": later, **in_class},
        {"similarity": 1.0, "sources": [rivers], "created_at": later, "verdict": "discuss"},
        {"similarity": None, "status": "failed", "created_at": later, **in_class},
    ]
    add_checks(session, [{"owner_id": admin.id, "created_at": EVENING, **one} for one in checks])
    return library, own_class


def figures(api, **query):
    return api.get("/api/v1/dashboard", query_string=MARCH | query).json


def sources(found):
    return [(source["name"], source["checks"]) for source in found["sources"]]


@on_both_databases
def test_the_figures_count_by_indias_days_and_give_a_failed_check_no_band(api, filled):
    found = figures(api)
    assert (found["checks"], found["failed"], found["awaiting_verdict"]) == (5, 1, 1)
    days = [(day["checks"], day["over_10_percent"]) for day in found["over_time"]]
    assert days == [(2, 0), (3, 2), (0, 0)]
    assert [band["checks"] for band in found["spread"]] == [2, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    assert sources(found) == [("=Rivers", 3), ("Rain", 1)]


@on_both_databases
def test_filters_narrow_every_chart(api, filled):
    library, own_class = filled
    first_day, of_class = figures(api, to="2026-03-01"), figures(api, collection=own_class.id)
    assert (first_day["checks"], sources(first_day)) == (2, [("=Rivers", 1)])
    assert (of_class["checks"], sources(of_class)) == (2, [("=Rivers", 1), ("Rain", 1)])
    assert figures(api, collection=library.id)["checks"] == 3
    assert figures(api, to="2026-02-01")["error"]["code"] == "invalid"


@pytest.mark.parametrize("first", ["2026-02-20", "2025-09-03", "2024-01-31", "2000-01-01"])
def test_every_mark_leads_to_as_many_reports_as_it_shows(client, filled, first):
    page = client.get("/dashboard", query_string={"from": first, "to": "2026-03-03"}).text
    marks = re.findall(r'<a href="(/dashboard/reports[^"]*)"(.*?)</a>', page, re.DOTALL)
    assert len(marks) >= 6
    for address, mark in marks:
        listed = client.get(html.unescape(address)).text.count('href="/reports/')
        assert listed == int(re.search(r"(\d+) checks?\b", mark)[1])


def test_a_band_follows_the_percentage_as_it_is_shown(api, session, admin):
    shares = [words / 400 for words in range(401)]
    add_checks(
        session, [{"owner_id": admin.id, "created_at": EVENING, "similarity": s} for s in shares]
    )
    for band in figures(api)["spread"]:
        inside = [s for s in shares if band["from_percent"] <= percent(s) <= band["to_percent"]]
        assert band["checks"] == len(inside)


@on_both_databases
def test_a_viewer_sees_only_the_checks_and_sources_that_are_shared(
    api_for, session, member, filled
):
    library, own_class = filled
    other = api_for(member)
    assert (figures(other)["checks"], figures(other)["sources"]) == (0, [])
    assert figures(other, collection=library.id)["error"]["code"] == "not-found"
    share_collection(session, own_class, [member.id])
    session.commit()
    assert (figures(other)["checks"], figures(other)["sources"]) == (2, [])
    share_collection(session, library, [member.id])
    session.commit()
    assert sources(figures(other)) == [("=Rivers", 1), ("Rain", 1)]
    assert other.get("/api/v1/dashboard/reports").json["total"] == 2


def test_the_api_and_the_command_line_give_the_same_csv_and_json(api, filled):
    def run(*arguments):
        days = ["--from", MARCH["from"], "--to", MARCH["to"]]
        return CliRunner().invoke(milaan, ["dashboard", *days, *arguments]).stdout_bytes

    chart = api.get("/api/v1/dashboard/chart.csv", query_string=MARCH | {"chart": "sources"}).data
    reports = api.get("/api/v1/dashboard/reports.csv").data
    assert (chart, reports) == (run("--csv", "sources"), run("--csv", "reports"))
    assert b"'=Rivers,Library,3,120" in chart
    rows = csv.DictReader(io.StringIO(reports.decode("utf-8-sig")))
    assert [row["similarity_percent"] for row in rows] == ["", "100", "50", "10", "0"]
    assert json.loads(run("--json")) == figures(api)
    assert run().startswith(b"5 checks: 1 awaiting a verdict, 1 not checked.")


def test_a_real_check_is_counted_until_its_source_is_excluded(
    api, api_for, member, client, session
):
    add_source(api, "Rivers", RIVER)
    check = api.post("/api/v1/checks", json={"text": f"{RIVER}\n{OWN[4]}"}).json["id"]
    assert "No worker is running" in client.get("/dashboard").text
    assert figures(api)["health"]["queues"] == [{"kind": "checks", "queued": 1, "running": 0}]
    stranger = figures(api_for(member))["health"]
    assert (stranger["queued"], stranger["queues"]) == (0, [])
    run_waiting()
    leases.renew(session, "a worker", [])
    session.commit()
    found = api.get("/api/v1/dashboard").json
    assert (sources(found), found["health"]["workers"]) == ([("Rivers", 1)], 1)
    assert "Rivers1 check Rivers" in Talk(api).say("dashboard")["answer"]
    client.post(
        f"/reports/{check}/excluded",
        data={"exclude_source": found["sources"][0]["source"], "reason": "Set"},
    )
    assert api.get("/api/v1/dashboard").json["sources"] == []


def test_reuse_between_outlets_leads_to_the_stories(api, client, session, admin):
    stories = [
        Reading(outlet, OWN[0], {"outlet": outlet, "title": f"Rain in {outlet}", "published": time})
        for outlet, time in (("Dawn", "2026-03-01T08:00+05:30"), ("Dusk", "2026-03-02T08:00+05:30"))
    ]
    add_stories(session, ensure_newsroom(session, admin), stories)
    session.commit()
    run_waiting()
    (pair,) = figures(api)["outlets"]
    assert (pair["first_outlet"], pair["reusing_outlet"], pair["duplicate"]) == ("Dawn", "Dusk", 1)
    assert figures(api, to="2026-03-01")["outlets"] == []
    (address,) = re.findall(r'href="([^"]*source_outlet[^"]*)"', client.get("/dashboard").text)
    assert "Rain in Dusk" in client.get(html.unescape(address)).text
