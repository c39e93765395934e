import csv
import io
import json
from datetime import UTC, datetime

from tests.newsroom import stories as s
from tests.servers import on_both_databases

from milaan_store.newsroom.outlets import reuse_between_outlets

NOON = "2024-03-09T12:00:00+05:30"
LATER = "2024-03-09T13:00:00+05:30"


def upload(desk, name, text):
    data = {"file": (io.BytesIO(text.encode("utf-8-sig")), name)}
    job = desk.api.post(f"/api/v1/collections/{desk.id}/imports", data=data).json["id"]
    desk.settle()
    return desk.api.get(f"/api/v1/imports/{job}").json


@on_both_databases
def test_stories_join_their_cluster_as_they_arrive(desk, api, session, admin, member):
    for record in s.WIRE:
        desk.add(record)
    assert desk.clusters() == [s.CLUSTER]

    stories = desk.stories()
    assert {story["status"] for story in stories.values()} == {"done"}
    assert stories["translation"]["published"] == "2024-03-09T11:00:00+01:00"
    assert stories["independent"]["cluster_id"] == stories["independent"]["id"]
    changed = api.get(f"/api/v1/stories/{stories['number']['id']}").json
    assert changed["source_id"] == stories["original"]["id"]
    assert [fact["changes"] for fact in changed["changed"]] == [["number"]]
    assert api.get(f"/api/v1/checks/{changed['check_id']}").json["report"]["similarity"] > 0.8

    assert desk.stories(agency="Bhasha").keys() == {"original", "number"}
    assert desk.stories(agency="any").keys() == {"original", "number", "translation"}
    assert len(desk.stories(agency="none")) == 4
    assert "number" in desk.stories(changed=True)
    assert "copy" not in desk.stories(changed=True)
    assert desk.stories(kind="original").keys() == {"original", "independent"}
    assert desk.stories(since="2024-03-10").keys() == {"round-up"}
    assert desk.stories(outlet="Sandhya Times", kind="duplicate").keys() == {"copy"}
    assert desk.clusters(outlet="Gaon Varta") == []

    reuse = reuse_between_outlets(session, admin, end=datetime(2024, 3, 9, 7, tzinfo=UTC))
    assert [(r.source_outlet, r.outlet, r.kinds) for r in reuse] == [
        ("Kosi Samachar", "Nagar Patrika", {"duplicate": 1}),
        ("Kosi Samachar", "Sandhya Times", {"duplicate": 1}),
    ]
    assert reuse_between_outlets(session, member) == []


def test_a_csv_gives_the_same_cluster(desk):
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "outlet", "author", "url", "published", "text"])
    writer.writeheader()
    writer.writerows(s.WIRE)
    assert upload(desk, "wire.csv", table.getvalue())["added"] == len(s.WIRE)
    assert desk.clusters() == [s.CLUSTER]


@on_both_databases
def test_an_update_replaces_the_story_its_report_and_its_place(desk, api):
    desk.add(s.WIRE[2], s.WIRE[1], s.WIRE[0])
    before = desk.stories()["number"]
    desk.add(s.WIRE[1] | {"text": s.ORIGINAL})
    after = desk.stories()["number"]
    assert (before["changes"], after["changes"]) == (["number"], [])
    assert after["id"] == before["id"]
    assert api.get(f"/api/v1/checks/{before['check_id']}").status_code == 404

    desk.add(s.WIRE[2] | {"text": s.MANGOES})
    assert desk.clusters() == [[("copy", None), ("number", "duplicate")]]


def test_a_corrected_time_reorders_the_cluster_and_keeps_the_report(desk):
    desk.add(s.WIRE[2], s.WIRE[0])
    check = desk.stories()["copy"]["check_id"]
    desk.add(s.WIRE[0] | {"published": "2024-03-08T23:00:00+05:30"})
    assert desk.clusters() == [[("copy", None), ("original", "duplicate")]]
    assert desk.stories()["copy"]["check_id"] == check


def test_deleting_the_earliest_leaves_the_rest_a_cluster(desk, api):
    original, _, _ = desk.add(s.WIRE[2], s.WIRE[1], s.WIRE[0])
    assert api.delete(f"/api/v1/documents/{original}").status_code == 204
    desk.settle()
    assert desk.clusters() == [[("copy", None), ("number", "duplicate")]]


def test_tomorrows_file_does_not_replace_todays_stories_that_have_no_id(desk):
    upload(desk, "wire.jsonl", json.dumps({"text": s.MANGOES}))
    upload(desk, "wire.jsonl", json.dumps({"text": s.HOCKEY, "url": "https://a.example/1"}))
    upload(desk, "late.jsonl", json.dumps({"text": s.LIBRARY, "url": "https://a.example/1"}))
    headlines = {story["headline"][:7] for story in desk.stories().values()}
    assert headlines == {s.MANGOES[:7], s.LIBRARY[:7]}


def test_a_bad_time_is_refused_by_the_api_and_warned_of_in_a_file(desk, api):
    record = {"id": "a", "text": s.MANGOES, "published": "kal shaam"}
    assert api.post(f"{desk.address}/stories", json=record).json["error"]["code"] == "bad-time"
    job = upload(desk, "wire.jsonl", json.dumps(record))
    assert [warning["code"] for warning in job["warnings"]] == ["bad-time"]
    assert desk.stories()["a"]["published"] is None


@on_both_databases
def test_boilerplate_makes_no_match_once_it_has_stood_in_three_stories(desk, api):
    records = [
        s.record(str(n), text, "Nagar Patrika", NOON) for n, text in enumerate(s.WITH_FOOTER)
    ]
    desk.add(*records[:2])
    assert desk.clusters() == [[("0", None), ("1", "partial")]]
    desk.add(records[2])
    assert desk.clusters() == []
    for story in desk.stories().values():
        report = api.get(f"/api/v1/checks/{story['check_id']}").json["report"]
        assert report["similarity"] == 0
        assert report["matches"] == []
    desk.add(s.record("3", s.WITH_FOOTER[0].replace("\n\n", f" {s.BODY} "), "Nagar Patrika", LATER))
    report = api.get(f"/api/v1/checks/{desk.stories()['3']['check_id']}").json["report"]
    assert {match["excluded"] for match in report["matches"]} == {None, "boilerplate"}


def test_a_story_that_cannot_be_checked_says_so(desk, client):
    (story,) = desk.add(
        {"id": "tamil", "text": "சென்னையில் இன்று காலை முதல் கனமழை பெய்து வருகிறது. " * 3}
    )
    assert desk.stories()["tamil"]["status"] == "failed"
    assert "Not checked" in client.get(f"/stories/{story}").text


def test_a_reader_sees_the_stories_but_adds_none(desk, api, api_for, member):
    desk.add(s.WIRE[2])
    reader = api_for(member)
    assert reader.get(f"{desk.address}/stories").status_code == 404
    api.patch(f"/api/v1/collections/{desk.id}", json={"members": [member.name]})
    assert reader.get(f"{desk.address}/stories").json["total"] == 1
    assert reader.post(f"{desk.address}/stories", json=s.WIRE[0]).status_code == 403
    assert reader.get(f"{desk.address}/feeds").status_code == 403


def test_newsrooms_do_not_share_clusters(desk, desk_for, api):
    other = desk_for(api, "other")
    desk.add(s.WIRE[2])
    other.add(s.WIRE[0])
    assert (desk.clusters(), other.clusters()) == ([], [])
