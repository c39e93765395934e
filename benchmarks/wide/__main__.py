"""Runs the parts at both sizes, and prints the table of docs/speed.md."""

import os
from pathlib import Path

import click
from benchmarks.classes import DATA
from benchmarks.wide import classes, corpus, dashboard, files, long, news
from benchmarks.wide.bench import running
from benchmarks.wide.table import SCALES, Table
from benchmarks.wide.texts import Texts

# Each part deletes what it added, but for the last.
PARTS = {
    "files": files.each_type,
    "collections": corpus.collections,
    "long": long.one_document,
    "stubs": corpus.stubs,
    "classes": classes.one_class,
    "dedupe": news.dedupe,
    "wire": news.wire,
    "wire-stubs": news.wire_of_stubs,
    "dashboard": dashboard.many_checks,
}


@click.command(epilog=f"Parts: {', '.join(PARTS)}.")
@DATA
@click.option("--processor", is_flag=True, help="Processor time, for cores that other jobs share.")
@click.argument("chosen", metavar="[PART]...", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, processor: bool, chosen: tuple[str, ...]) -> None:
    """Time every feature at a usual size and at ten times that. Needs Chromium and LibreOffice."""
    texts, table = Texts(data), Table(processor)
    for scale in SCALES:
        with running(texts, table, scale) as bench:
            for name, part in PARTS.items():
                if name in chosen or not chosen:
                    part(bench)
    click.echo(table.markdown())
    click.echo(f"load average {os.getloadavg()[2]:.1f}", err=True)


if __name__ == "__main__":
    main()
