"""Accuracy of the default scorer on sentence pairs.

DPIL and SemRel are among the sets that it is fitted on, so for each fold the judge is fitted
again without that fold. The other sets are scored by what ships.
"""

from pathlib import Path
from unittest.mock import patch

import click
import numpy as np
from fitting.data import records
from fitting.judge import fit_judge
from fitting.pairs import Pair, pair_features, read_pairs
from scipy.stats import pearsonr, spearmanr

from milaan_engine.model import encoder
from milaan_engine.results import Comparison
from milaan_engine.scorers.default import DefaultScorer


def by_fold(pairs: list[Pair]) -> dict[Pair, Comparison]:
    features = pair_features(pairs)
    found = {}
    for fold in sorted({pair.fold for pair in pairs if pair.fold is not None}):
        judge = fit_judge(pairs, *features, np.array([pair.fold != fold for pair in pairs]))
        held = [pair for pair in pairs if pair.fold == fold]
        found |= zip(held, DefaultScorer(judge).compare([(p.a, p.b) for p in held]), strict=True)
    return found


def print_correlations(name: str, gold: list[float], scores: list[float]) -> None:
    spearman, pearson = spearmanr(gold, scores)[0], pearsonr(gold, scores)[0]
    print(f"{name}: Spearman {spearman:.3f}, Pearson {pearson:.3f}")


def print_cross_validated(pairs: list[Pair]) -> None:
    found = by_fold(pairs)
    dpil = [(p.label, found[p].label) for p in pairs if p.origin == "dpil"]
    print(f"DPIL, three labels, by fold: {np.mean([gold == label for gold, label in dpil]):.3f}")
    two = [(gold == "NP") == (label == "NP") for gold, label in dpil if gold != "SP"]
    print(f"DPIL, P against NP, by fold: {np.mean(two):.3f}")
    semrel = [(p.score, found[p].score) for p in pairs if p.origin == "semrel"]
    print_correlations("SemRel Hindi, by fold", *zip(*semrel, strict=True))


def print_unseen(data: Path) -> None:
    def compared(name: str) -> tuple[list[dict], list[Comparison]]:
        rows = list(records(data / f"pairs/{name}.jsonl"))
        return rows, DefaultScorer().compare([(row["a"], row["b"]) for row in rows])

    for name in ("stsb-hi-test", "stsb-en-test"):
        rows, found = compared(name)
        print_correlations(name, [row["score"] for row in rows], [c.score for c in found])


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    # Every fold needs the same encodings.
    with patch.object(encoder, "CACHED_SENTENCES", 20_000):
        print_cross_validated(read_pairs(data))
    print_unseen(data)


if __name__ == "__main__":
    main()
