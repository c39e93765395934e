"""Set up the scorers of the two papers."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from milaan_cli.terminal import note, warn
from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, read_path
from milaan_engine.scorers.names import require_papers_extra
from milaan_engine.scorers.papers.resources import sources as given
from milaan_engine.scorers.papers.resources.layout import PARTS, SCORERS, Layout

TERMS = """\
These resources are not part of Milaan, and have terms of their own:
  Hindi WordNet (IIT Bombay)    not for commercial use
  HDTB treebank                 CC BY-NC-SA 4.0: not for commercial use
  stanza's Hindi model          trained on HDTB, so treat it as HDTB
  PUD treebank, Wikipedia       CC BY-SA
  DPIL and SemRel pairs         no licence stated; credit their authors
The same holds for what is built from them. It all goes into {folder}."""

STEPS = {
    "wordnet": "Getting Hindi WordNet",
    "treebank": "Collecting dependency clusters",
    "vectors": "Training word2vec (minutes)",
    "parser": "Getting or training the parser (minutes)",
}
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group("papers")
def command() -> None:
    """Set up the scorers rules, clusters, svm and bits."""


@command.command()
@click.option("--accept-terms", is_flag=True, help="Accept the resources' terms without asking.")
@click.option("--data", type=FOLDER, help="Build all from this folder, and download nothing.")
@click.option(
    "--text",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Hindi text for word2vec: any file or folder that Milaan reads.",
)
@click.option("--collection", multiple=True, help="A collection with Hindi text for word2vec.")
@click.option("--treebank", type=FILE, multiple=True, help="CoNLL-U trees for the clusters.")
@click.option("--labelled", type=FILE, help="JSON Lines: a, b and a label (P, SP or NP).")
@click.option("--scored", type=FILE, help="JSON Lines: a, b and a score (0 to 5).")
@click.option(
    "--rebuild",
    type=click.Choice(list(PARTS)),
    multiple=True,
    help="Build this part again, and all that was fitted with it.",
)
def setup(
    accept_terms: bool,
    data: Path | None,
    text: Sequence[Path],
    collection: Sequence[str],
    treebank: Sequence[Path],
    labelled: Path | None,
    scored: Path | None,
    rebuild: Sequence[str],
) -> None:
    """Get or build what the papers' scorers need. What is there already is kept.

    Without --data, the parser and Hindi WordNet are downloaded and the rest is yours to give:
    bits needs --labelled; rules also needs --text or --collection; clusters and svm also need
    --treebank and --scored. docs/papers.md shows the layout of a data folder.
    """
    require_papers_extra()

    def found(pattern: str) -> list[Path]:
        return sorted(data.glob(pattern)) if data else []

    if not text and not collection:
        text = found(given.TEXT)
    sources = given.Sources(
        texts=partial(_texts, text, collection) if text or collection else None,
        treebanks=treebank or found(given.TREEBANKS),
        parser_treebanks=found(given.PARSER_TREEBANKS),
        labelled=labelled or next(iter(found(given.LABELLED)), None),
        scored=scored or next(iter(found(given.SCORED)), None),
        wordnet=next(iter(found(given.WORDNET)), None),
        may_download=data is None,
    )
    layout = Layout.in_cache()
    parts, unready = given.plan(layout, sources, rebuild)
    if parts:
        click.echo(TERMS.format(folder=layout.folder), err=True)
        if not accept_terms:
            click.confirm("Do you accept these terms?", abort=True, err=True)
        from milaan_engine.scorers.papers.resources.setup import build_parts

        build_parts(parts, layout, sources, lambda part: note(STEPS.get(part, f"Fitting {part}")))
    else:
        note("Nothing to build. To replace a part, name it with --rebuild.")
    for scorer in SCORERS:
        state = f"needs {', '.join(unready[scorer])}" if scorer in unready else "ready"
        click.echo(f"{scorer}: {state}")


@command.command("train-parser")
@click.argument("treebanks", type=FILE, nargs=-1, required=True)
@click.option("--output", type=click.Path(path_type=Path), required=True, help="A new folder.")
@click.option("--epochs", type=click.IntRange(1), default=given.EPOCHS, show_default=True)
def train_parser(treebanks: Sequence[Path], output: Path, epochs: int) -> None:
    """Train a stanza model for MILAAN_STANZA, and measure it on the last tenth of the trees.

    If set-up has trained word2vec, the model uses those vectors.
    """
    require_papers_extra()
    from milaan_engine.scorers.papers import parsing
    from milaan_engine.scorers.papers.resources import parser_training
    from milaan_engine.scorers.papers.resources.treebanks import read_treebanks

    training, held_out = parser_training.hold_out(read_treebanks(treebanks))
    try:
        output.mkdir(parents=True)
    except OSError as error:
        raise MilaanError(f"Cannot make the new folder {output}: {error.strerror}.") from error
    note(f"Training on {len(training):,} sentences")
    parser_training.train_parser(training, output, Layout.in_cache().find("vectors"), epochs)
    for name, share in parsing.measure_parser(parsing.Parser(output), held_out).items():
        click.echo(f"{name}: {share:.3f}")


def _texts(paths: Sequence[Path], collections: Sequence[str]) -> Iterator[str]:
    for path in paths:
        for reading in read_path(path):
            if isinstance(reading, Failure):
                warn(reading.name, reading.message)
            else:
                yield reading.text
    if collections:
        from sqlalchemy import select

        from milaan_cli.session import as_administrator
        from milaan_store.corpus.access import collection_named
        from milaan_store.corpus.models import Content

        with as_administrator() as (session, user):
            ids = [collection_named(session, user, name).id for name in collections]
            query = select(Content.text).where(Content.collection_id.in_(ids))
            yield from session.scalars(query.order_by(Content.key).execution_options(yield_per=100))
