"""What several parts do, in whichever of the three ways."""

from pathlib import Path
from typing import Any

from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, CLI

Collection = dict[str, Any]


def new_collection(bench: Bench) -> Collection:
    return bench.call("POST", "/collections", json={"name": bench.new_name()}).json()


def add(bench: Bench, way: str, collection: Collection, file: Path) -> None:
    address = f"/collections/{collection['id']}"
    if way == CLI:
        bench.cli("corpus", "add", file, "--collection", collection["name"])
        return
    if way == API:
        bench.upload(f"{address}/imports", file)
    else:
        following = bench.send_form(f"{address}/files", file)
    job = bench.wait_for_job(f"{address}/imports?per_page=1", _newest)
    assert job["added"] and not job["failed"], job
    if way != API:
        bench.open(following)


def delete(bench: Bench, way: str, collection: Collection) -> None:
    address = f"/collections/{collection['id']}"
    if way == CLI:
        bench.cli("corpus", "remove", "--collection", collection["name"], "--all")
    elif way == API:
        bench.call("DELETE", address)
    else:
        bench.open(bench.send_form(f"{address}/delete"))


def check(bench: Bench, way: str, file: Path) -> int:
    """Against every collection. Returns the id of the stored check, which has found something."""
    if way == CLI:
        bench.cli("check", file, "--save", "--json")
    elif way == API:
        bench.upload("/checks", file)
    else:
        following = bench.send_form("/chat", file)
    done = bench.wait_for_job("/checks?per_page=1", _newest)
    assert done["name"].endswith(file.name) and done["similarity"], done
    if way not in (CLI, API):
        bench.open(following)
    return done["id"]


def _newest(page: dict[str, Any]) -> dict[str, Any]:
    return page["items"][0]
