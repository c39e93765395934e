"""Reuse that the planted set lacks, on the model-written set in `sets/reuse.jsonl`.

The sources are searched among the planted corpus.
Shares are of characters, lone sentences included.
"""

from collections import Counter
from pathlib import Path

import click
from benchmarks.planted_set import PlantedSet
from fitting.data import records
from tests.engine.matching import findings_for

from milaan_engine.results import Findings


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    # The other rows' misses were read, and the engine changed for them.
    rows = list(records(Path(__file__).parent / "sets/reuse.jsonl"))[1::2]
    corpus = [row["source"] for row in rows] + list(PlantedSet(data).corpus.values())
    for column in ("reused", "unrelated"):
        texts = [row[column] for row in rows]
        found = findings_for(texts, corpus)
        flagged: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for key, (row, findings) in enumerate(zip(rows, found, strict=True)):
            matches = findings.matches if isinstance(findings, Findings) else []
            counted = [m for m in matches if m.source == key or column == "unrelated"]
            flagged[row["kind"]] += len({i for m in counted for i in range(m.start, m.end)})
            total[row["kind"]] += len(row[column])
        for kind in total:
            print(f"{kind:28}{column:10}{flagged[kind] / total[kind]:7.1%} flagged")


if __name__ == "__main__":
    main()
