"""An archive is deduplicated, and stories go on a newsroom's wire."""

from pathlib import Path

from benchmarks.wide import steps
from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, CLI, PAGES, WAYS
from benchmarks.wide.texts import Record

ARCHIVE, STORIES, STORY_WORDS = 200, 10, 120
STUBS = 20


def dedupe(bench: Bench) -> None:
    count = ARCHIVE * bench.scale
    file = bench.records_file(bench.texts.stories(count, STORY_WORDS))
    with bench.timed("Dedupe", f"{count:,} stories", CLI):
        bench.cli("dedupe", file, "--json", "--output", bench.new_path(".jsonl"))


def wire(bench: Bench) -> None:
    count = STORIES * bench.scale
    size = f"{count} stories"
    for way in WAYS:
        newsroom = _new_newsroom(bench)
        file = bench.records_file(bench.texts.stories(count, STORY_WORDS))
        with bench.timed("Wire: add and cluster", size, way):
            _add_file(bench, way, newsroom, file)
        (story,) = bench.texts.stories(1, STORY_WORDS)
        with bench.timed("Wire: one more story", size, way):
            _add_story(bench, way, newsroom, story)
        if way == CLI:
            _browse(bench, "Wire", newsroom, size)
        steps.delete(bench, API, newsroom)


def wire_of_stubs(bench: Bench) -> None:
    """They make one cluster. The file goes in one way only, since the worker's part is the same."""
    count = STUBS * bench.scale
    size, newsroom = f"{count} stubs", _new_newsroom(bench)
    file = bench.records_file(bench.texts.stubs(count))
    with bench.timed("Wire of stubs: add and cluster", size, API):
        _add_file(bench, API, newsroom, file)
    for way, stub in zip(WAYS, bench.texts.stubs(len(WAYS)), strict=True):
        with bench.timed("Wire of stubs: one more", size, way):
            _add_story(bench, way, newsroom, stub)
    _browse(bench, "Wire of stubs", newsroom, size)
    steps.delete(bench, API, newsroom)


def _new_newsroom(bench: Bench) -> steps.Collection:
    return bench.call("POST", "/newsrooms", json={"name": bench.new_name()}).json()


def _add_file(bench: Bench, way: str, newsroom: steps.Collection, file: Path) -> None:
    if way == CLI:
        bench.cli("newsroom", "add", file, "--newsroom", newsroom["name"])
    else:
        steps.add(bench, way, newsroom, file)
    _wait(bench, newsroom)


def _add_story(bench: Bench, way: str, newsroom: steps.Collection, story: Record) -> None:
    address = f"/newsrooms/{newsroom['id']}"
    if way == CLI:
        _add_file(bench, CLI, newsroom, bench.records_file([story]))
    elif way == API:
        bench.call("POST", f"{address}/stories", json=story)
    else:
        following = bench.send_form(f"{address}/add", **story)
    _wait(bench, newsroom)
    if way == PAGES:
        bench.open(following)


def _wait(bench: Bench, newsroom: steps.Collection) -> None:
    bench.wait(f"/newsrooms/{newsroom['id']}", lambda answer: not answer["busy"])


def _browse(bench: Bench, title: str, newsroom: steps.Collection, size: str) -> None:
    address = f"/newsrooms/{newsroom['id']}"
    for name, page in (("stories", address), ("clusters", f"{address}/clusters")):
        command = ("newsroom", name, "--newsroom", newsroom["name"])
        bench.time_reading(
            f"{title}: {name}", size, cli=command, api=f"{address}/{name}", page=page
        )
    duplicate = bench.get(f"{address}/stories?kind=duplicate")["items"][0]
    story = f"/stories/{duplicate['id']}"
    bench.time_reading(f"{title}: a story", size, api=story, page=story)
