"""Score two sentences, or a file of pairs."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import IO

import click

from milaan_cli.terminal import coloured, complain, one_line, print_json
from milaan_engine.errors import MilaanError
from milaan_engine.results import Comparison, Span
from milaan_engine.scorers import DEFAULT, Scorer
from milaan_engine.scorers.registry import load_scorer
from milaan_engine.text.words import count_words

Pair = tuple[str, str]

BATCH = 256
MAX_CHARACTERS = 20_000
LABELS = {"P": "same meaning", "SP": "shares part of its meaning", "NP": "not a paraphrase"}
COLOURS = {"same": "red", "spelling": "red", "inflection": "yellow", "synonym": "yellow"}


@click.command("compare")
@click.argument("sentences", nargs=-1, metavar="[A B]")
@click.option(
    "--pairs", type=click.File("rb"), help="JSON Lines with the keys a and b; - is stdin."
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a pair.")
@click.option("--scorer", default=DEFAULT, show_default=True, help="Who judges the pairs.")
def command(
    sentences: tuple[str, ...], pairs: IO[bytes] | None, as_json: bool, scorer: str
) -> None:
    """Score sentences A and B from 0 to 5, label them P, SP or NP, and link their words."""
    if len(sentences) != (0 if pairs else 2):
        raise click.UsageError("Give two sentences, each in quotes, or --pairs FILE.")
    given = _read_pairs(pairs) if pairs else iter([_valid(*sentences)])
    judge = load_scorer(scorer)
    count = errors = 0
    while batch := list(islice(given, BATCH)):
        for outcome in _compared(judge, batch):
            count += 1
            if isinstance(outcome, MilaanError):
                if not pairs:
                    raise outcome
                errors += 1
                complain(getattr(pairs, "name", "-"), outcome.message)
                if as_json:
                    print_json({"error": outcome.message})
            elif as_json:
                print_json(asdict(outcome[1]) | {"score": round(outcome[1].score, 3)})
            else:
                _show(*outcome)
    if not count:
        raise MilaanError(f"{getattr(pairs, 'name', '-')}: There is no pair in it.", "empty")
    if errors:
        raise SystemExit(1)


def _compared(
    judge: Scorer, batch: list[Pair | MilaanError]
) -> list[tuple[Pair, Comparison] | MilaanError]:
    """A pair that is too long for the scorer fails alone."""
    try:
        found = iter(judge.compare([pair for pair in batch if not isinstance(pair, MilaanError)]))
    except MilaanError as error:
        if error.code != "too-large":
            raise
        if len(batch) == 1:
            return [error]
        return [outcome for pair in batch for outcome in _compared(judge, [pair])]
    return [pair if isinstance(pair, MilaanError) else (pair, next(found)) for pair in batch]


def _read_pairs(file: IO[bytes]) -> Iterator[Pair | MilaanError]:
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            yield _valid(record["a"], record["b"])
        except (ValueError, LookupError, TypeError, RecursionError):
            yield MilaanError(f"Line {number} is not a JSON object with the keys a and b.")
        except MilaanError as error:
            yield MilaanError(f"Line {number}: {error}")


def _valid(a: str, b: str) -> Pair:
    for name, text in (("A", a), ("B", b)):
        if not isinstance(text, str) or not count_words(text):
            raise MilaanError(f"Sentence {name} has no words.", "empty")
        if len(text) > MAX_CHARACTERS:
            raise MilaanError(
                f"Sentence {name} is over {MAX_CHARACTERS:,} characters. "
                "Use `milaan check` for documents.",
                "too-large",
            )
    return a, b


def _show(pair: Pair, found: Comparison) -> None:
    verdict = click.style(f"{found.score:.1f} / 5  {found.label}", bold=True)
    changes = f"; changed: {', '.join(found.changes)}" if found.changes else ""
    click.echo(f"{verdict}  {LABELS[found.label]}{changes}")
    a, b = map(one_line, pair)
    click.echo(f"  A  {_coloured(a, {link.a: link.kind for link in found.links})}")
    click.echo(f"  B  {_coloured(b, {link.b: link.kind for link in found.links})}")
    for kind in ("spelling", "inflection", "synonym", "translation"):
        links = [link for link in found.links if link.kind == kind]
        if words := [f"{a[slice(*link.a)]} = {b[slice(*link.b)]}" for link in links]:
            click.echo(f"  {kind}: {', '.join(words)}")


def _coloured(text: str, kinds: dict[Span, str]) -> str:
    colours = {span: COLOURS.get(kind, "cyan") for span, kind in kinds.items()}
    return coloured(text, colours, 0, len(text))
