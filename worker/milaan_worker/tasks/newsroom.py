"""The wire: feeds are polled, new documents become stories, and checked stories are placed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.corpus.documents import text_digest
from milaan_store.db import chunks, transaction
from milaan_store.fetching import fetch
from milaan_store.jobs.operations import enqueue
from milaan_store.newsroom.boilerplate import exclude_boilerplate
from milaan_store.newsroom.clustering import orphans, recluster
from milaan_store.newsroom.describing import describe, take_turns, undescribed
from milaan_store.newsroom.feeds import poll_due_feeds
from milaan_store.newsroom.models import Feed, FeedPoll, Intake, Placing, Story
from milaan_store.newsroom.operations import add_stories
from milaan_store.webhooks.events import announce_duplicates
from milaan_worker.attempt import Attempt

# The other steps are imported when they run: the sweeper loads this module, and needs no model.


def run_intake(attempt: Attempt[Intake]) -> None:
    from milaan_worker.newsroom.intake import take_in

    collection_id = attempt.job.collection_id
    with transaction() as session:
        document_ids = undescribed(session, collection_id)
    for ids in chunks(document_ids, 500):
        with attempt.step() as (session, _):
            take_turns(session, collection_id)
            describe(session, ids)
    take_in(attempt)
    with attempt.finish() as (session, job):
        take_turns(session, collection_id)
        announce_duplicates(session, recluster(session, orphans(session, collection_id)))
        session.delete(job)


def queue_placing(session: Session, check: Check) -> None:
    if check.document_id is None:
        return
    if story_id := session.scalar(select(Story.id).filter_by(check_id=check.id)):
        exclude_boilerplate(session, story_id, check)
        # Ahead of the checks that wait, so that a long queue does not delay every cluster.
        enqueue(
            session,
            Placing(story_id=story_id, created_at=check.created_at, priority=check.priority),
        )


def run_placing(attempt: Attempt[Placing]) -> None:
    from milaan_worker.newsroom.placing import place

    place(attempt)


def queue_due_feeds() -> None:
    with transaction() as session:
        poll_due_feeds(session)


def poll_feed(attempt: Attempt[FeedPoll]) -> None:
    """A failure is shown on the feed, which is tried again when it is next due."""
    from milaan_worker.newsroom.feeds import read_feed, validators_of

    with transaction() as session:
        feed = session.get_one(Feed, attempt.job.feed_id)
    outcomes: list[Reading | Failure] = []
    try:
        answer, data = fetch(feed.url, headers=feed.validators)
        validators = feed.validators
        if answer.status != 304:
            outcomes, validators = list(read_feed(answer, data, feed.outlet)), validators_of(answer)
    except MilaanError as error:
        outcomes, validators = [Failure(feed.url, error.code, error.message)], {}
    with attempt.finish() as (session, job):
        feed = session.get_one(Feed, feed.id)
        feed.polled_at, feed.validators = now(), validators
        _take(session, feed, outcomes)
        session.delete(job)


def _take(session: Session, feed: Feed, outcomes: list[Reading | Failure]) -> None:
    failure = next((outcome for outcome in outcomes if isinstance(outcome, Failure)), None)
    feed.error, feed.error_code = (failure.message, failure.code) if failure else (None, None)
    entries = {
        text_digest(repr((outcome.name, outcome.text, outcome.metadata))): outcome
        for outcome in outcomes
        if isinstance(outcome, Reading)
    }
    seen = set(feed.seen)
    if new := [reading for digest, reading in entries.items() if digest not in seen]:
        try:
            added = add_stories(session, feed.collection, new)
        except MilaanError as error:
            # They stay unseen, and are taken once there is room.
            feed.error, feed.error_code = error.message, error.code
            return
        feed.stories += len({result.name for result in added if result.outcome == "added"})
    if entries:
        feed.seen = list(entries)
