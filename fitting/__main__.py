from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from fitting.data import HELD_OUT_FOLDS
from fitting.judge import fit_judge
from fitting.pairs import pair_features, read_pairs
from fitting.planting import plant
from fitting.screen import fit_screens, index_texts, labelled_leads
from fitting.words import fit_frequencies, fit_projection, fit_whitening
from milaan_engine import fitted


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--keep-words", is_flag=True, help="Keep the word tables, and so stored analyses.")
def main(data: Path, keep_words: bool) -> None:
    """Fit all that ships in milaan_engine/fitted. Each step uses the results of those before."""
    if not keep_words:
        fit_frequencies(data)
        fit_projection()
        fit_whitening(data)
    pairs = [p for p in read_pairs(data) if not (p.origin == "dpil" and p.fold in HELD_OUT_FOLDS)]
    judge = fit_judge(pairs, *pair_features(pairs), np.ones(len(pairs), bool))
    for name, network in asdict(judge).items():
        fitted.save(name, network)
    corpus, hosts = plant(data)
    for name, screen in fit_screens(labelled_leads(corpus, index_texts(corpus), hosts)).items():
        fitted.save(name, asdict(screen))


main()
