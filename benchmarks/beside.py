"""This commit beside another, in one run: python -m benchmarks.beside --data FOLDER --other PYTHON

PYTHON is that of an environment in which the other commit is installed. Each command runs from a
cold start, first there and then here.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from benchmarks.checking import DATA, at_home, print_table
from benchmarks.classes import Planted
from benchmarks.planted_set import PlantedSet
from benchmarks.scale import Corpus
from benchmarks.timing import Run, run_cold

CLASS_SIZE = 200


class Pair:
    """Two installations with a home each."""

    def __init__(self, folder: Path, other: str) -> None:
        self._homes = {folder / "other": other, folder / "this": sys.executable}

    def run(self, *arguments: object) -> list[Run]:
        runs = []
        for home, python in self._homes.items():
            with at_home(home):
                runs.append(run_cold(*arguments, python=python))
        return runs


def row(title: str, *rounds: list[Run]) -> list[str]:
    """Times add up over the rounds, and the memory is the highest."""
    sides = list(zip(*rounds, strict=True))
    return [
        title,
        " → ".join(f"{sum(run.seconds for run in side):.1f} s" for side in sides),
        " → ".join(f"{sum(run.processor_seconds for run in side):.1f} s" for side in sides),
        " → ".join(f"{max(run.megabytes for run in side):,.0f} MB" for side in sides),
    ]


def rows(planted: PlantedSet, folder: Path, other: str, rounds: int) -> Iterator[list[str]]:
    large, small = Pair(folder / "large", other), Pair(folder / "small", other)
    check = "check", planted.submissions_folder, "--apart", "--json"
    added = [large.run("corpus", "add", *planted.large_files)]
    yield row("Add the large corpus", *added)
    yield row("Check the 60 submissions", large.run(*check))

    (folder / "class").mkdir()
    for name, text in Planted.of(planted, CLASS_SIZE).essays.items():
        (folder / "class" / f"{name}.txt").write_text(text, "utf-8")
    small.run("corpus", "add", planted.corpus_file)
    yield row(f"A class of {CLASS_SIZE}", small.run("class", "add", "class", folder / "class"))

    if rounds > 1:
        corpus = Corpus(planted.large_corpus)
        for number in range(1, rounds):
            corpus.write_round(number, folder / "round.jsonl")
            added.append(large.run("corpus", "add", folder / "round.jsonl"))
        yield row(f"Add {rounds} such corpora", *added)
        yield row("Check the 60 against them", large.run(*check))


@click.command(help=__doc__)
@DATA
@click.option("--other", required=True, metavar="PYTHON")
@click.option("--rounds", default=1, help="Of benchmarks.scale. 10 make five million sentences.")
def main(data: Path, other: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        head = "The other → this", "Elapsed", "Processor", "Peak memory"
        print_table(head, rows(PlantedSet(data), Path(folder), other, rounds))


if __name__ == "__main__":
    main()
