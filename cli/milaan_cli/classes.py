"""What the `class` commands wait for and print. Only what checks or exports loads much."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy.orm import Session

from milaan_cli import students
from milaan_cli.session import as_administrator
from milaan_cli.terminal import complain, counted, note, one_line, print_json, progress_bar, warn
from milaan_engine.errors import MilaanError
from milaan_engine.report import percent
from milaan_store.classes.as_json import group_json, question_json, row_json
from milaan_store.classes.assignments import assignment_named
from milaan_store.classes.groups import Group
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment
from milaan_store.classes.pairs import pair_report
from milaan_store.classes.progress import progress_of
from milaan_store.classes.results import Results, Row
from milaan_store.jobs.models import Status
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import evidence_for
from milaan_store.users.models import User

PAIRS_SHOWN = 10
json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")


@contextmanager
def own_assignment(name: str) -> Iterator[tuple[Session, User, Assignment]]:
    with as_administrator() as (session, user):
        yield session, user, assignment_named(session, user, name, to_change=True)


def settle(session: Session, assignment: Assignment) -> None:
    """Commits, then works until every report is up to date. A running server joins in."""
    session.commit()
    if progress_of(session, assignment).is_settled:
        return
    from milaan_worker.foreground import work_until

    with progress_bar() as bar:
        task = bar.add_task("Checking", total=None)

        def is_settled() -> bool:
            progress = progress_of(session, assignment)
            session.commit()
            bar.update(task, completed=progress.checked + progress.failed, total=progress.files)
            return progress.is_settled

        work_until(is_settled)
    session.expire_all()
    if assignment.status == Status.FAILED:
        raise MilaanError(f"The reports may be out of date. {assignment.error}")


def results_named(name: str) -> Results:
    with as_administrator() as (session, user):
        assignment = assignment_named(session, user, name)
        progress = progress_of(session, assignment)
        if not progress.is_settled:
            note("The class is still being checked. `milaan class add NAME` finishes it.")
        elif progress.provisional:
            note(
                f"{counted(progress.provisional, 'report')} may still move: the class changed."
                " `milaan class set NAME --check-again` makes them again now."
            )
        return load_results(session, user, assignment)


def print_table(results: Results, rows: Sequence[Row], as_json: bool) -> None:
    name = results.assignment.name
    for group in results.largest_groups:
        warn(name, f"{_heading(results, group)}. See `milaan class groups`.")
    if rows and not as_json:
        click.secho(f"{'ID':>5}  Similar  Sources  Classmates  {'Verdict':<10}  Student", bold=True)
    for row in rows:
        if as_json:
            print_json(row_json(row))
        else:
            click.echo(one_line(_line(row)))
    for row in rows:
        if row.is_failed:
            complain(row.check.name, row.check.error or "")
    note(
        f"{counted(results.students, 'student')}, {counted(len(results.rows), 'file')}; "
        f"searched {counted(results.documents_searched, 'document')}."
    )
    if results.missing:
        note(f"{len(results.missing):,} on the list handed in nothing. See `milaan class roll`.")
    questions = [question_json(results, question) for question in results.questions]
    students.print_lines(students.question_lines(name, questions), note)
    if results.is_out_of_date:
        warn(name, "The reports are out of date: sources were added or deleted since.")
        note(f'Check again with `milaan class set "{name}" --check-again`.')


def _line(row: Row) -> str:
    """Names come last, since no terminal agrees on the width of Devanagari."""
    summary = row.summary
    if not row.is_done:
        state = "not checked" if row.is_failed else "being checked"
        return f"{row.id:>5}  {state:<40}  {row.check.name}"
    shares = (row.similarity or 0, summary.from_sources, summary.from_classmates)
    figures = "{:>6}%  {:>6}%  {:>9}%".format(*map(percent, shares))
    remarks = list(summary.cautions)
    if summary.class_text:
        remarks.append(f"most of the class has {percent(summary.class_text)}%")
    if row.own_source:
        remarks.append(f"{percent(summary.own_work)}% is own work in {row.own_source.collection}")
    if row.perhaps_own:
        remarks.append(f"{percent(row.perhaps_own)}% may be the student's own draft")
    if row.attempt:
        remarks.append(f"attempt {row.attempt} under this name")
    if row.team:
        remarks.append(f"group work: {row.team}")
    if row.verdict_at is not None:
        remarks.append(f"verdict given at {percent(row.verdict_at)}%")
    if row.closest:
        remarks.append(f"{percent(row.closest_share)}% with {row.closest.student}")
    said = f" [{'; '.join(remarks)}]" if remarks else ""
    number = f" (no. {row.number})" if row.number else ""
    return f"{row.id:>5}  {figures}  {row.verdict or '-':<10}  {row.check.name}{number}{said}"


def _heading(results: Results, group: Group) -> str:
    source = group_json(results, group)["source"] or "one that is deleted or not shared with you"
    what = f"used the same source ({source})" if group.source else "share text"
    return f"G{group.number}: {len(group.members)} students {what}"


def print_group(results: Results, group: Group) -> None:
    click.secho(one_line(_heading(results, group)), bold=True)
    click.echo(one_line(f"  {', '.join(group_json(results, group)['students'])}"))
    for pair in [] if group.source else group.pairs[:PAIRS_SHOWN]:
        names = " and ".join(f"{results.by_id[n].student} ({n})" for n in (pair.first, pair.second))
        click.echo(one_line(f"  {percent(pair.share):>3}%  {names}"))


def print_pair(
    session: Session, user: User, assignment: Assignment, first_id: int, second_id: int
) -> None:
    results = load_results(session, user, assignment)
    first, second, key = results.pair(first_id, second_id)
    report = pair_report(session, user, first, second)
    share = percent(report.result.similarity)
    click.secho(one_line(f"{share}% of {first.check.name} is in {second.check.name}"), bold=True)
    for overlap in first.summary.overlaps:
        if overlap.key == key and (source := results.sources.get(overlap.via or 0)):
            click.echo(one_line(f"{percent(overlap.share)}% is in the source {source.name} too"))
    for item in evidence_for(session, report, range(1, len(report.result.passages) + 1)):
        click.echo(f"\n{item.number}. {item.match.kind}, {counted(item.words, 'word')}")
        ours, theirs = item.whole()
        click.echo(one_line(f"< {ours.text}"))
        click.echo(one_line(f"> {theirs.text if theirs else ''}"))


def export(
    session: Session, user: User, assignment: Assignment, path: Path, language: str, *, pdf: bool
) -> None:
    from milaan_web.classes import exporting
    from milaan_web.reports.exporting import as_html, printout
    from milaan_web.spreadsheets import csv_bytes
    from milaan_web.translations import speaking
    from milaan_worker.printing import typeset

    def as_pdf(session: Session, report: Report) -> bytes:
        return typeset(printout(session, report))

    results = load_results(session, user, assignment)
    render, suffix = (as_pdf, "pdf") if pdf else (as_html, "html")
    try:
        with (
            speaking(language),
            path.open("wb") as file,
        ):
            if path.suffix.lower() == ".csv":
                file.write(csv_bytes(*exporting.table(results, results.table())))
            else:
                file.writelines(exporting.zip_parts(session, user, results, render, suffix))
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from error
