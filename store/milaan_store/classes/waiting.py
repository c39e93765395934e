"""When a class's reports are made again after a file has come or gone.

Any text can tip a doubtful match in another, so only checking all again is exact. Doing so after
each file would cost the square of the class, so all but the reports that are sure to change wait
until the files stop coming.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.searches import state_of_sources
from milaan_store.classes.summaries import keys_by_document
from milaan_store.db import chunks

LONGEST_WAIT = timedelta(days=1)
# One more who has a passage that so many classmates have changes no figure.
CROWD = 3


@dataclass(frozen=True, slots=True)
class Pace:
    """The wait grows with the class, as the cost of checking it does."""

    # A class of no more files does not wait.
    small: int
    seconds_a_file: float

    def wait(self, files: int) -> timedelta:
        seconds = self.seconds_a_file * files if files > self.small else 0
        return min(timedelta(seconds=seconds), LONGEST_WAIT)


# For a teacher's uploads and deletions, whose end she is waiting for.
PROMPT = Pace(200, 0.03)
# For students' own hand-ins and a retention period's erasures, which trickle for days.
PATIENT = Pace(12, 60)


def _readable(assignment: Assignment) -> ColumnElement[bool]:
    return (Submission.assignment_id == assignment.id) & Submission.document_id.is_not(None)


def mark_all(session: Session, assignment: Assignment, *, are_behind: bool) -> None:
    """As provisional, or as behind. One that is behind stays so."""
    due = update(Submission).where(_readable(assignment), ~Submission.is_behind)
    due = due if are_behind else due.where(~Submission.is_provisional)
    session.execute(due.values(is_behind=are_behind, is_provisional=not are_behind))


def begin(session: Session, assignment: Assignment, pace: Pace) -> None:
    counts = select(func.count(), func.count().filter(Submission.is_provisional))
    files, provisional = session.execute(counts.where(_readable(assignment))).one()
    if provisional:
        assignment.waits_until = now() + pace.wait(files)
    else:
        assignment.waits_until, assignment.sources = None, state_of_sources(session, assignment)


def wait_at_most(assignment: Assignment, time: datetime | None) -> None:
    if assignment.waits_until and time:
        assignment.waits_until = min(assignment.waits_until, time)


def release_all(session: Session, assignment: Assignment) -> None:
    """If sources have changed meanwhile, even the latest reports are made again."""
    sources = state_of_sources(session, assignment)
    due = update(Submission).where(_readable(assignment))
    due = due.where(Submission.is_provisional) if sources == assignment.sources else due
    session.execute(due.values(is_behind=True, is_provisional=False))
    assignment.waits_until, assignment.sources = None, sources


def is_over(assignment: Assignment) -> bool:
    return assignment.waits_until is not None and assignment.waits_until <= now()


def sure_to_change(session: Session, assignment: Assignment) -> list[int]:
    """Provisional submissions that share text with a deleted file, or unawares with a later one."""
    keys = keys_by_document(session, assignment)
    fields = Submission.id, Submission.document_id, Submission.is_provisional, Submission.summary
    own = select(*fields, Check.finished_at).join(Check)
    rows = session.execute(own.where(Submission.assignment_id == assignment.id))
    by_key = {keys[one.document_id]: one for one in rows if one.summary and one.finished_at}
    # Words by classmate. What a source explains, each has found there already.
    shared = {
        key: {o["key"]: o["words"] for o in one.summary["overlaps"] if o["via"] is None}
        for key, one in by_key.items()
    }
    present = set(keys.values())
    changing = {key for key, own in shared.items() if not present.issuperset(own)}
    changing |= {
        other
        for key, own in shared.items()
        for other, words in own.items()
        if other in shared
        and key not in shared[other]
        and by_key[other].finished_at < by_key[key].finished_at
        and sum(known >= 0.9 * words for known in shared[other].values()) < CROWD
    }
    return sorted(by_key[key].id for key in changing if by_key[key].is_provisional)


def release(session: Session, submission_ids: list[int]) -> None:
    for ids in chunks(submission_ids):
        chosen = update(Submission).where(Submission.id.in_(ids))
        session.execute(chosen.values(is_behind=True, is_provisional=False))
