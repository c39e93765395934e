"""Print the text of files as Milaan reads it."""

import re
from dataclasses import asdict
from pathlib import Path

import click

from milaan_cli.columns import noting_columns
from milaan_cli.terminal import complain, one_line, print_json, warn
from milaan_engine.reading import Failure, Reading, read_path


@click.command("read")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--json", "as_json", is_flag=True, help="One object a document, with pages and flags."
)
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Print the text of files, folders and archives as Milaan reads it.

    Flags, OCR pages and whatever could not be read go to standard error.
    """
    failed = False
    for path in paths:
        for outcome in noting_columns(read_path(path)):
            if isinstance(outcome, Failure):
                failed = True
                complain(outcome.name, outcome.message)
            else:
                _note_doubts(outcome)
            if as_json:
                print_json(_as_json(outcome))
            elif isinstance(outcome, Reading):
                _print_text(outcome, titled=len(paths) > 1 or outcome.name != path.as_posix())
    if failed:
        raise SystemExit(1)


def _note_doubts(reading: Reading) -> None:
    if numbers := [str(page.number) for page in reading.pages if page.ocr]:
        warn(reading.name, f"Read by OCR: page{'s' * (len(numbers) > 1)} {', '.join(numbers)}.")
    for reason in [item.reason for item in reading.flags] + [u.reason for u in reading.unchecked]:
        warn(reading.name, reason)


def _as_json(outcome: Reading | Failure) -> dict[str, object]:
    if isinstance(outcome, Failure):
        return {"document": outcome.name, "error": outcome.message, "code": outcome.code}
    fields = asdict(outcome)
    return {"document": fields.pop("name"), **fields}


def _print_text(reading: Reading, titled: bool) -> None:
    if titled:
        author = f" ({reading.metadata['author']})" if reading.metadata.get("author") else ""
        click.secho(one_line(f"==> {reading.name}{author} <=="), bold=True)
    text = re.sub("[^\n\t]+", lambda part: one_line(part[0]), reading.text)
    click.echo(text, nl=not text.endswith("\n"))
