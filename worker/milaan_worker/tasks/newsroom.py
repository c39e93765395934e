"""The wire: feeds are polled, new documents become stories, and alerts are mailed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.db import transaction
from milaan_store.newsroom.boilerplate import exclude_boilerplate
from milaan_store.newsroom.feeds import poll_due_feeds
from milaan_store.newsroom.models import FeedPoll, Intake, Mailing, Story
from milaan_worker.attempt import Attempt

# The steps are imported when they run: the sweeper loads this module, and needs no model.


def run_intake(attempt: Attempt[Intake]) -> None:
    from milaan_worker.newsroom.intake import take_in

    take_in(attempt)


def leave_out_boilerplate(session: Session, check: Check) -> None:
    if check.document_id is None:
        return
    if story_id := session.scalar(select(Story.id).filter_by(check_id=check.id)):
        exclude_boilerplate(session, story_id, check)


def queue_due_feeds() -> None:
    with transaction() as session:
        poll_due_feeds(session)


def poll_feed(attempt: Attempt[FeedPoll]) -> None:
    from milaan_worker.newsroom.polling import poll

    poll(attempt)


def mail_alert(attempt: Attempt[Mailing]) -> None:
    from milaan_worker.newsroom.alerts import mail

    mail(attempt)
