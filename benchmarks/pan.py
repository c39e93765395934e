"""Plagdet on PAN 2013: python -m benchmarks.pan --data FOLDER

A seeded sample of the suspicious documents that nothing was fitted on is checked against one
collection, which holds the sources of all its pairs. A smaller sample is part of a larger one.
"""

import random
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import click
from benchmarks.checking import DATA, add, at_home, check, print_table
from benchmarks.planted_set import Report
from fitting.data import is_fitted_pan_document, records

KINDS = ("verbatim", "edited", "round-trip", "summary", "all")
MEASURES = ("plagdet", "precision", "recall", "granularity")
Figures = dict[str, dict[str, float]]


class PanSample:
    def __init__(self, data: Path, size: int) -> None:
        texts = {row["id"]: row["text"] for row in records(data / "pan13/suspicious.jsonl.xz")}
        names = sorted(name for name in texts if not is_fitted_pan_document(name))
        random.Random(0).shuffle(names)
        self.documents = {name: texts[name] for name in names[:size]}
        truth = records(data / "pan13/truth.jsonl")
        self.pairs = [pair for pair in truth if pair["document"] in self.documents]
        wanted = {pair["source"] for pair in self.pairs}
        sources = records(data / "pan13/sources.jsonl.xz")
        self.sources = {row["id"]: row["text"] for row in sources if row["id"] in wanted}
        tools = data.resolve().parent / "tools"
        # The tool imports its neighbour.
        with patch.object(sys, "path", [str(tools), *sys.path]):
            self._score = runpy.run_path(str(tools / "score_pan.py"))["score"]

    def __str__(self) -> str:
        return f"{len(self.documents)} documents, {len(self.pairs)} pairs"

    def score(self, reports: list[Report]) -> Figures:
        """By kind, for the kinds that the sample has."""
        figures = self._score(self.pairs, reports)
        return {kind: figures[kind] for kind in KINDS if kind in figures}

    def score_milaan(self) -> Figures:
        with at_home():
            add(self.sources)
            return self.score(list(check(self.documents).values()))


@click.command(help=__doc__)
@DATA
@click.option("--documents", default=150, show_default=True, help="The size of the sample.")
def main(data: Path, documents: int) -> None:
    sample = PanSample(data, documents)
    figures = sample.score_milaan()
    rows = ((kind, *(f"{of[name]:.3f}" for name in MEASURES)) for kind, of in figures.items())
    print_table((str(sample), *map(str.capitalize, MEASURES)), rows)


if __name__ == "__main__":
    main()
