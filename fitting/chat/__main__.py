from pathlib import Path
from random import Random

import click
from safetensors.numpy import save_file

from fitting.chat.examples import patterns
from fitting.chat.lessons import leanings, lessons, plain_orders, sentences
from fitting.chat.network import fit
from milaan_web.chat.understanding.recogniser import FITTED


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    """Fit the chat's recogniser on fitting/chat/messages, against sentences of the public sets."""
    random, written = Random(0), list(patterns())
    words = leanings(written, random)
    texts = sentences(data, random)
    taught = lessons(written, texts, words.keys(), random)
    drills = lessons(plain_orders(written), texts, words.keys(), random)
    save_file(fit(taught, drills, words), FITTED)
    click.echo(f"{len(written):,} patterns gave {len(taught):,} messages and sentences.")


main()
