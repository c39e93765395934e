"""How far the reading and checking of an assignment are."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.classes.models import Assignment, HandIn, ReceiptLine, Submission
from milaan_store.classes.receipts import refusals
from milaan_store.jobs.models import Status


@dataclass(frozen=True, slots=True)
class Progress:
    """`files` and the counts after it are of submissions."""

    is_settled: bool
    files: int
    checked: int
    failed: int
    # The latest uploads, newest first.
    hand_ins: list[HandIn]
    refusals: list[ReceiptLine]
    # How many an earlier release gave to a student on a guess, and are still to be confirmed.
    guessed: int
    # How many reports are older than a classmate's file, and until when they wait for more.
    provisional: int
    waits_until: datetime | None

    @property
    def is_reading(self) -> bool:
        return any(not hand_in.is_finished for hand_in in self.hand_ins)


def progress_of(session: Session, assignment: Assignment) -> Progress:
    """Cheap enough to poll."""
    state = select(Assignment.status, Assignment.waits_until).filter_by(id=assignment.id)
    job, waits_until = session.execute(state).first() or (None, None)
    by_status = select(Check.status, func.count()).join_from(Submission, Check)
    own = by_status.where(Submission.assignment_id == assignment.id).group_by(Check.status)
    counts: Counter[str] = Counter(dict(session.execute(own).all()))
    latest = select(HandIn).filter_by(assignment_id=assignment.id).order_by(HandIn.id.desc())
    hand_ins = list(session.scalars(latest.limit(10).execution_options(populate_existing=True)))
    checked, failed = counts[Status.DONE], counts[Status.FAILED]
    is_settled = job in (Status.DONE, Status.FAILED) and checked + failed == counts.total()
    files = select(Submission.id).filter_by(assignment_id=assignment.id)
    firsts = files.with_only_columns(func.min(Submission.id)).group_by(Submission.code)
    guesses = files.where(Submission.is_guessed, Submission.id.not_in(firsts.correlate(None)))
    guessed = len(session.scalars(guesses).all())
    refused = refusals(session, hand_ins)
    waiting = files.filter_by(is_provisional=True).with_only_columns(func.count(Submission.id))
    return Progress(
        is_settled,
        counts.total(),
        checked,
        failed,
        hand_ins,
        refused,
        guessed,
        session.scalars(waiting).one() if waits_until else 0,
        waits_until,
    )
