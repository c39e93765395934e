"""What the `class` commands print about who is who."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from milaan_cli.terminal import one_line
from milaan_engine.report import percent
from milaan_store.classes.models import Basis, Outcome
from milaan_store.classes.questions import Sign

Json = dict[str, Any]

BASES = {
    Basis.PLATFORM: "by the platform's id",
    Basis.COLUMNS: "by the row's columns",
    Basis.TEACHER: "as you said",
    Basis.LINK: "by the student's own link",
    Basis.ROW: "by the row's name or number alone",
    Basis.FOLDER: "by the folder's name",
    Basis.FILE_NAME: "by the file's name",
    Basis.NOTHING: "nothing names the student",
}
OUTCOMES = {
    Outcome.ADDED: "added",
    Outcome.REPEATED: "already there",
    Outcome.PAGE: "further page",
    Outcome.UNREADABLE: "not checked",
    Outcome.REFUSED: "not taken",
    Outcome.SKIPPED: "system file",
}
SIGNS = {
    Sign.NAME: "the same name",
    Sign.LIKE_NAME: "like names",
    Sign.NUMBER: "the same number",
    Sign.EMAIL: "the same e-mail address",
    Sign.FILE_NAME: "the same file name",
    Sign.SENT_ALONE: "one was sent on its own",
    Sign.LIST: "the same line of the class list",
    Sign.RESTART: "one name through two private links",
    Sign.JOINED: "joined on a guess; they count as one student until you say no",
    Sign.ELSEWHERE: "a like name in another assignment",
}


def _who(who: Json) -> str:
    where = who.get("assignment") or who["file"]
    parts = dict.fromkeys(filter(None, (who["student"], who["number"], where)))
    return ", ".join(parts) + f" ({who['id']})"


def question_lines(name: str, questions: Sequence[Json]) -> list[str]:
    lines = [
        f"The same student? {_who(one['first'])} and {_who(one['second'])}: {SIGNS[one['sign']]}"
        + (f", {percent(min(one['share'], 1))}% of the text" if one["share"] else "")
        for one in questions
    ]
    return [*lines, f'Answer with `milaan class answer "{name}" ID ID yes|no`.'] if lines else []


def receipt_lines(receipt: Json) -> list[str]:
    counts = "{added:,} new, {unchanged:,} already there, {unreadable:,} unreadable."
    lines = [f"Upload {receipt['id']}: {counts.format(**receipt)}"]
    for table in receipt["tables"]:
        columns = table["columns"]
        chosen = (" + ".join(columns["name"]), columns["number"], " + ".join(columns["answers"]))
        roles = zip(("name", "number", "answer"), chosen, strict=True)
        taken = "; ".join(f"{role}: {heading or 'none'}" for role, heading in roles)
        lines.append(f"Table {table['number']} {table['name']}. Columns taken as {taken}")
    for line in receipt["lines"]:
        whose = f" -> {line['student']} ({BASES[line['basis']]})" if line["student"] else ""
        cause = f": {line['error']['message']}" if line["error"] else ""
        outcome = OUTCOMES[line["outcome"]]
        lines.append(f"{line['id']:>6}  {outcome:<13}  {line['path'] or '-'}{whose}{cause}")
    return lines


def change_line(change: Json) -> str:
    moved = [
        f"{one['file'] or one['id']} is now {one['student']}'s (was {one['was']}'s)"
        for one in change["files"]
    ]
    said = "one student" if change["kind"] == "same" else "two students"
    pairs = [f"{_who(first)} and {_who(second)} are {said}" for first, second in change["pairs"]]
    return f"Change {change['id']}: {'; '.join(moved or pairs)}."


def print_lines(lines: Sequence[str], echo: Callable[[str], None] = click.echo) -> None:
    for line in lines:
        echo(one_line(line))
