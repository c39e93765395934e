"""Milaan at its defaults, as whole commands from a cold start."""

import json
import os
import tempfile
from pathlib import Path

from benchmarks.peers.results import Command, Result, Time, Trial
from benchmarks.planted_set import PlantedSet
from benchmarks.timing import Run, announced, run_cold
from fitting.data import records

NAME = "Milaan"
_REPEATS = 3
_PAIRS_TRIED = 40


def measure_milaan(planted: PlantedSet) -> tuple[Result, list[Command]]:
    # Finding the pairs also fetches the model, so that no timed command does.
    plain, doubtful = _plain_and_doubtful_pair(planted.data)
    small, small_commands = _trial(planted, "planted", [planted.corpus_file])
    large, large_commands = _trial(planted, "large", planted.large_files)
    quick = [
        _median("`compare`, a pair that needs the transformer", "compare", *doubtful),
        _median("`compare`, a pair that does not", "compare", *plain),
        _median("`--help`", "--help"),
    ]
    return Result(NAME, "defaults", small, large), [*small_commands, *large_commands, *quick]


def _trial(planted: PlantedSet, corpus: str, files: list[Path]) -> tuple[Trial, list[Command]]:
    commands = []

    def run(title: str, texts: str | None, *arguments: object) -> Run:
        title = f"{title}, {corpus} corpus"
        done = announced(title, *arguments)
        commands.append(Command(title, done.seconds, done.megabytes, texts))
        return done

    folder = planted.submissions_folder
    with tempfile.TemporaryDirectory() as home:
        os.environ["MILAAN_HOME"] = home
        add = run("`corpus add`", corpus, "corpus", "add", *files)
        check = run("`check --apart` of all", "submissions", "check", folder, "--apart", "--json")
        run("`check` of one", None, "check", min(folder.iterdir()), "--json")
    del os.environ["MILAAN_HOME"]
    figures = planted.score([json.loads(line) for line in check.lines if line.startswith("{")])
    return Trial(Time(add.seconds), Time(check.seconds), figures), commands


def _median(title: str, *arguments: object) -> Command:
    runs = sorted((announced(title, *arguments) for _ in range(_REPEATS)), key=lambda r: r.seconds)
    middle = runs[_REPEATS // 2]
    return Command(title, middle.seconds, middle.megabytes)


def _plain_and_doubtful_pair(data: Path) -> tuple[tuple[str, str], tuple[str, str]]:
    """The first pair of DPIL that `compare` judges without the transformer, and the first with."""
    first: dict[bool, tuple[str, str]] = {}
    for row in list(records(data / "pairs/dpil-hi.jsonl"))[:_PAIRS_TRIED]:
        pair = row["a"], row["b"]
        imports = run_cold("compare", *pair, python_options=("-X", "importtime")).lines
        first.setdefault(any("ctranslate2" in line for line in imports), pair)
        if len(first) == 2:
            return first[False], first[True]
    raise SystemExit(f"Of {_PAIRS_TRIED} pairs, either all load ctranslate2 or none does.")
