"""Checks that are also checked against one another, such as the files of one ZIP."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading
from milaan_store.base import now
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import give_content, new_content
from milaan_store.corpus.documents import MAX_NAME_LENGTH
from milaan_store.jobs.lanes import priority_of_batch
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, enqueue, failed, note_failed
from milaan_store.uploads.operations import erase_unused_uploads

MAX_DOCUMENTS = 5000

_INHERITED = ("owner_id", "search", "scorer", "group", "collection_id", "priority")


def member_ids(session: Session, check: Check) -> tuple[int, ...] | None:
    """The group's checks that have a text. None while one of its files is still to be read."""
    if check.group is None:
        return ()
    members = select(Check.id).filter_by(owner_id=check.owner_id, group=check.group)
    unread = members.where(Check.upload_id.is_not(None), Check.status.in_(UNFINISHED))
    if session.scalar(unread.limit(1)):
        return None
    return tuple(session.scalars(members.join(CheckContent).order_by(Check.id)))


def postpone(session: Session, check: Check, seconds: float) -> None:
    """Hold back all that wait in the group, so that they do not each take a turn to find out."""
    waiting = update(Check).filter_by(
        owner_id=check.owner_id, group=check.group, status=Status.QUEUED, upload_id=None
    )
    session.execute(waiting.values(due_at=now() + timedelta(seconds=seconds)))


def take_readings(
    session: Session, check: Check, outcomes: Sequence[Reading | Failure]
) -> MilaanError | None:
    """Give the check its upload's first document, and each other one a check of its own.

    Returns what is wrong with the first, if anything.
    """
    if not outcomes:
        return MilaanError("There is no document in it.", "empty")
    if len(outcomes) > MAX_DOCUMENTS:
        return MilaanError(
            Worded("One check takes at most {most:,} documents.", most=MAX_DOCUMENTS), "too-large"
        )
    first, *others = outcomes
    problem = _fill(check, first)
    if problem and not others:
        return problem
    if others:
        check.group = check.group or uuid4().hex
    check.priority = priority_of_batch(check.priority, len(outcomes))
    for outcome in others:
        sibling = Check(parent_id=check.id, **{name: getattr(check, name) for name in _INHERITED})
        if cause := _fill(sibling, outcome):
            for name, value in failed(cause.message, cause.code).items():
                setattr(sibling, name, value)
        enqueue(session, sibling)
        note_failed(session, Check, [sibling.id] if cause else [])
    # A ZIP that stayed would keep a copy of a text whose check is deleted.
    check.upload_id = None
    erase_unused_uploads(session)
    return problem


def _fill(check: Check, outcome: Reading | Failure) -> MilaanError | None:
    check.name = outcome.name[-MAX_NAME_LENGTH:]
    if isinstance(outcome, Failure):
        return MilaanError(outcome.message, outcome.code)
    try:
        give_content(check, new_content(outcome))
    except MilaanError as error:
        return error
    return None
