import shutil
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

import milaan_engine
from fitting.data import PLANTED_FOLDS
from fitting.judge import fit_judge
from fitting.matcher import fit_matcher
from fitting.pairs import pair_features, read_pairs
from fitting.queries import fit_page_frequencies, fit_terms
from fitting.words import fit_frequencies, fit_projection, fit_whitening
from milaan_engine import fitted


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--keep-words", is_flag=True, help="Keep the word tables, and so stored analyses.")
@click.option(
    "--for-planted",
    type=click.Path(file_okay=False, path_type=Path),
    help="Leave what ships alone. Put a copy of the engine into this folder, fitted without the "
    "pairs of the planted set; with the folder in PYTHONPATH, the benchmarks measure that copy.",
)
def main(data: Path, keep_words: bool, for_planted: Path | None) -> None:
    """Fit all that ships in milaan_engine/fitted. Each step uses the results of those before."""
    pairs = read_pairs(data)
    if for_planted:
        copy = shutil.copytree(Path(milaan_engine.__file__).parent, for_planted / "milaan_engine")
        fitted.FOLDER = copy / "fitted"
        pairs = [p for p in pairs if not (p.origin == "dpil" and p.fold in PLANTED_FOLDS)]
    elif not keep_words:
        fit_frequencies(data)
        fit_page_frequencies(data)
        fit_projection()
        fit_whitening(data)
    judge = fit_judge(pairs, *pair_features(pairs), np.ones(len(pairs), bool))
    for name, network in asdict(judge).items():
        fitted.save(name, network)
    fit_matcher(data)
    fit_terms(data)


main()
