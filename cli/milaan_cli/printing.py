"""A report for a person at a terminal."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote

import click
from sqlalchemy.orm import Session

from milaan_cli.terminal import counted, one_line
from milaan_engine.report import percent, percents, ugc_level, ugc_percent
from milaan_engine.report.excerpts import Excerpt
from milaan_store.checks.models import StoredMatch, StoredPair
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import Evidence, Sides, all_evidence
from milaan_store.websearch.record import WebRecord

COLOURS = {"copied": "red", "reworded": "yellow", "translated": "cyan"}
GROUPS = {
    "quoted": "quoted, not cited",
    "cited": "cited, not quoted",
    "quoted_and_cited": "quoted and cited",
}
EXCERPT_CHARACTERS = 240
CHANGED_PAIRS_SHOWN = 3


def print_report(session: Session, report: Report) -> None:
    check, result = report.check, report.result
    name = click.style(one_line(check.name), bold=True)
    if not report.documents_searched:
        click.echo(f"{name}: nothing to compare it with yet")
        return
    whole = percents(list(result.shares.values()), result.similarity)
    shares = [
        click.style(f"{shown or '<1'}% {kind}", fg=COLOURS[kind])
        for (kind, share), shown in zip(result.shares.items(), whole, strict=True)
        if share
    ]
    total = click.style(f"{percent(result.similarity)}% similar", bold=True)
    searched = f"{counted(report.documents_searched, 'document')} searched"
    saved = "" if check.expires_at else f"; saved as check {check.id}"
    click.echo(f"{name}: {total}{f' ({_listed(shares)})' if shares else ''}; {searched}{saved}")
    _print_chapters(report)
    evidence = all_evidence(session, report)
    for item in evidence[: len(result.passages)]:
        _print_passage(report, item)
    if lone := evidence[len(result.passages) :]:
        _print_lone_sentences(report, lone)
    if report.web:
        _print_web(report.web)
    click.echo()


def _print_web(record: WebRecord) -> None:
    for asked in record.queries:
        outcome = asked.error or counted(asked.hits, "result")
        click.secho(f"  {one_line(f'Asked {asked.provider}: {asked.query} ({outcome})')}", dim=True)
    for page in record.pages:
        outcome = page.error or f"fetched {(page.fetched_at or '')[:16]}Z"
        click.secho(f"  {one_line(f'Page: {unquote(page.url)} ({outcome})')}", dim=True)


def _print_chapters(report: Report) -> None:
    rows = [(one.title, one.similarity, one.ugc_similarity) for one in report.chapters]
    if rows and report.is_academic:
        rows.append(("The whole", report.result.similarity, report.ugc.similarity))
    for title, similarity, ugc in rows:
        if title and ugc is not None:
            level = f"UGC {ugc_percent(ugc):g}%, level {ugc_level(ugc)}"
            click.echo(f"{percent(similarity or 0):>6}%  {one_line(title)} ({level})")
    for run in report.longest_runs if rows else ():
        credit = GROUPS.get(run.group, "not cited or quoted")
        where = f"page {run.page}" if run.page else _line(report, run.start)
        source = _name_of(report, run.source)
        click.echo(f"  {run.words:,} words copied in a row at {where}, from {source}: {credit}")


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items)


def _name_of(report: Report, key: int) -> str:
    if pooled := report.pooled.get(key):
        return one_line(f"in the pool: {pooled.course}, {pooled.date}")
    source = report.sources.get(key)
    if source is None:
        return "a deleted source"
    title = source.details.get("title")
    return one_line(f"{title} [{source.name}]" if title and title != source.name else source.name)


def _line(report: Report, offset: int) -> str:
    return "line " + str(report.content.text.count("\n", 0, offset) + 1)


def _judged(judged: StoredMatch | StoredPair) -> str:
    changes = f", changed: {_listed(judged.changes)}" if judged.changes else ""
    return f"{judged.label}, {judged.score:.1f}/5{changes}"


def _print_passage(report: Report, item: Evidence) -> None:
    # Only a report for a person needs the web app's package.
    from milaan_web.reports.explaining import why
    from milaan_web.reports.presenting import runners_up

    match, colour = item.match, COLOURS[item.match.kind]
    kind, source = click.style(match.kind, fg=colour, bold=True), _name_of(report, match.source)
    line = _line(report, item.passage.start)
    click.echo(f"{item.number:>3}. {line}: {kind} from {source} ({_judged(match)})")
    if item.group != "neither":
        click.echo(f"     credit: {GROUPS[item.group]}")
    if reason := why(item):
        click.echo(f"     why:    {one_line(reason)}")
    _print_sides(item.sides(item.parts[0]), colour)
    changed = (
        (pair, sides) for part in item.parts for pair, sides in item.pairs(part) if pair.changes
    )
    for pair, sides in islice(changed, CHANGED_PAIRS_SHOWN if match.changes else 0):
        click.echo(f"     its sentence in {_line(report, pair.start)} ({_judged(pair)})")
        _print_sides(sides, colour)
    if rivals := runners_up(report, item.number):
        click.secho(f"     also in {_listed([_name_of(report, key) for key in rivals])}", dim=True)


def _print_lone_sentences(report: Report, lone: Sequence[Evidence]) -> None:
    number = counted(len(lone), "lone sentence")
    click.echo(f"  Not counted: {number}, such as an honest writer could have written")
    for item in lone:
        line, source = _line(report, item.passage.start), _name_of(report, item.match.source)
        click.secho(f"     {line}: like {source} ({_judged(item.match)})", dim=True)
        _print_sides(item.sides(item.parts[0]), None)


def _print_sides(sides: Sides, colour: str | None) -> None:
    click.echo(f"     here:   {_opening(sides.ours, colour)}")
    click.echo(f"     source: {_opening(sides.theirs, colour) if sides.theirs else ''}")


def _opening(excerpt: Excerpt, colour: str | None) -> str:
    """With the linked words in colour, and the details among them in bold."""
    return "".join(
        click.style(one_line(text), fg=colour, bold=mark.is_detail) if mark else one_line(text)
        for text, mark, _ in excerpt.shortened(EXCERPT_CHARACTERS).pieces
    )


def print_summary(results: Sequence[tuple[str, float | None]]) -> None:
    """The most similar first; what could not be checked last."""
    click.secho("Summary", bold=True)
    for name, similarity in sorted(results, key=lambda r: 1 if r[1] is None else -r[1]):
        figure = "not checked" if similarity is None else f"{percent(similarity)}%"
        click.echo(f"{figure:>12}  {one_line(name)}")
