"""Milaan beside its peers: python -m benchmarks.peers --data FOLDER, with the `peers` extra.

Writes the tables into docs/accuracy.md, and the plot to docs/images/peers.png. Each peer is tuned
for its best F1 on the very set that scores it, and is timed once it is loaded; both favour it.
The first run also encodes the planted set with two models, and keeps the vectors in the cache.
"""

import os
from pathlib import Path
from pkgutil import resolve_name

import click
from benchmarks.peers.milaan import measure_milaan
from benchmarks.peers.peer import PEERS
from benchmarks.peers.tables import tables
from benchmarks.planted_set import PlantedSet

DOCS = Path(__file__).parents[2] / "docs"
PAGE = DOCS / "accuracy.md"
OPENING, CLOSING = "<!-- peers -->", "<!-- /peers -->"
TOOLS = ["milaan", *PEERS]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option(
    "--only",
    type=click.Choice(TOOLS),
    multiple=True,
    help="Run this tool alone, and leave the docs as they are. May be repeated.",
)
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write peers.md and peers.png into this folder, and leave the docs as they are.",
)
def main(data: Path, only: tuple[str, ...], output: Path | None) -> None:
    into_docs = not only and not output
    if into_docs:
        _around_tables()  # a page without its markers should stop the run now, not at the end
    chosen = only or TOOLS
    planted = PlantedSet(data)
    print(f"load average {os.getloadavg()[0]:.1f}")
    results, commands = [], []
    if "milaan" in chosen:
        result, commands = measure_milaan(planted)
        results.append(result)

    # Imported late, because a command's peak memory starts from that of this process.
    from benchmarks.peers.labse import Labse
    from benchmarks.peers.measuring import Bench
    from benchmarks.peers.plot import draw

    bench = Bench(planted)
    for name, peer in PEERS.items():
        if name in chosen:
            results.append(bench.measure(resolve_name(f"{__package__}.{peer}")()))
    text = tables(results, commands, bench.encodings.get(Labse.model))
    print(f"load average {os.getloadavg()[0]:.1f}\n\n{text}")
    if into_docs:
        before, after = _around_tables()
        PAGE.write_text(f"{before}{OPENING}\n\n{text}\n\n{CLOSING}{after}", "utf-8")
        draw(results, DOCS / "images/peers.png")
    elif output:
        draw(results, output / "peers.png")
        (output / "peers.md").write_text(f"{text}\n", "utf-8")


def _around_tables() -> tuple[str, str]:
    before, _, rest = PAGE.read_text("utf-8").partition(OPENING)
    _, closed, after = rest.partition(CLOSING)
    if not closed:
        raise click.ClickException(f"{PAGE} needs the lines {OPENING} and {CLOSING}.")
    return before, after


if __name__ == "__main__":
    main()
