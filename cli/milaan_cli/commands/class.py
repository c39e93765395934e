"""Check a whole class: each submission against the corpus and the classmates."""

from pathlib import Path
from typing import Any

import click

from milaan_cli import classes, hand_in_commands, student_commands, students
from milaan_cli.classes import json_option, own_assignment
from milaan_cli.inputs import read_paths
from milaan_cli.session import as_administrator
from milaan_cli.terminal import counted, note, one_line, print_json
from milaan_engine.errors import MilaanError
from milaan_engine.reading.originals import on_disk
from milaan_store.classes import assignments, intake, roster
from milaan_store.classes.arrivals import prepare
from milaan_store.classes.as_json import group_json, receipt_json
from milaan_store.classes.loading import load_results
from milaan_store.classes.progress import progress_of
from milaan_store.classes.question_paper import set_template
from milaan_store.classes.receipts import receipt_of
from milaan_store.classes.results import FILTERS, ORDERS
from milaan_store.college import pooling
from milaan_store.corpus.access import collection_named
from milaan_store.corpus.collections import delete_collection
from milaan_store.reports.models import Verdict
from milaan_store.reports.reviews import give_verdict

PATH = click.Path(readable=False, path_type=Path)


@click.group("class")
def command() -> None:
    """Check a whole class. NAME is the assignment's; ID is a file's, from `class show`."""


for subcommand in student_commands.commands.commands.values():
    command.add_command(subcommand)
command.add_command(hand_in_commands.open_link)
command.add_command(hand_in_commands.close_link)


@command.command()
@click.argument("name")
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--template", multiple=True, type=PATH, help="The question paper, to leave out.")
@click.option("--student", help="All of these files are a new student's, of this name.")
@click.option("--same-as", metavar="ID", type=int, help="All are the student's who has this file.")
@click.option("--web/--no-web", default=None, help="Whether this class also searches the web.")
@json_option
def add(
    name: str,
    paths: tuple[Path, ...],
    template: tuple[Path, ...],
    student: str | None,
    same_as: int | None,
    web: bool | None,
    as_json: bool,
) -> None:
    """Add a ZIP, a form export, folders or files, check them, and show the class.

    Makes the assignment if it is new. What it has already is passed over, and earlier reports
    are brought up to date. If interrupted, run it again.
    """
    from milaan_worker.uploads import skipped_in

    if missing := [path for path in (*paths, *template) if not path.exists()]:
        raise MilaanError(f"{missing[0]}: There is no such file.", "missing")
    read = list(read_paths(paths))
    arrivals = paths and prepare(read)
    question = template and prepare(list(read_paths(template)))
    hand_in = None
    with as_administrator() as (session, user):
        assignment = assignments.ensure_assignment(session, user, name)
        if web is not None:
            assignments.choose_web(session, assignment, web)
        if question:
            set_template(session, assignment, question)
        if arrivals:
            hand_in = intake.finished_hand_in(session, assignment)
            assignments.say_whose(session, assignment, hand_in, student, same_as)
            skipped = [one for path in paths for one in skipped_in(path.as_posix(), path)]
            lines = intake.take_in(session, assignment, hand_in, arrivals, skipped)
            intake.keep_files(session, assignment, lines, read, on_disk())
        classes.settle(session, assignment)
        results = load_results(session, user, assignment)
        receipt = hand_in and receipt_of(session, assignment, hand_in)
    if receipt:
        students.print_lines(students.receipt_lines(receipt_json(results, receipt)), note)
    classes.print_table(results, results.table(), as_json)
    if any(row.is_failed for row in results.rows) or (hand_in and hand_in.unreadable):
        raise SystemExit(1)


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the assignments."""
    with as_administrator() as (session, user):
        for assignment in session.scalars(assignments.assignments_of(user)).all():
            files = progress_of(session, assignment).files
            if as_json:
                print_json({"id": assignment.id, "name": assignment.name, "files": files})
            else:
                click.echo(f"{one_line(assignment.name)}: {counted(files, 'file')}")


@command.command()
@click.argument("name")
@click.option("--sort", type=click.Choice(list(ORDERS)), default="similarity", show_default=True)
@click.option("--reverse", is_flag=True)
@click.option("--only", "show", type=click.Choice(list(FILTERS)), default="all")
@click.option("--student", "q", default="", help="Only this name or roll number.")
@click.option("--least", type=click.IntRange(0, 100), default=0, help="Only this % or more.")
@click.option("--group", type=int, help="Only this group, from `class groups`.")
@json_option
def show(name: str, as_json: bool, **query: Any) -> None:
    """Show the class's table."""
    results = classes.results_named(name)
    classes.print_table(results, results.table(**query), as_json)


@command.command()
@click.argument("name")
@json_option
def groups(name: str, as_json: bool) -> None:
    """Show who shares text with whom, and who used the same source."""
    results = classes.results_named(name)
    if not results.groups:
        note("No two students share more than a sentence or two of their own.")
    for group in results.groups:
        if as_json:
            print_json(group_json(results, group))
        else:
            classes.print_group(results, group)


@command.command()
@click.argument("name")
@click.argument("first", metavar="ID", type=int)
@click.argument("second", metavar="ID", type=int)
def pair(name: str, first: int, second: int) -> None:
    """Show the passages of one file beside those of a classmate's."""
    with as_administrator() as (session, user):
        assignment = assignments.assignment_named(session, user, name)
        classes.print_pair(session, user, assignment, first, second)


@command.command()
@click.argument("name")
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--pdf", is_flag=True, help="In a ZIP, PDF reports instead of HTML.")
@click.option("--language", type=click.Choice(["en", "hi"]), default="en", show_default=True)
def export(name: str, output: Path, pdf: bool, language: str) -> None:
    """Write the table to OUTPUT.csv, or all reports to OUTPUT.zip."""
    if output.suffix.lower() not in (".csv", ".zip"):
        raise click.UsageError(f"{output}: name it .csv or .zip")
    with as_administrator() as (session, user):
        assignment = assignments.assignment_named(session, user, name)
        classes.settle(session, assignment)
        classes.export(session, user, assignment, output, language, pdf=pdf)
    note(f"Wrote {output}")


@command.command()
@click.argument("name")
@click.argument("submission", metavar="ID", type=int)
@click.argument("verdict", type=click.Choice([*(verdict.value for verdict in Verdict), "none"]))
@click.option("--note", "text", help="By default, an earlier note stays.")
def verdict(name: str, submission: int, verdict: str, text: str | None) -> None:
    """Give a verdict on one file."""
    with own_assignment(name) as (session, _, assignment):
        chosen = assignments.get_submission(session, assignment, submission)
        give_verdict(session, chosen.check, None if verdict == "none" else verdict, text)


@command.command("set")
@click.argument("name")
@click.option("--hide-names/--show-names", "hidden", default=None)
@click.option("--no-template", is_flag=True, help="Remove the question paper.")
@click.option("--check-again", is_flag=True, help="Against the corpus as it is now.")
@click.option("--collection", "collections", multiple=True, help="Search only this; may repeat.")
@click.option(
    "--search", type=click.Choice(["all", "classmates"]), help="All collections, or none."
)
def set_(
    name: str,
    hidden: bool | None,
    no_template: bool,
    check_again: bool,
    collections: tuple[str, ...],
    search: str | None,
) -> None:
    """Hide the names, choose what is searched, remove the question paper, or check again."""
    with own_assignment(name) as (session, user, assignment):
        if collections or search:
            ids = [collection_named(session, user, one).id for one in collections]
            assignments.choose_sources(session, assignment, None if search == "all" else ids)
        if hidden is not None:
            roster.hide_names(session, assignment, hidden)
        if no_template:
            set_template(session, assignment, [])
        if check_again:
            assignments.check_again(session, assignment)
        classes.settle(session, assignment)


@command.command()
@click.argument("name")
@click.argument("course", required=False)
@click.option("--withdraw", is_flag=True, help="Take it out of the pool.")
def pool(name: str, course: str | None, withdraw: bool) -> None:
    """Let every member's checks search its submissions. A match shows only COURSE and a date."""
    if (course is not None) == withdraw:
        raise click.UsageError("Give the COURSE, or --withdraw.")
    with own_assignment(name) as (session, _, assignment):
        pooling.set_course(session, assignment, course)


@command.command()
@click.argument("name")
@click.argument("submissions", metavar="[ID]...", nargs=-1, type=int)
@click.option("--all", "everything", is_flag=True, help="Delete the whole assignment.")
def remove(name: str, submissions: tuple[int, ...], everything: bool) -> None:
    """Erase files with their reports."""
    from milaan_worker.corpus_index import corpus_index

    if bool(submissions) == everything:
        raise click.UsageError("Give the files' IDs, or --all.")
    with own_assignment(name) as (session, _, assignment):
        if everything:
            delete_collection(session, assignment.collection)
        else:
            chosen = [assignments.get_submission(session, assignment, n) for n in set(submissions)]
            intake.withdraw(session, assignment, chosen)
            classes.settle(session, assignment)
    corpus_index().drop_removed()
