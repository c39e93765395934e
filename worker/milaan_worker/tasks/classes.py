"""An assignment: read what is handed in, have the reports made again, sum up the class."""

from collections import defaultdict
from itertools import islice

from sqlalchemy import ScalarSelect, Select, func, or_, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.report import measure
from milaan_engine.results import Span
from milaan_store.base import now
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.checks.models import CLASS_TEXT, NO_ANSWER, Check, CheckContent, StoredMatch
from milaan_store.checks.search import TEMPLATE
from milaan_store.classes import intake
from milaan_store.classes.arrivals import prepare
from milaan_store.classes.hiding import has_bare_texts
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.classes.question_paper import set_template
from milaan_store.classes.roster import begin_change, hide_names, submissions_of, update_roster
from milaan_store.classes.summaries import keys_by_document, summarise
from milaan_store.corpus.analyses import keys_of_documents
from milaan_store.corpus.documents import texts_by_key
from milaan_store.corpus.models import Collection, Content
from milaan_store.db import chunks, transaction
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, retry_all
from milaan_store.reports.models import Review
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_worker.attempt import Attempt
from milaan_worker.classes.class_text import ClassText, Matched
from milaan_worker.uploads import files_in, read_upload, skipped_in_upload

WAIT_SECONDS = 0.5
QUEUED_AT_ONCE = 200
# For each file of a larger class: how long after an upload the rest waits for further late files.
QUIET_SECONDS = 0.03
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
            update_roster(session, assignment)
            attempt.is_over = True
            return
        if has_bare_texts(session, assignment):
            hide_names(session, assignment, True)
    if is_reading or _is_checking(attempt):
        attempt.defer(WAIT_SECONDS)
    else:
        _sum_up(attempt)


def _is_checking(attempt: Attempt[Assignment]) -> bool:
    """Queues the reports that are behind, some at a time, so that the rest can still be read."""
    job = attempt.job
    checks = select(func.count(Check.id)).filter_by(collection_id=job.collection_id)
    behind = select(Submission).filter_by(assignment_id=job.id, is_behind=True)
    with transaction() as session:
        unfinished = session.scalar(checks.where(Check.status.in_(UNFINISHED))) or 0
        if unfinished > QUEUED_AT_ONCE // 2 or not session.scalar(behind.limit(1)):
            return bool(unfinished)
        if _may_more_come(session, job):
            behind = behind.where(Submission.document_id.in_(_matched_by_late_files(job)))
            if not session.scalar(behind.limit(1)):
                return True
    with attempt.step() as (session, _):
        some = session.scalars(behind.order_by(Submission.id).limit(QUEUED_AT_ONCE)).all()
        for one in some:
            one.is_behind = False
        retry_all(session, Check, Check.id.in_([one.check_id for one in some]))
    return True


def _may_more_come(session: Session, assignment: Assignment) -> bool:
    """Late files come in bursts, and each would start a large class's checks afresh."""
    files = session.scalar(select(func.count(Submission.id)).filter_by(assignment_id=assignment.id))
    last = session.scalar(select(HandIn.finished_at).where(HandIn.id == _last_upload(assignment)))
    if not last or not files or files <= QUEUED_AT_ONCE:
        return False
    return (now() - last).total_seconds() < QUIET_SECONDS * files


def _last_upload(assignment: Assignment) -> ScalarSelect[int]:
    uploads = select(func.max(HandIn.id)).filter_by(assignment_id=assignment.id)
    return uploads.correlate(None).scalar_subquery()


def _matched_by_late_files(assignment: Assignment) -> Select[int]:
    """The documents whose reports are sure to change, and so do not wait."""
    late = select(Submission.check_id).where(Submission.hand_in_id == _last_upload(assignment))
    keys = select(StoredMatch.source).where(
        StoredMatch.check_id.in_(late.correlate(None)), StoredMatch.excluded.is_(None)
    )
    return select(Content.document_id).where(Content.key.in_(keys))


def _readable(session: Session, assignment: Assignment) -> dict[int, Submission]:
    """By key."""
    keys = keys_by_document(session, assignment)
    submissions = submissions_of(session, assignment)
    return {keys[one.document_id]: one for one in submissions if one.document_id in keys}


def _sum_up(attempt: Attempt[Assignment]) -> None:
    attempt.report("summing")
    with transaction() as session:
        assignment = session.get_one(Assignment, attempt.job.id)
        readable = _readable(session, assignment)
        given = texts_by_key(session, keys_of_documents(session, assignment.template_ids))
        texts = texts_by_key(session, readable)
    class_text = ClassText(texts, {key: one.code for key, one in readable.items()}, given.values())
    checked = {
        one.check.id: key for key, one in readable.items() if one.check.status == Status.DONE
    }
    # In steps, so that a large class does not keep the database to itself.
    for ids in chunks(checked, 50):
        with transaction() as session:
            matches = _matches_of(session, ids)
        passages = {id_: class_text.passages(checked[id_], matches[id_]) for id_ in ids}
        with attempt.step() as (session, _):
            rows = select(Check, CheckContent).join(CheckContent).where(Check.id.in_(ids))
            for check, content in session.execute(rows).all():
                if _flag_class_text(content, passages[check.id]):
                    store_summary(session, check)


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


def notice_deletions() -> None:
    """A submission can also be deleted as a document or as a check."""
    deleted = select(Submission.assignment_id).filter_by(check_id=None)
    changed = or_(Assignment.revision != Collection.revision, Assignment.id.in_(deleted))
    with transaction() as session:
        query = select(Assignment.id).join(Collection).where(Assignment.status == Status.DONE)
        if ids := session.scalars(query.where(changed)).all():
            retry_all(session, Assignment, Assignment.id.in_(ids))
