"""A report for a person at a terminal."""

from collections.abc import Sequence

import click
from sqlalchemy.orm import Session

from milaan_cli.terminal import counted, one_line
from milaan_engine.report import percent
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import Evidence, Excerpt, evidence_for

COLOURS = {"copied": "red", "reworded": "yellow", "translated": "cyan"}
EXCERPT_CHARACTERS = 240


def print_report(session: Session, report: Report) -> None:
    check, result = report.check, report.result
    name = click.style(one_line(check.name), bold=True)
    if not report.documents_searched:
        click.echo(f"{name}: nothing to compare it with yet")
        return
    shares = [
        click.style(f"{percent(share)}% {kind}", fg=COLOURS[kind])
        for kind, share in result.shares.items()
        if share
    ]
    total = click.style(f"{percent(result.similarity)}% similar", bold=True)
    searched = f"{counted(report.documents_searched, 'document')} searched"
    saved = "" if check.expires_at else f"; saved as check {check.id}"
    click.echo(f"{name}: {total}{f' ({_listed(shares)})' if shares else ''}; {searched}{saved}")
    for item in evidence_for(session, report, range(1, len(result.passages) + 1)):
        _print_passage(report, item)
    click.echo()


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items)


def _print_passage(report: Report, item: Evidence) -> None:
    # Only a report for a person needs the web app's package.
    from milaan_web.reports.presenting import runners_up

    def name_of(key: int) -> str:
        return one_line(report.sources[key].name) if key in report.sources else "a deleted source"

    match, colour = item.match, COLOURS[item.match.kind]
    kind = click.style(match.kind, fg=colour, bold=True)
    line = report.content.text.count("\n", 0, report.result.passages[item.number - 1].start) + 1
    changes = f", changed: {_listed(match.changes)}" if match.changes else ""
    verdict = f"{match.label}, {match.score:.1f}/5{changes}"
    click.echo(f"{item.number:>3}. line {line}: {kind} from {name_of(match.source)} ({verdict})")
    click.echo(f"     here:   {_shortened(item.ours, colour)}")
    click.echo(f"     source: {_shortened(item.theirs, colour) if item.theirs else ''}")
    if rivals := runners_up(report, item.number):
        click.secho(f"     also in {_listed([name_of(key) for key in rivals])}", dim=True)


def _shortened(excerpt: Excerpt, colour: str) -> str:
    """With the linked words in colour. A long one is cut between words."""
    parts: list[str] = []
    room = EXCERPT_CHARACTERS
    for piece in excerpt.pieces:
        text = one_line(piece.text)
        if len(text) > room:
            return "".join(parts) + text[:room].rpartition(" ")[0] + " …"
        parts.append(click.style(text, fg=colour) if piece.mark else text)
        room -= len(text)
    return "".join(parts)


def print_summary(results: Sequence[tuple[str, float | None]]) -> None:
    """The most similar first; what could not be checked last."""
    click.secho("Summary", bold=True)
    for name, similarity in sorted(results, key=lambda r: 1 if r[1] is None else -r[1]):
        figure = "not checked" if similarity is None else f"{percent(similarity)}%"
        click.echo(f"{figure:>12}  {one_line(name)}")
