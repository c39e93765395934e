"""A course's students as an assignment's class list, and when Milaan forgets them."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.classes.class_list import Listed, too_long
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks, scrub_after_commit
from milaan_store.hand_in.models import Sender
from milaan_store.lti.launches import Member, Role
from milaan_store.lti.models import Activity, Platform
from milaan_store.lti.visits import identities

# For this long her receipt still tells why nothing arrived.
_LAST_TRY = timedelta(days=1)


def students_among(members: Iterable[Member]) -> list[Member]:
    students = {}
    for one in members:
        if one.role == Role.STUDENT and one.status in (None, "Active") and not one.is_test_user:
            students[one.subject] = one
        if len(students) > MAX_DOCUMENTS:
            raise too_long()
    return list(students.values())


def has_own_list(assignment: Assignment) -> bool:
    """The teacher's own list is never replaced."""
    return any(not entry.get("identity") for entry in assignment.class_list)


def set_roster(session: Session, activity: Activity, students: list[Member]) -> None:
    known = identities(session, activity.platform, [one.subject for one in students])
    listed = [
        asdict(Listed(one.shown_name, one.number, identity=identity))
        for one, identity in zip(students, known, strict=True)
    ]
    activity.listed_at = now() if students else None
    if not has_own_list(activity.assignment) and listed != activity.assignment.class_list:
        activity.assignment.class_list = listed
        scrub_after_commit(session)


def remove_platform(session: Session, platform: Platform) -> None:
    """Its assignments stay, with the work that was handed in."""
    for activity in session.scalars(select(Activity).filter_by(platform_id=platform.id)).all():
        set_roster(session, activity, [])
    session.flush()
    session.execute(delete(Platform).filter_by(id=platform.id))
    scrub_after_commit(session)


def forget_students(session: Session) -> None:
    """Rosters past their retention period, and who a sender was once her work is gone."""
    periods = select(Activity, Collection.retention_days).join(Activity.assignment)
    periods = periods.join(Assignment.collection).where(Collection.retention_days.is_not(None))
    for activity, days in session.execute(periods.where(Activity.listed_at.is_not(None))).all():
        if activity.listed_at and days and activity.listed_at < now() - timedelta(days=days):
            set_roster(session, activity, [])
    work = select(Submission.id).filter_by(
        assignment_id=Sender.assignment_id, identity=Sender.identity
    )
    tries = select(HandIn.id).filter_by(sender_id=Sender.id)
    tries = tries.where(HandIn.finished_at.is_(None) | (HandIn.finished_at > now() - _LAST_TRY))
    gone = select(Sender.id).where(Sender.identity.is_not(None), ~work.exists(), ~tries.exists())
    for ids in chunks(session.scalars(gone).all()):
        nameless = dict.fromkeys(("identity", "student", "number"))
        session.execute(update(HandIn).where(HandIn.sender_id.in_(ids)).values(nameless))
        session.execute(delete(Sender).where(Sender.id.in_(ids)))
        scrub_after_commit(session)
