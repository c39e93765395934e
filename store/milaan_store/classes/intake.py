"""Documents into an assignment, and out of it. Needs no model: the checks are only queued."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading
from milaan_engine.reading.originals import Finder, file_names
from milaan_store.base import now
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import delete_checks
from milaan_store.classes.arrivals import (
    PACKED,
    Arrival,
    outcome_of,
    prepare,
    refuse_too_many,
    with_answers,
)
from milaan_store.classes.columns import Columns, guess_columns
from milaan_store.classes.models import (
    Assignment,
    Basis,
    HandIn,
    Outcome,
    ReceiptLine,
    Submission,
    identity_of_sender,
)
from milaan_store.classes.register import Register
from milaan_store.classes.roster import (
    begin_change,
    digests_of,
    files_of_students,
    submissions_of,
    update_roster,
)
from milaan_store.classes.signatures import Signature, file_of, signatures_of
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents
from milaan_store.deleting import deletion
from milaan_store.jobs.models import Priority, Status
from milaan_store.jobs.operations import failed, note_failed
from milaan_store.originals.operations import copy_originals, keep_originals, stored_originals

# In one hand-in by a student, also inside a ZIP or a table.
MAX_SENT_FILES = 20


def finished_hand_in(session: Session, assignment: Assignment) -> HandIn:
    """For documents that were read already, and so need no worker."""
    hand_in = HandIn(assignment_id=assignment.id, status=Status.DONE, finished_at=now())
    session.add(hand_in)
    session.flush()
    return hand_in


def take_in(
    session: Session,
    assignment: Assignment,
    hand_in: HandIn,
    arrivals: Sequence[Arrival],
    skipped: Sequence[str] = (),
) -> list[ReceiptLine]:
    """Writes the receipt, and returns its line for each arrival."""
    if hand_in.sender_id and len(arrivals) > MAX_SENT_FILES:
        raise MilaanError(Worded("Send at most {most} files.", most=MAX_SENT_FILES), "too-large")
    begin_change(session, assignment)
    hand_in.tables = _tables(session, assignment, arrivals)
    lines = place(session, assignment, hand_in, arrivals)
    for arrival, line in zip(arrivals, lines, strict=True):
        session.add_all(
            ReceiptLine(
                hand_in_id=hand_in.id, path=path, outcome=Outcome.PAGE, submission=line.submission
            )
            for path in arrival.further_photos
        )
    session.add_all(
        ReceiptLine(
            hand_in_id=hand_in.id, path=path.removeprefix(f"{PACKED}/"), outcome=Outcome.SKIPPED
        )
        for path in skipped
    )
    hand_in.student = hand_in.student_code = hand_in.number = None
    finish(session, assignment, hand_in)
    return lines


def keep_files(
    session: Session,
    assignment: Assignment,
    lines: Sequence[ReceiptLine],
    read: Sequence[Reading | Failure],
    find: Finder,
) -> None:
    """Of what `take_in` gave these lines. A file that came before keeps its first original."""
    new: dict[int, tuple[Check, list[Reading]]] = {}
    for line, one in zip(lines, read, strict=True):
        check = line.submission.check if line.submission else None
        if isinstance(one, Reading) and file_names(one) and check and check.content:
            is_its_text = check.content.full_text == one.text
            if is_its_text and not stored_originals(session, check.id):
                new.setdefault(check.id, (check, [one]))
    keep_originals(session, assignment.collection.owner, new.values(), find)


def take_in_checks(session: Session, assignment: Assignment, checks: Sequence[Check]) -> HandIn:
    """Checks that were made outside any assignment. They count as copies from now on, and so
    are named, hidden and deleted with their submissions."""
    hand_in = finished_hand_in(session, assignment)
    lines = take_in(session, assignment, hand_in, prepare([outcome_of(one) for one in checks]))
    for check, line in zip(checks, lines, strict=True):
        check.origin_id = line.submission.check_id if line.submission else None
        if check.origin_id and check.content:
            check.content.details = {}
            if line.outcome != Outcome.REPEATED and not stored_originals(session, check.origin_id):
                copy_originals(session, check.id, check.origin_id)
    update_roster(session, assignment)
    return hand_in


def _tables(
    session: Session, assignment: Assignment, arrivals: Sequence[Arrival]
) -> list[dict[str, object]]:
    """The teacher's choice of columns holds for a later export of the same form."""
    earlier = select(HandIn.tables).filter_by(assignment_id=assignment.id).order_by(HandIn.id)
    chosen = {
        tuple(table["headings"]): table["columns"]
        for tables in session.scalars(earlier)
        for table in tables
        if table["is_chosen"]
    }
    by_table = defaultdict(list)
    for row in filter(None, (arrival.row for arrival in arrivals)):
        by_table[row.table].append(row)
    tables: list[dict[str, object]] = []
    for name, rows in by_table.items():
        headings = list(dict.fromkeys(heading for row in rows for heading in row.cells))
        own = chosen.get(tuple(headings))
        columns = own or asdict(guess_columns([row.cells for row in rows], rows[0].answers))
        tables.append(
            {"name": name, "headings": headings, "columns": columns, "is_chosen": bool(own)}
        )
    return tables


def place(
    session: Session,
    assignment: Assignment,
    hand_in: HandIn,
    arrivals: Sequence[Arrival],
    own: Mapping[int, Submission] | None = None,
    *,
    apart: bool = False,
) -> list[ReceiptLine]:
    """Gives each arrival its student and its line. `apart` makes each a student of its own.

    `own` has, by position, the submissions that were made of these very texts, to be used again.
    """
    own = own or {}
    columns = {table["name"]: Columns(**table["columns"]) for table in hand_in.tables}
    arrivals = [with_answers(a, columns[a.row.table].answers) if a.row else a for a in arrivals]
    reused = {one.id for one in own.values()}
    stored = select(Submission.id, Submission.code, Submission.path).join(Check)
    stored = stored.where(Submission.assignment_id == assignment.id).order_by(Submission.id)
    everyone = [one for one in session.execute(stored) if one.id not in reused]
    signatures = signatures_of(arrivals, columns, [one.path for one in everyone])
    if hand_in.sender_id:
        signatures = [_by_link(hand_in, hand_in.sender_id, one) for one in signatures]
        # Only her own files bear on hers, and a class that hands in must not load itself each time.
        hers = Submission.identity.in_({one.identity for one in signatures})
        earlier = files_of_students(session, assignment, hers)
    else:
        earlier = submissions_of(session, assignment)
    earlier = [one for one in earlier if one.id not in reused]
    if apart:
        signatures = [replace(one, identity="", team=None) for one in signatures]
    pairs = list(zip(arrivals, signatures, strict=True))
    # Nothing that a student sends is an earlier upload over again, with others' files in it.
    register = Register(
        earlier,
        digests_of(session, assignment),
        [] if hand_in.sender_id else pairs,
        {one.code for one in everyone},
    )
    said = next((one for one in earlier if one.code == hand_in.student_code), None)
    is_said = bool(said or hand_in.student) and not hand_in.sender_id

    lines, new, mended = [], [], {}
    for at, (arrival, signature) in enumerate(pairs):
        line = ReceiptLine(hand_in_id=hand_in.id, path=arrival.path)
        line.row = asdict(arrival.row) if arrival.row else None
        lines.append(line)
        is_nobodys = arrival.is_a_broken_bundle and not (
            is_said or signature.basis in (Basis.PLATFORM, Basis.FOLDER)
        )
        if is_nobodys and isinstance(cause := arrival.content, MilaanError):
            line.outcome, line.error_code, line.error = Outcome.REFUSED, cause.code, cause.message
            continue
        if is_said:
            name = said.student if said else hand_in.student or ""
            signature = replace(signature, student=name, basis=Basis.TEACHER, team=None)
        same = said if is_said else register.student_of(arrival, signature)
        code = same.code if same else None
        if not apart and (repeated := register.repeated(at, arrival, signature, code)):
            line.submission, line.outcome = repeated, Outcome.REPEATED
            continue
        if unread := register.mended(arrival, code):
            mended[unread.id] = unread
        submission = own.get(at) or Submission(assignment_id=assignment.id, hand_in_id=hand_in.id)
        _sign(submission, arrival, signature, same or unread, register)
        register.note(submission, arrival.digest)
        said = submission if is_said else None
        line.submission = submission
        line.outcome = Outcome.ADDED if arrival.digest else Outcome.UNREADABLE
        if at not in own:
            new.append((submission, arrival.content))
    refuse_too_many(len(everyone) + len(own) + len(new))
    _store(session, assignment, new)
    session.add_all(lines)
    erase(session, assignment, list(mended.values()))
    return lines


def _by_link(hand_in: HandIn, sender_id: int, found: Signature) -> Signature:
    """Whatever the files say of their writer, they are the sender's."""
    identity = hand_in.identity or identity_of_sender(sender_id)
    basis = Basis.PLATFORM if hand_in.identity else Basis.LINK
    name = hand_in.student or found.student
    return Signature(name, basis, identity, hand_in.number or "", found.mark)


def _sign(
    submission: Submission,
    arrival: Arrival,
    signature: Signature,
    same: Submission | None,
    register: Register,
) -> None:
    submission.code = same.code if same else register.new_code()
    submission.student = same.student if same else signature.student
    submission.signed_as, submission.basis = signature.student, signature.basis
    submission.identity, submission.number = signature.identity, signature.number
    submission.mark, submission.team = signature.mark, signature.team
    submission.path, submission.file = arrival.path, file_of(arrival.path)
    submission.origin, submission.details = arrival.origin, arrival.details


def _store(
    session: Session,
    assignment: Assignment,
    new: list[tuple[Submission, CheckContent | MilaanError]],
) -> None:
    """`update_roster` then gives the documents and checks their names and searches."""
    collection = assignment.collection
    if readable := [(one, content) for one, content in new if isinstance(content, CheckContent)]:
        documents = [NewDocument(uuid4().hex, c.text, sentences=c.sentences) for _, c in readable]
        added = add_documents(session, collection, documents, handed_in=True)
        for (submission, _), document in zip(readable, added, strict=True):
            submission.document_id = document.document_id
    for submission, content in new:
        submission.check = Check(
            owner_id=collection.owner_id,
            name="",
            priority=Priority.CLASS,
            scorer=collection.scorer,
            collection_id=collection.id,
            document_id=submission.document_id,
            content=content if isinstance(content, CheckContent) else None,
            **(failed(content.message, content.code) if isinstance(content, MilaanError) else {}),
        )
        session.add(submission)
    session.flush()


def finish(session: Session, assignment: Assignment, hand_in: HandIn) -> None:
    """Names and queues the checks, counts the receipt, and announces what could not be read."""
    unnamed = select(Check.id).filter_by(collection_id=assignment.collection_id, name="")
    unread = session.scalars(unnamed.filter_by(document_id=None)).all()
    hers = Submission.hand_in_id == hand_in.id if hand_in.sender_id else None
    update_roster(session, assignment, is_trickle=hers is not None, only=hers)
    note_failed(session, Check, unread)
    counts = Counter(session.scalars(select(ReceiptLine.outcome).filter_by(hand_in_id=hand_in.id)))
    hand_in.added, hand_in.unchanged = counts[Outcome.ADDED], counts[Outcome.REPEATED]
    hand_in.unreadable = counts[Outcome.UNREADABLE] + counts[Outcome.REFUSED]


@deletion
def withdraw(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    """Erases their texts and reports. The others' reports are made again."""
    begin_change(session, assignment)
    erase(session, assignment, submissions)
    update_roster(session, assignment)


def erase(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    if not submissions:
        return
    session.flush()
    for submission in submissions:
        session.delete(submission)
    session.flush()
    delete_checks(session, [one.check_id for one in submissions if one.check_id])
    if documents := [one.document_id for one in submissions if one.document_id]:
        remove_documents(session, assignment.collection, documents)
