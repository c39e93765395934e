"""Tells which of a table's columns are read."""

from collections.abc import Iterable, Iterator

from milaan_cli.terminal import warn
from milaan_engine.reading import Failure, Reading


def noting_columns(outcomes: Iterable[Reading | Failure]) -> Iterator[Reading | Failure]:
    table = None
    for outcome in outcomes:
        if (row := outcome.row) and row.table != table:
            table = row.table
            warn(table, "Text is taken from: " + ", ".join(f'"{one}"' for one in row.answers))
        yield outcome
