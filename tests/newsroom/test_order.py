"""Clusters and figures are a function of the stories, and times that nobody gave decide nothing."""

import random

import pytest
from tests.newsroom import stories as s
from tests.servers import on_both_databases

from milaan_engine.stories import wire

TEXTS = [
    s.ORIGINAL,
    s.COPY,
    s.OTHER_NUMBER,
    s.UPDATED,
    s.REWRITE,
    s.TRANSLATION,
    s.ROUND_UP,
    s.MANGOES,
]
TIMES = [*(f"2024-03-09 {hour}:00" for hour in range(9, 14)), "2024-03-09"]


def at(name, text, time):
    return s.record(name, text, f"{name} daily", time and f"2024-03-09 {time}".strip())


def similarity(desk, name):
    check = desk.api.get(f"/api/v1/checks/{desk.stories()[name]['check_id']}")
    return check.json["report"]["similarity"]


def state(desk):
    stories = desk.stories()
    names = {story["id"]: name for name, story in stories.items()} | {None: None}
    return {
        name: (names[one["cluster_id"]], names[one["source_id"]], one["kind"], one["share"])
        for name, one in stories.items()
    }


@on_both_databases
def test_any_history_gives_the_clusters_of_the_stories_that_are_left(
    desk_for, api, database, monkeypatch
):
    """With few candidates, so that one story displaces another."""
    for measure in ("_BY_RUNS", "_BY_STEMS", "_BY_VECTOR"):
        monkeypatch.setattr(wire, measure, 1)
    for seed in range(2):
        chance, left = random.Random(f"{database.name} {seed}"), {}
        desk, fresh = (desk_for(api, f"{name} {seed}") for name in ("history", "fresh"))
        for _ in range(16):
            name = chance.choice("abcdefg")
            known = left.get(name)
            if known and chance.random() < 0.3:
                api.delete(f"/api/v1/documents/{desk.stories()[name]['id']}")
                del left[name]
            else:
                text = known["text"] if known and chance.random() < 0.5 else chance.choice(TEXTS)
                left[name] = s.record(name, text, f"{name} daily", chance.choice(TIMES))
                api.post(f"{desk.address}/stories", json=left[name])
            if chance.random() < 0.8:
                desk.place()
        desk.place()
        for record in chance.sample(list(left.values()), len(left)):
            api.post(f"{fresh.address}/stories", json=record)
        fresh.place()
        assert state(desk) == state(fresh)
        assert any(kind for _, _, kind, _ in state(desk).values())


def test_deleting_the_first_or_adding_to_it_loses_no_story_and_no_figure(desk, api):
    (first,) = desk.add(at("first", s.BODY, "10:00"))
    desk.add(at("translation", s.TRANSLATION, "12:00"), at("rewrite", s.REWRITE, "13:00"))
    assert api.patch(f"/api/v1/stories/{first}", json={"text": s.UPDATED}).json["id"] == first
    desk.settle()
    others = [("translation", "translation"), ("rewrite", "rewrite")]
    assert desk.clusters() == [[("first", None), *others]]
    assert similarity(desk, "first") == 0

    desk.add(at("copy", s.COPY, "09:00"))
    assert similarity(desk, "copy") == 0
    assert similarity(desk, "first") > 0.7
    api.delete(f"/api/v1/documents/{first}")
    desk.settle()
    assert desk.clusters() == [[("copy", None), *others]]
    assert api.get("/api/v1/dashboard").json["awaiting_verdict"] == 0


@pytest.mark.parametrize("time", [" ", None], ids=["a day alone", "no time"])
def test_a_story_without_a_time_is_neither_earliest_nor_accused(desk, api, client, time):
    api.patch(desk.address, json={"outlets": ["timed daily"]})
    untimed, _ = desk.add(at("untimed", s.BODY, time), at("timed", s.COPY, "10:00"))
    page = client.get(f"/newsrooms/{desk.id}/clusters").text
    assert "Order not known" in page
    assert "Earliest" not in page
    assert "00:00" not in page.partition("2024")[2].partition("</p>")[0]
    assert [one["terms"] for one in api.get(f"{desk.address}/lifted").json["items"]] == [
        "unordered"
    ]
    if time:
        assert desk.stories()["untimed"]["published"] == "2024-03-09"
        assert similarity(desk, "untimed") == 0

    api.patch(f"/api/v1/stories/{untimed}", json={"published": "2024-03-09 8.30"})
    desk.settle()
    assert desk.clusters() == [[("untimed", None), ("timed", "duplicate")]]
    assert "Earliest" in client.get(f"/newsrooms/{desk.id}/clusters").text
    assert desk.add(at("untimed", s.BODY, "08:00")) == [untimed]
