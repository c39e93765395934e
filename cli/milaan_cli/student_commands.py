"""The `class` commands on who is who."""

from collections.abc import Callable
from dataclasses import asdict
from typing import IO, Any

import click
from sqlalchemy.orm import Session

from milaan_cli import classes, students
from milaan_cli.classes import json_option, own_assignment
from milaan_cli.terminal import counted, note, one_line, print_json
from milaan_store.classes import assignments, corrections, receipts
from milaan_store.classes.as_json import change_json, question_json, receipt_json
from milaan_store.classes.class_list import set_class_list
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment, Change, HandIn, Submission
from milaan_store.errors import not_found

commands = click.Group()
upload_option = click.option("--upload", type=int, help="By default, the latest.")


def _upload(session: Session, assignment: Assignment, upload: int | None) -> HandIn:
    if upload is not None:
        return receipts.get_upload(session, assignment, upload)
    if latest := session.scalar(receipts.uploads_of(assignment).limit(1)):
        return latest
    raise not_found("such upload")


@commands.command()
@click.argument("name")
@upload_option
@click.option("--add", "line", type=int, help="Add this passed-over line as another student's.")
@json_option
def receipt(name: str, upload: int | None, line: int | None, as_json: bool) -> None:
    """Show what became of each file and row of an upload."""
    with own_assignment(name) as (session, user, assignment):
        hand_in = _upload(session, assignment, upload)
        if line is not None:
            receipts.add_passed_over(session, assignment, hand_in, line)
            classes.settle(session, assignment)
        results = load_results(session, user, assignment)
        found = receipt_json(results, receipts.receipt_of(session, assignment, hand_in))
    if as_json:
        print_json(found)
    else:
        students.print_lines(students.receipt_lines(found))
        students.print_lines(students.question_lines(name, found["questions"]))


@commands.command()
@click.argument("name")
@upload_option
@click.option("--table", type=int, default=1, show_default=True, help="As the receipt numbers it.")
@click.option("--name", "names", multiple=True, help="The heading of the names; may repeat.")
@click.option("--number", help='The heading of the roll numbers, or "" for none.')
@click.option("--answer", "answers", multiple=True, help="The heading of an answer; may repeat.")
def columns(
    name: str,
    upload: int | None,
    table: int,
    names: tuple[str, ...],
    number: str | None,
    answers: tuple[str, ...],
) -> None:
    """Read an uploaded table again with other columns."""
    given: dict[str, Any] = {"name": list(names), "answers": list(answers)}
    changes = {role: headings for role, headings in given.items() if headings}
    changes |= {} if number is None else {"number": number or None}
    with own_assignment(name) as (session, user, assignment):
        hand_in = _upload(session, assignment, upload)
        chosen = receipts.columns_of(hand_in, table, **changes)
        receipts.choose_columns(session, assignment, hand_in, table, chosen)
        classes.settle(session, assignment)
        results = load_results(session, user, assignment)
    classes.print_table(results, results.table(), as_json=False)


@commands.command()
@click.argument("name")
@json_option
def questions(name: str, as_json: bool) -> None:
    """Show the pairs that may be one student."""
    results = classes.results_named(name)
    found = [question_json(results, question) for question in results.questions]
    if as_json:
        for one in found:
            print_json(one)
    else:
        students.print_lines(students.question_lines(name, found) or ["There are no questions."])


def _correct(name: str, id_: int, act: Callable[[Session, Assignment, Submission], Change]) -> None:
    with own_assignment(name) as (session, user, assignment):
        change = act(session, assignment, assignments.get_submission(session, assignment, id_))
        classes.settle(session, assignment)
        said = students.change_line(change_json(load_results(session, user, assignment), change))
    click.echo(one_line(said))
    note(f'`milaan class undo "{name}"` takes it back.')


@commands.command()
@click.argument("name")
@click.argument("first", metavar="ID", type=int)
@click.argument("second", metavar="ID", type=int)
@click.argument("reply", type=click.Choice(["yes", "no"]))
def answer(name: str, first: int, second: int, reply: str) -> None:
    """Say whether two files are one student's."""
    pairs = [(first, second)]
    _correct(name, first, lambda s, a, _: corrections.answer(s, a, pairs, reply == "yes"))


@commands.command()
@click.argument("name")
@click.argument("submission", metavar="ID", type=int)
@click.argument("student")
@click.option("--only-this", is_flag=True, help="Leave the student's other files as they are.")
def rename(name: str, submission: int, student: str, only_this: bool) -> None:
    """Correct a student's name. A classmate of that name stays another student."""
    _correct(
        name,
        submission,
        lambda s, a, one: corrections.rename(s, a, one, student, only_this=only_this),
    )


@commands.command()
@click.argument("name")
@click.argument("submission", metavar="ID", type=int)
@click.argument("other", metavar="ID", type=int)
def join(name: str, submission: int, other: int) -> None:
    """Give all the files of the first one's student to the second one's."""
    _correct(
        name,
        submission,
        lambda s, a, one: corrections.join(s, a, one, assignments.get_submission(s, a, other)),
    )


@commands.command()
@click.argument("name")
@click.argument("submission", metavar="ID", type=int)
def split(name: str, submission: int) -> None:
    """Make one file a student of its own, outside any group."""
    _correct(name, submission, corrections.split)


@commands.command()
@click.argument("name")
@click.argument("number", metavar="[CHANGE]", type=int, required=False)
def undo(name: str, number: int | None) -> None:
    """Take back a correction; by default, the latest."""
    with own_assignment(name) as (session, _, assignment):
        latest = session.scalar(corrections.changes_of(assignment).limit(1))
        change = corrections.get_change(session, assignment, number or (latest.id if latest else 0))
        corrections.undo(session, assignment, change)
        said = f"Change {change.id} is undone."
        classes.settle(session, assignment)
    click.echo(said)


@commands.command()
@click.argument("name")
@click.argument("file", required=False, type=click.File("rb"))
@click.option("--remove", is_flag=True, help="Remove the class list.")
@json_option
def roll(name: str, file: IO[bytes] | None, remove: bool, as_json: bool) -> None:
    """Set the class list from CSV or Excel, and show who has handed in nothing."""
    with own_assignment(name) as (session, user, assignment):
        if file or remove:
            set_class_list(session, assignment, None if remove else file)
        missing, size = load_results(session, user, assignment).missing, len(assignment.class_list)
    for entry in missing:
        if as_json:
            print_json(asdict(entry))
        elif entry.name:
            click.echo(one_line(f"{entry.number:>8}  {entry.name}"))
    note(f"The list has {counted(size, 'student')}; {len(missing):,} handed in nothing.")
