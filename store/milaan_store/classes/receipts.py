"""What became of each file and row of an upload, and the teacher's say in how it was read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, joinedload

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.results import TableRow
from milaan_store.classes import intake
from milaan_store.classes.arrivals import Arrival, outcome_of, prepare, with_answers
from milaan_store.classes.columns import Columns
from milaan_store.classes.models import Assignment, HandIn, Outcome, ReceiptLine, Submission
from milaan_store.classes.roster import begin_change
from milaan_store.errors import not_found
from milaan_store.lookup import by_id
from milaan_store.reports.models import Review

_VERDICT = ("verdict", "note", "reviewed_at", "similarity")


@dataclass(frozen=True, slots=True)
class Line:
    """While names are hidden, `path` is empty. `submission_id` leads to the class's table."""

    id: int
    path: str
    outcome: str
    submission_id: int | None
    error_code: str | None
    error: str | None


@dataclass(frozen=True, slots=True)
class Table:
    number: int
    name: str
    headings: list[str]
    columns: Columns
    is_chosen: bool


@dataclass(frozen=True, slots=True)
class Receipt:
    hand_in: HandIn
    lines: list[Line]
    tables: list[Table]


def uploads_of(assignment: Assignment) -> Select[HandIn]:
    """The newest first."""
    own = select(HandIn).filter_by(assignment_id=assignment.id, is_template=False)
    return own.order_by(HandIn.id.desc()).execution_options(populate_existing=True)


def get_upload(session: Session, assignment: Assignment, hand_in_id: int) -> HandIn:
    return by_id(session, uploads_of(assignment), hand_in_id, "such upload")


def receipt_of(session: Session, assignment: Assignment, hand_in: HandIn) -> Receipt:
    shown = not assignment.names_hidden
    lines = [
        Line(n.id, n.path if shown else "", n.outcome, n.submission_id, n.error_code, n.error)
        for n in session.scalars(_lines_of(hand_in))
    ]
    return Receipt(hand_in, lines, tables_of(assignment, hand_in))


def tables_of(assignment: Assignment, hand_in: HandIn) -> list[Table]:
    shown = not assignment.names_hidden
    return [
        Table(
            at, t["name"] if shown else "", t["headings"], Columns(**t["columns"]), t["is_chosen"]
        )
        for at, t in enumerate(hand_in.tables, 1)
    ]


def _lines_of(hand_in: HandIn) -> Select[ReceiptLine]:
    return select(ReceiptLine).filter_by(hand_in_id=hand_in.id).order_by(ReceiptLine.id)


def _table(hand_in: HandIn, number: int) -> dict[str, Any]:
    if not 0 < number <= len(hand_in.tables):
        raise not_found("such table")
    return hand_in.tables[number - 1]


def columns_of(hand_in: HandIn, table: int, /, **changes: Any) -> Columns:
    """Those of a table as they are now, with `changes`."""
    return Columns(**_table(hand_in, table)["columns"] | changes)


def choose_columns(
    session: Session, assignment: Assignment, hand_in: HandIn, number: int, columns: Columns
) -> None:
    """Takes the rows of the upload's table `number` in afresh. Verdicts and notes stay."""
    table = _table(hand_in, number)
    for heading in filter(None, (*columns.name, columns.number, *columns.answers)):
        if heading not in table["headings"]:
            raise MilaanError(
                Worded("The table has no column {heading!r}.", heading=heading), "invalid"
            )
    if bool(columns.answers) != bool(table["columns"]["answers"]):
        raise MilaanError("Choose the column or columns that hold the answer.", "invalid")
    begin_change(session, assignment)
    chosen = table | {"columns": asdict(columns), "is_chosen": True}
    hand_in.tables = [chosen if one is table else one for one in hand_in.tables]

    stored = session.scalars(_lines_of(hand_in).options(joinedload(ReceiptLine.submission)))
    lines = [n for n in stored if n.submission and n.row and n.row["table"] == table["name"]]
    arrivals, kept, reviews, changed = [], {}, {}, []
    for at, line in enumerate(lines):
        before = _arrival_of(line)
        arrivals.append(with_answers(before, columns.answers))
        session.delete(line)
        if line.submission and line.outcome != Outcome.REPEATED:
            if arrivals[at].digest == before.digest:
                kept[at] = line.submission
            else:
                changed.append(line.submission)
            if review := session.get(Review, line.submission.check_id):
                reviews[at] = {name: getattr(review, name) for name in _VERDICT}
    intake.erase(session, assignment, changed)
    placed = intake.place(session, assignment, hand_in, arrivals, kept)
    intake.erase(
        session, assignment, [s for at, s in kept.items() if placed[at].submission is not s]
    )
    for at, verdict in reviews.items():
        if (one := placed[at].submission) and not session.get(Review, one.check_id):
            session.add(Review(check_id=one.check_id, **verdict))
    intake.finish(session, assignment, hand_in)


def add_passed_over(
    session: Session, assignment: Assignment, hand_in: HandIn, line_id: int
) -> Submission:
    """For a file that was taken for one sent before, but is another student's."""
    begin_change(session, assignment)
    repeated = _lines_of(hand_in).filter_by(outcome=Outcome.REPEATED)
    line = by_id(session, repeated, line_id, "such line")
    arrival = replace(_arrival_of(line), origin=None)
    session.delete(line)
    (added,) = intake.place(session, assignment, hand_in, [arrival], apart=True)
    intake.finish(session, assignment, hand_in)
    assert added.submission
    return added.submission


def _arrival_of(line: ReceiptLine) -> Arrival:
    submission = line.submission
    assert submission
    (arrival,) = prepare([outcome_of(submission.check)])
    row = TableRow(**line.row) if line.row else None
    return Arrival(line.path, submission.details, arrival.content, row, submission.origin)


def refusals(session: Session, hand_ins: Sequence[HandIn]) -> list[ReceiptLine]:
    """What the latest upload held that would not open, and is nobody's."""
    latest = next((one for one in hand_ins if not one.is_template), None)
    if latest is None or not latest.unreadable:
        return []
    return list(session.scalars(_lines_of(latest).filter_by(outcome=Outcome.REFUSED).limit(20)))
