"""Adding and checking texts through the `milaan` command, and the tables that benchmarks print."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
from benchmarks.planted_set import Report
from benchmarks.timing import run_cold

Texts = dict[str, str]
DATA = click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))


@contextmanager
def at_home(folder: Path | None = None) -> Iterator[None]:
    """Commands use this folder, or a temporary one, and never a server that the shell names."""
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ):
        os.environ["MILAAN_HOME"] = str(folder or scratch)
        for name in ("MILAAN_DATABASE_URL", "MILAAN_BROKER_URL"):
            os.environ.pop(name, None)
        yield


@contextmanager
def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
        file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
        file.flush()
        yield Path(file.name)


def as_records(texts: Texts) -> Iterator[dict[str, str]]:
    return ({"id": name, "text": text} for name, text in texts.items())


def json_output(*arguments: object) -> list[dict[str, Any]]:
    lines = run_cold(*arguments, "--json").lines
    return [json.loads(line) for line in lines if line.startswith("{")]


def add(corpus: Texts) -> None:
    with json_lines(as_records(corpus)) as path:
        run_cold("corpus", "add", path)


def check(texts: Texts, apart: bool = True) -> dict[str, Report]:
    with json_lines(as_records(texts)) as path:
        reports = json_output("check", path, *(["--apart"] if apart else []))
    return dict(zip(texts, reports, strict=True))


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "none"


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
