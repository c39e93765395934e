"""Documents into an assignment, and out of it. Needs no model: the checks are only queued."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Flag, Page, Reading
from milaan_engine.reading.authors import authors_of
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import delete_checks, new_content
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.roster import begin_change, submissions_of, update_roster
from milaan_store.classes.students import Register, Signature, signature_of
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents, text_digest
from milaan_store.corpus.models import Document
from milaan_store.jobs.operations import failed, note_failed

TEMPLATE_PREFIX = "Question paper: "


@dataclass(slots=True)
class Intake:
    added: int = 0
    unchanged: int = 0
    unreadable: int = 0


@dataclass(frozen=True, slots=True)
class Arrival:
    signature: Signature
    details: dict[str, object]
    content: CheckContent | MilaanError

    @property
    def mark(self) -> str:
        """An unreadable file is known by its name, and a readable one by its text."""
        if isinstance(self.content, MilaanError):
            return self.signature.file
        return text_digest(self.content.text)


def prepare(outcomes: Sequence[Reading | Failure], student: str | None = None) -> list[Arrival]:
    """The slow half of `take_in`, which holds no lock."""
    if not outcomes:
        raise MilaanError("There is no document in it.", "empty")
    _refuse_too_many(len(outcomes))
    return [
        Arrival(signature_of(one.name, one.metadata, student), one.metadata, _content(one))
        for one in outcomes
    ]


def _outcome_of(check: Check) -> Reading | Failure:
    """What was read for a check that was made outside any assignment."""
    if (content := check.content) is None:
        (author,) = authors_of([check.name])
        return Failure(check.name, check.error_code or "unread", check.error or "", author)
    pages, flags = [Page(**p) for p in content.pages], [Flag(**f) for f in content.flags]
    return Reading(check.name, content.text, content.details, pages, flags, content.unread_passages)


def _content(outcome: Reading | Failure) -> CheckContent | MilaanError:
    if isinstance(outcome, Failure):
        return MilaanError(outcome.message, outcome.code)
    try:
        # A report shows its metadata, and with it a name that may be hidden.
        return new_content(replace(outcome, metadata={}))
    except MilaanError as error:
        return error


def _refuse_too_many(count: int) -> None:
    if count > MAX_DOCUMENTS:
        raise MilaanError(f"An assignment takes at most {MAX_DOCUMENTS:,} files.", "too-large")


def take_in(session: Session, assignment: Assignment, arrivals: Sequence[Arrival]) -> Intake:
    """A text that its student has sent before is passed over; any other is a further draft."""
    begin_change(session, assignment)
    earlier = submissions_of(session, assignment)
    in_class = select(Document.id, Document.digest).filter_by(
        collection_id=assignment.collection_id
    )
    digests: dict[int | None, str] = dict(session.execute(in_class).all())
    had = {(one.code, digests.get(one.document_id, one.file)) for one in earlier}
    had_unsigned = {(one.file, digests.get(one.document_id, one.file)) for one in earlier}
    register = Register(earlier, (arrival.signature for arrival in arrivals))

    intake = Intake()
    new: list[tuple[Submission, CheckContent | MilaanError]] = []
    for arrival in arrivals:
        signature, content, mark = arrival.signature, arrival.content, arrival.mark
        code, student = register.student_of(signature)
        is_old = (code, mark) in had or (
            not signature.is_name and (signature.file, mark) in had_unsigned
        )
        if isinstance(content, MilaanError):
            intake.unreadable += 1
        elif is_old:
            intake.unchanged += 1
        else:
            intake.added += 1
        if not is_old:
            had.add((code, mark))
            submission = Submission(
                assignment_id=assignment.id,
                code=code,
                student=student,
                identity=signature.identity,
                file=signature.file,
                details=arrival.details,
            )
            new.append((submission, content))
    _refuse_too_many(len(earlier) + len(new))
    _store(session, assignment, new)
    mended = {(one.code, one.file) for one, _ in new if one.document_id}
    _erase(session, assignment, [one for one in earlier if _is_mended(one, mended)])
    update_roster(session, assignment)
    note_failed(session, Check, [one.check.id for one, _ in new if one.document_id is None])
    return intake


def take_in_checks(session: Session, assignment: Assignment, checks: Sequence[Check]) -> None:
    """Checks that were made outside any assignment. They count as copies from now on, and so
    are deleted with their submissions."""
    arrivals = prepare([_outcome_of(check) for check in checks])
    take_in(session, assignment, arrivals)
    mark = func.coalesce(Document.digest, Submission.file)
    own = select(Submission.identity, mark, Submission.check_id).outerjoin(Document)
    rows = session.execute(own.where(Submission.assignment_id == assignment.id))
    made = {(identity, mark): check_id for identity, mark, check_id in rows}
    for check, arrival in zip(checks, arrivals, strict=True):
        check.origin_id = made.get((arrival.signature.identity, arrival.mark))


def _is_mended(submission: Submission, readable: set[tuple[int, str]]) -> bool:
    return submission.document_id is None and (submission.code, submission.file) in readable


def _store(
    session: Session,
    assignment: Assignment,
    new: list[tuple[Submission, CheckContent | MilaanError]],
) -> None:
    """`update_roster` then gives the documents and checks their names and searches."""
    collection = assignment.collection
    readable = [(one, content) for one, content in new if isinstance(content, CheckContent)]
    documents = [NewDocument(uuid4().hex, c.text, sentences=c.sentences) for _, c in readable]
    added = add_documents(session, collection, documents, handed_in=True)
    for (submission, _), document in zip(readable, added, strict=True):
        submission.document_id, submission.knows_key = document.document_id, added[-1].key
    for submission, content in new:
        is_read = isinstance(content, CheckContent)
        submission.check = Check(
            owner_id=collection.owner_id,
            name="",
            scorer=collection.scorer,
            collection_id=collection.id,
            document_id=submission.document_id,
            content=content if is_read else None,
            **(failed(content.message, content.code) if isinstance(content, MilaanError) else {}),
        )
        session.add(submission)
    session.flush()


def withdraw(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    """Erases their texts and reports. Reports that matched them are made again."""
    begin_change(session, assignment)
    _erase(session, assignment, submissions)
    update_roster(session, assignment)


def _erase(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    if not submissions:
        return
    for submission in submissions:
        session.delete(submission)
    session.flush()
    delete_checks(session, [one.check_id for one in submissions if one.check_id])
    documents = [one.document_id for one in submissions if one.document_id]
    remove_documents(session, assignment.collection, documents)


def set_template(session: Session, assignment: Assignment, arrivals: Sequence[Arrival]) -> None:
    """Replaces the question paper; no arrivals remove it. Every report is made again."""
    documents = []
    for arrival in arrivals:
        name, content = arrival.signature.file, arrival.content
        if isinstance(content, MilaanError):
            raise MilaanError(f"{name}: {content.message}", content.code)
        documents.append(NewDocument(TEMPLATE_PREFIX + name, content.text))
    begin_change(session, assignment)
    remove_documents(session, assignment.collection, assignment.template_ids)
    added = add_documents(session, assignment.collection, documents, handed_in=True)
    assignment.template_ids = sorted({document.document_id for document in added})
    update_roster(session, assignment)


def template_names(session: Session, assignment: Assignment) -> list[str]:
    names = select(Document.name).where(Document.id.in_(assignment.template_ids))
    return sorted(name.removeprefix(TEMPLATE_PREFIX) for name in session.scalars(names))
