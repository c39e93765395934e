"""The teacher's side: opening and closing an assignment's link."""

import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.stories.times import IST
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now
from milaan_store.classes import waiting
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.db import upsert
from milaan_store.hand_in.models import ClassLink
from milaan_store.jobs.operations import retry

LINK_PATH = "/hand-in"
MAX_ATTEMPTS = 20


def link_of(session: Session, assignment: Assignment) -> ClassLink | None:
    return session.get(ClassLink, assignment.id)


def address_of(link: ClassLink, site: str) -> str:
    return f"{site.rstrip('/')}{LINK_PATH}/{link.secret}"


def closing_time(written: str | None) -> datetime | None:
    """A time with no zone is India's, and a day alone lasts to its end."""
    if not (written := (written or "").strip()):
        return None
    try:
        time = datetime.fromisoformat(written if len(written) > 10 else f"{written}T23:59:59")
    except ValueError:
        time = None
    if time is None or not 2000 <= time.year < 3000:
        raise MilaanError("Write the closing time as 2027-03-09 17:00.", "invalid")
    return time if time.tzinfo else time.replace(tzinfo=IST)


def open_link(
    session: Session, assignment: Assignment, *, renew: bool = False, **terms: Any
) -> ClassLink:
    """`terms` are columns of the link; the others stay. `renew` ends the earlier address."""
    if not 0 < terms.get("attempts", 1) <= MAX_ATTEMPTS:
        raise MilaanError(Worded("Allow 1 to {most} attempts.", most=MAX_ATTEMPTS), "invalid")
    secret = secrets.token_urlsafe(16)
    new = upsert(session, ClassLink).values(assignment_id=assignment.id, secret=secret)
    session.execute(new.on_conflict_do_nothing())
    link = session.get_one(ClassLink, assignment.id)
    closes_at = terms.get("closes_at", link.closes_at)
    if closes_at and closes_at <= now() and (closes_at != link.closes_at or not link.is_open):
        raise MilaanError("That closing time has passed. Give a later one, or none.", "invalid")
    if renew or link.secret == secret or not link.is_open:
        record(session, Action.SHARE, "assignment", [assignment.id], "hand-in link")
    link.is_open, link.secret = True, secret if renew else link.secret
    for name, value in terms.items():
        setattr(link, name, value)
    wait_until_closing(session, assignment)
    return link


def close_link(session: Session, assignment: Assignment) -> None:
    """Students keep their receipts."""
    if (link := link_of(session, assignment)) and link.is_open:
        link.is_open = False
        record(session, Action.UNSHARE, "assignment", [assignment.id], "hand-in link")
        wait_until_closing(session, assignment)


def wait_until_closing(session: Session, assignment: Assignment) -> None:
    """Provisional reports wait for further hand-ins only while some can come."""
    if link := link_of(session, assignment):
        waiting.wait_at_most(assignment, link.closes_at if link.is_open else now())
        if waiting.is_over(assignment):
            retry(session, assignment)


def count_senders(session: Session, link: ClassLink) -> int:
    """Those of whom something readable is kept. Links that the teacher has joined are one."""
    sent = select(HandIn.id).filter_by(assignment_id=link.assignment_id)
    students = select(func.count(Submission.code.distinct())).where(
        Submission.hand_in_id.in_(sent.where(HandIn.sender_id.is_not(None))),
        Submission.assignment_id == link.assignment_id,
        Submission.document_id.is_not(None),
    )
    return session.scalars(students).one()
