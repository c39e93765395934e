"""The tables of `reading.spelling`: python -m fitting.spelling --data FOLDER"""

import json
import lzma
from collections import Counter
from itertools import islice
from pathlib import Path

import click
import numpy as np

from milaan_engine.text.spelling import ENGLISH, HINDI, STEPS_A_BIT, Alphabet

# How many sightings of a context outweigh the shorter context.
_PRIOR = 20


def fit_spelling(corpus: Path, alphabet: Alphabet) -> None:
    """On every other record, which leaves the rest to measure on."""
    words: Counter[str] = Counter()
    with lzma.open(corpus, "rt", encoding="utf-8") as lines:
        for line in islice(lines, 0, None, 2):
            words.update(alphabet.words(json.loads(line)["text"]))
    counts = np.zeros(alphabet.size**3)
    for word, count in words.items():
        # Damped, so that rare words are not too surprising.
        np.add.at(counts, list(alphabet.trigrams(word)), count**0.7)
    counts = counts.reshape((alphabet.size,) * 3)
    odds = np.full(alphabet.size, 1 / alphabet.size)
    for seen in (counts.sum((0, 1)), counts.sum(0), counts):
        odds = (seen + _PRIOR * odds) / (seen.sum(-1, keepdims=True) + _PRIOR)
    steps = np.round(-np.log2(odds).clip(-16, 0) * STEPS_A_BIT).astype(np.uint8)
    alphabet.path.write_bytes(lzma.compress(steps.tobytes()))


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    fit_spelling(data / "corpora/wikipedia-hi.jsonl.xz", HINDI)
    fit_spelling(data / "corpora/books-en.jsonl.xz", ENGLISH)


if __name__ == "__main__":
    main()
