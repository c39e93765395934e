"""Fetching a course's roster from its platform, and forgetting in time."""

from milaan_engine.errors import MilaanError
from milaan_store.db import transaction
from milaan_store.fetching import Refusal
from milaan_store.lti import protocol, rosters, visits
from milaan_store.lti.models import Activity, Platform
from milaan_worker.attempt import Attempt, TryLater


def fetch_roster(attempt: Attempt[Activity]) -> None:
    activity = attempt.job
    if activity.roster_url is None:
        return
    with attempt.aside() as session:
        platform = session.get_one(Platform, activity.platform_id)
        registration = protocol.registration_of(session, platform)
    try:
        members = protocol.members_of(registration, activity.roster_url, activity.context)
        students = rosters.students_among(members)
    except MilaanError as error:
        is_away = error.code in ("unreachable", "too-slow")
        if is_away or (isinstance(error, Refusal) and error.may_pass):
            raise TryLater(error.message, error.code) from error
        raise
    with attempt.finish() as (session, activity):
        rosters.set_roster(session, activity, students)


def erase_what_platforms_told() -> None:
    with transaction() as session:
        visits.erase_expired_visits(session)
        rosters.forget_students(session)
