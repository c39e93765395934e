"""Results go to standard output; progress and errors to standard error."""

import json
import re
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.progress import Progress

# A document must not be able to send commands to the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    """Keeps the length, so offsets still hold."""
    return _CONTROL.sub(" ", text)


def print_json(value: Any) -> None:
    # Some readers of JSON Lines also break lines at these three.
    line = json.dumps(value, ensure_ascii=False)
    click.echo(re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line))


def note(message: str) -> None:
    click.echo(one_line(message), err=True)


def warn(name: str, message: str) -> None:
    click.secho(one_line(f"{name}: {message}"), fg="yellow", err=True)


def complain(name: str, message: str) -> None:
    click.secho(one_line(f"{name}: {message}"), fg="red", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def progress_bar() -> "Progress":
    """Shown only on a terminal, and gone when the work is done."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )


def coloured(text: str, colours: Mapping[Any, str], start: int, end: int) -> str:
    """`text[start:end]` on one line, with each span of `colours` in its colour."""
    parts, at = [], start
    for (first, last), colour in sorted(colours.items()):
        if at <= first and last <= end:
            parts += [one_line(text[at:first]), click.style(one_line(text[first:last]), fg=colour)]
            at = last
    return "".join(parts) + one_line(text[at:end])
