"""An assignment: read what is handed in, have the reports made again, sum up the class."""

from collections import defaultdict
from datetime import datetime
from itertools import islice

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.report import measure
from milaan_engine.results import Span
from milaan_store.base import now
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.checks.models import CLASS_TEXT, NO_ANSWER, Check, CheckContent, StoredMatch
from milaan_store.checks.search import TEMPLATE
from milaan_store.classes import intake, waiting
from milaan_store.classes.arrivals import prepare
from milaan_store.classes.hiding import has_bare_texts
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.classes.question_paper import set_template
from milaan_store.classes.roster import begin_change, hide_names, update_roster
from milaan_store.classes.summaries import keys_by_document, summarise
from milaan_store.corpus.analyses import keys_of_documents
from milaan_store.corpus.models import Collection, Content
from milaan_store.db import chunks, transaction
from milaan_store.hand_in.links import wait_until_closing
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, retry_all
from milaan_store.reports.models import Review
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_worker.attempt import Attempt
from milaan_worker.classes.class_text import ClassText, Matched
from milaan_worker.uploads import files_in, read_upload, skipped_in_upload

WAIT_SECONDS = 0.5
QUEUED_AT_ONCE = 200
# With fewer words than this beside the question paper, a file holds no answer.
LEAST_ANSWER_WORDS = 12
NO_ANSWER_REASON = "It holds the question paper and next to nothing else."
CLASS_TEXT_REASON = "Over half of the class has these words. They still count."


def read_hand_in(attempt: Attempt[HandIn]) -> None:
    attempt.report("reading", attempt.job.progress, attempt.job.total)
    if (outcomes := read_upload(attempt, attempt.job.upload_id or 0)) is None:
        return
    try:
        arrivals = prepare(read := list(islice(outcomes, MAX_DOCUMENTS + 1)))
        find = files_in(attempt.job.upload_id or 0)
        skipped = skipped_in_upload(attempt.job.upload_id or 0)
        with attempt.finish() as (session, hand_in):
            assignment = session.get_one(Assignment, hand_in.assignment_id)
            if hand_in.is_template:
                set_template(session, assignment, arrivals)
                _erase_upload(session, hand_in)
            else:
                lines = intake.take_in(session, assignment, hand_in, arrivals, skipped)
                _erase_upload(session, hand_in)
                intake.keep_files(session, assignment, lines, read, find)
                if hand_in.sender_id:
                    wait_until_closing(session, assignment)
    except MilaanError:
        with attempt.step() as (session, hand_in):
            _erase_upload(session, hand_in)
        raise


def _erase_upload(session: Session, hand_in: HandIn) -> None:
    hand_in.upload_id = hand_in.student = hand_in.number = None
    erase_unused_uploads(session)


def update_class(attempt: Attempt[Assignment]) -> None:
    """A change that comes meanwhile voids this attempt, and the job starts again."""
    job = attempt.job
    with transaction() as session:
        assignment = session.get_one(Assignment, job.id)
        if deleted := session.scalars(
            select(Submission).filter_by(assignment_id=job.id, check_id=None)
        ).all():
            intake.withdraw(session, assignment, deleted)
            attempt.is_over = True
            return
        hand_ins = select(HandIn.id).filter_by(assignment_id=job.id)
        is_reading = session.scalar(hand_ins.where(HandIn.status.in_(UNFINISHED)).limit(1))
        if assignment.revision != assignment.collection.revision:
            # A submission was deleted as a document.
            begin_change(session, assignment)
            expires = assignment.collection.retention_days is not None
            update_roster(session, assignment, is_trickle=expires)
            attempt.is_over = True
            return
        if has_bare_texts(session, assignment):
            hide_names(session, assignment, True)
    if not is_reading and waiting.is_over(assignment):
        with attempt.step() as (session, held):
            waiting.release_all(session, held)
        assignment = held
    if is_reading or _is_checking(attempt):
        attempt.defer(WAIT_SECONDS)
    elif assignment.waits_until is None:
        _sum_up(attempt)
    else:
        _sum_up(attempt, assignment.summed_at)
        _wait(attempt, assignment, assignment.waits_until)


def _is_checking(attempt: Attempt[Assignment]) -> bool:
    """Queues the reports that are behind, some at a time, so that the rest can still be read."""
    job = attempt.job
    checks = select(func.count(Check.id)).filter_by(collection_id=job.collection_id)
    behind = select(Submission).filter_by(assignment_id=job.id, is_behind=True)
    with transaction() as session:
        unfinished = session.scalar(checks.where(Check.status.in_(UNFINISHED))) or 0
        if unfinished > QUEUED_AT_ONCE // 2 or not session.scalar(behind.limit(1)):
            return bool(unfinished)
    with attempt.step() as (session, _):
        some = session.scalars(behind.order_by(Submission.id).limit(QUEUED_AT_ONCE)).all()
        for one in some:
            one.is_behind = False
        retry_all(session, Check, Check.id.in_([one.check_id for one in some]))
    return True


def _wait(attempt: Attempt[Assignment], assignment: Assignment, until: datetime) -> None:
    """The job outlasts a short wait. After a long one, `wake_classes` queues it again."""
    own = select(func.count(Submission.id)).filter_by(assignment_id=assignment.id)
    with transaction() as session:
        changing = waiting.sure_to_change(session, assignment)
        files = session.scalars(own).one()
    if changing:
        with attempt.step() as (session, _):
            waiting.release(session, changing)
        attempt.defer(0)
    elif until <= now() + waiting.PROMPT.wait(files):
        attempt.defer(WAIT_SECONDS)


def _sum_up(attempt: Attempt[Assignment], since: datetime | None = None) -> None:
    """Marks the class's common text, in all the reports or in those made since then."""
    started = now()
    own = (
        select(Content.key, Submission.code, Check.id, Check.status, Check.finished_at)
        .join_from(Submission, Check)
        .join(Content, Content.document_id == Submission.document_id)
        .where(Submission.assignment_id == attempt.job.id)
    )
    with transaction() as session:
        rows = session.execute(own).all()
        done = (one for one in rows if one.status == Status.DONE)
        checked = {one.id: one.key for one in done if not since or one.finished_at >= since}
        if not checked:
            return
        assignment = session.get_one(Assignment, attempt.job.id)
        given = keys_of_documents(session, assignment.template_ids).tolist()
    attempt.report("summing")
    class_text = ClassText({one.key: one.code for one in rows}, given)
    # In steps, so that a large class does not keep the database to itself.
    for ids in chunks(checked, 50):
        with transaction() as session:
            matches = _matches_of(session, ids)
        passages = {id_: class_text.passages(checked[id_], matches[id_]) for id_ in ids}
        with attempt.step() as (session, _):
            reports = select(Check, CheckContent).join(CheckContent).where(Check.id.in_(ids))
            for check, content in session.execute(reports).all():
                if _flag_class_text(content, passages[check.id]):
                    store_summary(session, check)
    with attempt.step() as (_, assignment):
        assignment.summed_at = started


def _matches_of(session: Session, check_ids: list[int]) -> dict[int, list[Matched]]:
    query = select(StoredMatch.check_id, StoredMatch.start, StoredMatch.end, StoredMatch.excluded)
    matches = defaultdict(list)
    for check_id, start, end, why in session.execute(
        query.where(StoredMatch.check_id.in_(check_ids))
    ):
        matches[check_id].append((start, end, why))
    return matches


def _flag_class_text(content: CheckContent, passages: list[Span]) -> bool:
    """Whether that changed anything."""
    flags = [flag for flag in content.flags if flag["code"] != CLASS_TEXT] + [
        {"start": start, "end": end, "code": CLASS_TEXT, "reason": CLASS_TEXT_REASON}
        for start, end in passages
    ]
    changed, content.flags = flags != content.flags, flags
    return changed


def _flag_no_answer(check: Check) -> None:
    """Such a file would otherwise get a clean 0%."""
    content = check.content
    assert content is not None
    flags = [flag for flag in content.flags if flag["code"] != NO_ANSWER]
    if any(match.excluded == TEMPLATE for match in check.matches):
        result = measure(content.text, check.matches, unchecked=content.unchecked)
        if result.counted_words < min(LEAST_ANSWER_WORDS, result.words / 2):
            flags.append({"start": 0, "end": 0, "code": NO_ANSWER, "reason": NO_ANSWER_REASON})
    content.flags = flags


def store_summary(session: Session, check: Check) -> None:
    if check.document_id is None:
        return
    if submission := session.scalar(select(Submission).filter_by(check_id=check.id)):
        keys = keys_by_document(session, session.get_one(Assignment, submission.assignment_id))
        _flag_no_answer(check)
        review = session.get(Review, check.id)
        choices = review.choices if review else {}
        submission.summary = summarise(check, choices, set(keys.values())).to_json()


def wake_classes() -> None:
    """Those whose wait is over, and those that have lost a submission's document or check."""
    deleted = select(Submission.assignment_id).filter_by(check_id=None)
    changed = or_(
        Assignment.revision != Collection.revision,
        Assignment.id.in_(deleted),
        Assignment.waits_until <= now(),
    )
    with transaction() as session:
        query = select(Assignment.id).join(Collection).where(Assignment.status == Status.DONE)
        if ids := session.scalars(query.where(changed)).all():
            retry_all(session, Assignment, Assignment.id.in_(ids))
