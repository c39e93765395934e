"""A class of short essays. `benchmarks.classes` times the large ones."""

from pathlib import Path
from typing import Any

from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, CLI, PAGES, WAYS
from tests.reading.samples import zipped

ESSAYS, ESSAY_WORDS = 10, 150


def one_class(bench: Bench) -> None:
    count = ESSAYS * bench.scale
    size = f"{count} essays"
    for way in WAYS:
        assignment = bench.call("POST", "/assignments", json={"name": bench.new_name()}).json()
        essays = enumerate(bench.texts.stories(count, ESSAY_WORDS))
        files = {f"Student {n}_{n}_assignsubmission_file/essay.txt": e["text"] for n, e in essays}
        file = bench.file(".zip", zipped(files))
        with bench.timed("Class: hand in and check", size, way):
            _hand_in(bench, way, assignment, file)
        if way == CLI:
            _review(bench, assignment, size)
        with bench.timed("Class: delete", size, way):
            _delete(bench, way, assignment)


def _hand_in(bench: Bench, way: str, assignment: dict[str, Any], file: Path) -> None:
    address = f"/assignments/{assignment['id']}"
    if way == CLI:
        bench.cli("class", "add", assignment["name"], file)
    elif way == API:
        bench.upload(f"{address}/submissions", file)
    else:
        bench.send_form(f"{address}/submissions", file)
    bench.wait(address, lambda answer: answer["progress"]["is_settled"])
    if way == PAGES:
        bench.open(address)


def _review(bench: Bench, assignment: dict[str, Any], size: str) -> None:
    name, address = assignment["name"], f"/assignments/{assignment['id']}"
    table, groups = f"{address}/submissions", f"{address}/groups"
    assert bench.get(groups)["total"]
    bench.time_reading("Class: table", size, cli=("class", "show", name), api=table, page=address)
    bench.time_reading(
        "Class: groups", size, cli=("class", "groups", name), api=groups, page=groups
    )
    for title, file in (("CSV", "table.csv"), ("all reports", "reports.zip")):
        command = ("class", "export", name, bench.new_path(file))
        bench.time_reading(f"Class: export {title}", size, cli=command, api=f"{address}/{file}")


def _delete(bench: Bench, way: str, assignment: dict[str, Any]) -> None:
    address = f"/assignments/{assignment['id']}"
    if way == CLI:
        bench.cli("class", "remove", assignment["name"], "--all")
    elif way == API:
        bench.call("DELETE", address)
    else:
        bench.open(bench.send_form(f"{address}/delete"))
