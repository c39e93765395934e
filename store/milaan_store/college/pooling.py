"""Joining and leaving the pool, and asking an owner to open a pooled text."""

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store import settings
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.checks.models import Check
from milaan_store.classes.models import Assignment
from milaan_store.corpus.models import Collection, Content, Document, Opening, OpeningState
from milaan_store.db import scrub_after_commit, upsert
from milaan_store.errors import not_found
from milaan_store.lookup import by_id
from milaan_store.reports.building import build_report
from milaan_store.reports.models import Export, ExportedSource
from milaan_store.users.models import User

MAX_COURSE_LENGTH = 100


def require_college() -> None:
    if not settings.is_college():
        raise MilaanError("This installation is no college: set MILAAN_KIND.", "not-found")


def set_course(session: Session, assignment: Assignment, course: str | None) -> None:
    """Pools its present and later submissions as this course's. None withdraws them."""
    if course is None:
        _withdraw(session, assignment)
        return
    require_college()
    course = " ".join(course.split())
    if not 0 < len(course) <= MAX_COURSE_LENGTH:
        message = Worded("A course's name has 1 to {most} characters.", most=MAX_COURSE_LENGTH)
        raise MilaanError(message, "invalid")
    if assignment.collection.pool_course is None:
        record(session, Action.SHARE, "assignment", [assignment.id], "with the pool")
    assignment.collection.pool_course = course


def _withdraw(session: Session, assignment: Assignment) -> None:
    """Also closes what was opened, and erases the waiting PDFs that name the course."""
    collection = assignment.collection
    if collection.pool_course is None:
        return
    collection.pool_course = None
    record(session, Action.UNSHARE, "assignment", [assignment.id], "with the pool")
    own = select(Content.key).filter_by(collection_id=collection.id)
    documents = select(Document.id).filter_by(collection_id=collection.id)
    session.execute(delete(Opening).where(Opening.document_id.in_(documents)))
    quoting = select(ExportedSource.export_id).where(ExportedSource.source.in_(own))
    others = Export.owner_id != collection.owner_id
    session.execute(delete(Export).where(others, Export.id.in_(quoting)))
    scrub_after_commit(session)


def ask_to_open(session: Session, check: Check, key: int) -> None:
    """For the check's owner, about a pooled source of its report. Asking again changes nothing."""
    if key not in build_report(session, check.owner, check).pooled:
        raise not_found("such source")
    document_id = session.get_one(Content, key).document_id
    new = upsert(session, Opening).values(document_id=document_id, asker_id=check.owner_id)
    session.execute(new.on_conflict_do_nothing())


def state_of_request(session: Session, user: User, key: int) -> str | None:
    asked = select(Opening.state).join(Content, Content.document_id == Opening.document_id)
    return session.scalar(asked.where(Content.key == key, Opening.asker_id == user.id))


def requests_to(owner: User) -> Select[Opening]:
    """Those that wait come first."""
    own = select(Opening).join(Document).join(Collection).where(Collection.owner_id == owner.id)
    return own.order_by(Opening.state != OpeningState.ASKED, Opening.id.desc())


def answer_request(session: Session, owner: User, opening_id: int, is_opened: bool) -> None:
    """The answer can be changed at any time."""
    opening = by_id(session, requests_to(owner), opening_id, "such request")
    if is_opened != (opening.state == OpeningState.OPENED):
        action = Action.SHARE if is_opened else Action.UNSHARE
        detail = f"with member {opening.asker.name}"
        record(session, action, "document", [opening.document_id], detail)
    opening.state = OpeningState.OPENED if is_opened else OpeningState.REFUSED
