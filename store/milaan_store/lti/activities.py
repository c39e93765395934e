"""Which assignment a launch leads to, and a student's hand-in there."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.classes.assignments import File, create_assignment
from milaan_store.classes.class_list import Listed
from milaan_store.classes.models import Assignment
from milaan_store.hand_in import sending
from milaan_store.hand_in.links import open_link
from milaan_store.hand_in.models import ClassLink, Sender
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import retry
from milaan_store.lti.launches import Role
from milaan_store.lti.models import Activity, Platform
from milaan_store.lti.visits import Visitor, identities
from milaan_store.users.models import User
from milaan_store.users.operations import digest_of


def activity_of(session: Session, assignment: Assignment) -> Activity | None:
    return session.scalar(select(Activity).filter_by(assignment_id=assignment.id))


def _own_key(visitor: Visitor) -> str:
    """The same for a form that is sent twice."""
    return digest_of(f"activity {visitor.secret}")[:32]


def activity_for(session: Session, visitor: Visitor) -> Activity | None:
    """A copy of a course or of an activity carries the original's key, and does not lead there."""
    launch = visitor.launch
    in_course = select(Activity).filter_by(
        platform_id=visitor.platform.id, deployment=launch.deployment, context=launch.context
    )
    if launch.deep_linking:
        return session.scalar(in_course.filter_by(key=_own_key(visitor)))
    here = Activity.resource_link == launch.resource_link
    named = in_course.filter_by(key=launch.activity_key).where(
        here | Activity.resource_link.is_(None)
    )
    return session.scalar(named) or session.scalar(in_course.where(here).order_by(-Activity.id))


def note_launch(session: Session, visitor: Visitor) -> None:
    """Ties a deep link to its place. A teacher's launch also brings the roster up to date."""
    launch = visitor.launch
    if activity := activity_for(session, visitor):
        activity.resource_link = launch.resource_link
        if launch.role == Role.TEACHER:
            _ask_for_roster(session, activity, launch.roster_url)


def _ask_for_roster(session: Session, activity: Activity, url: str | None) -> None:
    activity.roster_url = url
    if url and activity.status != Status.RUNNING:
        retry(session, activity)


def set_up(session: Session, visitor: Visitor, owner: User, name: str, **terms: Any) -> Activity:
    """Makes the assignment and opens its hand-in, unless a colleague or a double has just now."""
    launch, platform = visitor.launch, visitor.platform
    if launch.role != Role.TEACHER:
        raise MilaanError("Only the course's teachers may do this.", "forbidden")
    # Writing the row makes a request wait for that other one.
    session.execute(update(Platform).filter_by(id=platform.id).values(name=Platform.name))
    if activity := activity_for(session, visitor):
        return activity
    assignment = create_assignment(session, owner, name)
    record(session, Action.CREATE, "assignment", [assignment.id], f"at {platform.issuer}")
    open_link(session, assignment, **terms)
    activity = Activity(
        assignment=assignment,
        platform=platform,
        deployment=launch.deployment,
        context=launch.context,
        key=_own_key(visitor),
        resource_link=None if launch.deep_linking else launch.resource_link,
        status=Status.DONE,
    )
    session.add(activity)
    session.flush()
    _ask_for_roster(session, activity, launch.roster_url)
    return activity


def _student_at(session: Session, visitor: Visitor) -> tuple[ClassLink, Listed]:
    launch = visitor.launch
    if launch.role == Role.OTHER:
        raise MilaanError(
            "The platform does not list you as a teacher or a student of this course.", "forbidden"
        )
    if launch.role != Role.STUDENT or launch.deep_linking:
        raise MilaanError("Only the course's students can hand in here.", "forbidden")
    activity = activity_for(session, visitor)
    if activity is None or not activity.assignment.collection.owner.is_active:
        raise MilaanError("Your teacher has not set this up yet. Come back later.", "not-found")
    (identity,) = identities(session, visitor.platform, [launch.subject])
    student = Listed(launch.shown_name, launch.number, identity=identity)
    return session.get_one(ClassLink, activity.assignment_id), student


def sender_of(session: Session, visitor: Visitor) -> Sender:
    return sending.known_sender(session, *_student_at(session, visitor))


def hand_in(session: Session, visitor: Visitor, work: Sequence[File]) -> None:
    sending.send_as(session, *_student_at(session, visitor), work)
