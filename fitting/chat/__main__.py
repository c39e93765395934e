from itertools import chain
from pathlib import Path
from random import Random

import click
from safetensors.numpy import save_file

from fitting.chat.examples import patterns
from fitting.chat.lessons import lessons, plain_orders
from fitting.chat.network import fit
from fitting.chat.texts import chosen_texts, sentence_sets
from fitting.chat.vocabulary import fit_vocabulary, request_words
from milaan_web.chat.understanding.recogniser import FITTED


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    """Fit the chat's recogniser on fitting/chat/messages, against sentences of the public sets."""
    random, written = Random(0), list(patterns())
    words = request_words(written, random)
    sets = sentence_sets(data)
    vocabulary = fit_vocabulary(chain.from_iterable(sets), words)
    texts = chosen_texts(sets, words.ordinary, random)
    taught = lessons(written, texts, words.ordinary, random)
    drills = lessons(plain_orders(written), texts, words.ordinary, random)
    save_file(fit(taught, drills, vocabulary), FITTED)
    click.echo(f"{len(written):,} patterns gave {len(taught):,} messages and sentences.")


main()
