"""Making and finding assignments, and handing them uploads. They are deleted as collections."""

import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Sequence
from typing import IO

from sqlalchemy import Select, delete, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.base import storable
from milaan_store.checks.models import Check
from milaan_store.classes.arrivals import PACKED
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.classes.roster import begin_change, update_roster
from milaan_store.classes.students import valid_student
from milaan_store.corpus.access import collection_named, get_collection, readable_ids
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.models import ASSIGNMENT, Collection
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import enqueue, retry
from milaan_store.lookup import by_id
from milaan_store.uploads.operations import erase_unused_uploads, store_upload
from milaan_store.users.models import User
from milaan_store.websearch.settings import require_web

# A name and its bytes.
File = tuple[str, IO[bytes]]


def create_assignment(session: Session, owner: User, name: str) -> Assignment:
    collection = create_collection(session, owner, name, ASSIGNMENT)
    assignment = Assignment(collection=collection, status=Status.DONE)
    session.add(assignment)
    session.flush()
    return assignment


def ensure_assignment(session: Session, owner: User, name: str) -> Assignment:
    """The owner's assignment of this name, made if there is none."""
    if session.scalar(select(Collection.id).filter_by(owner_id=owner.id, name=name.strip())):
        return assignment_named(session, owner, name)
    return create_assignment(session, owner, name)


def assignments_of(user: User) -> Select[Assignment]:
    """The newest first."""
    readable = select(Assignment).where(Assignment.collection_id.in_(readable_ids(user)))
    return readable.order_by(Assignment.id.desc()).execution_options(populate_existing=True)


def get_assignment(
    session: Session, user: User, assignment_id: int, *, to_change: bool = False
) -> Assignment:
    assignment = by_id(session, assignments_of(user), assignment_id, "such assignment")
    if to_change and assignment.collection.owner_id != user.id:
        raise MilaanError("Only its owner may change this assignment.", "forbidden")
    return assignment


def assignment_named(
    session: Session, user: User, name: str, *, to_change: bool = False
) -> Assignment:
    collection = collection_named(session, user, name)
    found = session.scalar(select(Assignment.id).filter_by(collection_id=collection.id))
    if found is None:
        raise MilaanError(
            Worded("{name!r} is a collection, not an assignment.", name=name), "conflict"
        )
    return get_assignment(session, user, found, to_change=to_change)


def get_submission(session: Session, assignment: Assignment, submission_id: int) -> Submission:
    own = select(Submission).filter_by(assignment_id=assignment.id).join(Check)
    return by_id(session, own, submission_id, "such submission")


def deliver(
    session: Session,
    assignment: Assignment,
    files: Sequence[File],
    *,
    student: str | None = None,
    same_as: int | None = None,
    is_template: bool = False,
) -> HandIn:
    """A worker reads the files. For `student` and `same_as`, see `say_whose`."""
    if not files:
        raise MilaanError("Choose at least one file.", "invalid")
    name, stream = files[0] if len(files) == 1 else _packed(files)
    own = (HandIn.assignment_id == assignment.id) & HandIn.sender_id.is_(None)
    # A new upload answers the failure of an earlier one. A student's stays on her receipt.
    session.execute(delete(HandIn).where(own, HandIn.status == Status.FAILED))
    erase_unused_uploads(session)
    hand_in = HandIn(
        assignment_id=assignment.id,
        upload_id=store_upload(session, assignment.collection.owner, name or "file", stream).id,
        is_template=is_template,
    )
    say_whose(session, assignment, hand_in, student, same_as)
    retry(session, assignment)
    return enqueue(session, hand_in)


def say_whose(
    session: Session,
    assignment: Assignment,
    hand_in: HandIn,
    student: str | None,
    same_as: int | None,
) -> None:
    """All its files are one student's: a new one of this name, or that of submission `same_as`."""
    hand_in.student = valid_student(student) if student and student.strip() else None
    if same_as is not None:
        hand_in.student_code = get_submission(session, assignment, same_as).code


def _packed(files: Sequence[File]) -> File:
    """Students' names show in the pattern of all the paths, so the files are read together."""
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(stream, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, data in files:
            # The reader keeps entries of one name apart.
            with archive.open(storable(name)[-1000:] or "file", "w", force_zip64=True) as entry:
                shutil.copyfileobj(data, entry)
    stream.seek(0)
    return PACKED, stream


def check_again(session: Session, assignment: Assignment) -> None:
    """For when the corpus has grown, or the scorer is another. Verdicts and exclusions stay."""
    begin_change(session, assignment)
    readable = (Check.collection_id == assignment.collection_id) & Check.document_id.is_not(None)
    session.execute(update(Check).where(readable).values(scorer=assignment.collection.scorer))
    update_roster(session, assignment, anew=True)


def choose_web(session: Session, assignment: Assignment, web: bool) -> None:
    if web != assignment.web:
        if web:
            require_web(session)
        begin_change(session, assignment)
        assignment.web = web
        update_roster(session, assignment, anew=True)


def choose_sources(
    session: Session, assignment: Assignment, collection_ids: Sequence[int] | None
) -> None:
    """What it searches besides the classmates. None is all that its owner may read."""
    owner = assignment.collection.owner
    for id_ in collection_ids or ():
        get_collection(session, owner, id_)
    chosen = None if collection_ids is None else sorted(set(collection_ids))
    if chosen != assignment.collection_ids:
        begin_change(session, assignment)
        assignment.collection_ids = chosen
        update_roster(session, assignment, anew=True)
