"""Show the dashboard's figures: checks, similarity, sources, verdicts and the queue."""

from collections.abc import Sequence
from datetime import datetime

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import counted, one_line, print_json
from milaan_engine.report import percent
from milaan_store.corpus.access import collection_named
from milaan_store.dashboard.figures import SOURCES_SHOWN, Figures, figures_of
from milaan_store.dashboard.health import Health, health_of
from milaan_store.dashboard.selection import band_limits, choose_selection, reports_of
from milaan_store.dashboard.tables import REPORT_COLUMNS, TABLES, dashboard_json, report_rows
from milaan_web.spreadsheets import csv_bytes

BAR_WIDTH = 30
DAY = click.DateTime(["%Y-%m-%d"])


@click.command("dashboard")
@click.option("--collection", help="A collection, an assignment or a newsroom.")
@click.option("--from", "first", type=DAY, help="The first day.")
@click.option("--to", "last", type=DAY, help="The last day.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object.")
@click.option(
    "--csv",
    "table",
    type=click.Choice([*TABLES, "reports", "awaiting"]),
    help="Print one chart's figures, or the checks themselves, as CSV.",
)
def command(
    collection: str | None,
    first: datetime | None,
    last: datetime | None,
    as_json: bool,
    table: str | None,
) -> None:
    """Show the figures of the checks that the administrator may read."""
    with as_administrator() as (session, user):
        chosen = collection_named(session, user, collection).id if collection else None
        days = (day and day.date() for day in (first, last))
        selection = choose_selection(session, user, chosen, *days)
        if table in ("reports", "awaiting"):
            reports = reports_of(session, selection, state=table if table == "awaiting" else None)
            click.echo(csv_bytes(REPORT_COLUMNS, report_rows(session, reports)), nl=False)
            return
        figures, health = figures_of(session, selection), health_of(session, user)
    if table:
        columns, rows = TABLES[table]
        click.echo(csv_bytes(columns, rows(figures)), nl=False)
    elif as_json:
        print_json(dashboard_json(figures, health))
    else:
        _print(figures, health)


def _print(figures: Figures, health: Health) -> None:
    click.echo(
        f"{counted(figures.checks, 'check')}: {figures.awaiting:,} awaiting a verdict, "
        f"{figures.failed:,} not checked."
    )
    if figures.checks:
        _bars(f"Checks a {figures.unit}", [(str(p.first_day), p.checks) for p in figures.periods])
        bands = ["{}-{}%".format(*band_limits(band)) for band in range(len(figures.spread))]
        _bars("The spread of similarity", list(zip(bands, figures.spread, strict=True)))
    _bars("The most reused sources", [(one.title, one.checks) for one in figures.sources])
    pairs = [(f"{one.source_outlet} → {one.outlet}", one.stories) for one in figures.outlets]
    _bars("Reuse between outlets (first → later)", pairs[:SOURCES_SHOWN])
    urgent = [(f"{c.name} (check {c.id})", percent(c.similarity or 0)) for c in figures.most_urgent]
    _bars("Awaiting a verdict (% similar)", urgent)
    click.secho("\nQueue and workers", bold=True)
    click.echo(f"{counted(health.workers, 'worker')} running.")
    for queue in health.queues:
        click.echo(f"{queue.kind}: {queue.queued:,} waiting, {queue.running:,} in hand")


def _bars(title: str, values: Sequence[tuple[str, int]]) -> None:
    """Labels come last, since no terminal agrees on the width of Devanagari."""
    if values:
        click.secho(f"\n{title}", bold=True)
    highest = max((value for _, value in values), default=0) or 1
    for label, value in values:
        bar = "█" * -(-BAR_WIDTH * value // highest)
        click.echo(f"{value:>8,} {bar:<{BAR_WIDTH}} {one_line(label)}")
