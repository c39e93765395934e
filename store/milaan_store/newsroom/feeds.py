"""RSS and Atom feeds. Only an administrator decides which addresses the server calls."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Select, delete, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.accounts.members import require_administrator
from milaan_store.base import now
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.models import Collection
from milaan_store.db import upsert
from milaan_store.fetching import parse_address
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, enqueue
from milaan_store.lookup import by_id
from milaan_store.newsroom.models import Feed, FeedPoll
from milaan_store.users.models import User

DEFAULT_MINUTES = 15
MAX_MINUTES = 7 * 24 * 60


def feeds_of(user: User, newsroom: Collection) -> Select[Feed]:
    """An address may hold a subscriber's key, so a newsroom's other readers do not see it."""
    require_administrator(user)
    return select(Feed).filter_by(collection_id=newsroom.id).order_by(Feed.id)


def get_feed(session: Session, user: User, feed_id: int) -> Feed:
    readable = select(Feed).where(Feed.collection_id.in_(readable_ids(user)))
    feed = by_id(session, readable, feed_id, "such feed")
    require_administrator(user)
    return feed


def add_feed(
    session: Session,
    user: User,
    newsroom: Collection,
    url: str,
    outlet: str | None = None,
    minutes: int = DEFAULT_MINUTES,
) -> Feed:
    """An address that the newsroom has already takes the new settings. It is polled at once."""
    require_administrator(user)
    url = url.strip()
    parse_address(url)
    if not 1 <= minutes <= MAX_MINUTES:
        raise MilaanError(
            Worded("A feed is polled every 1 to {most:,} minutes.", most=MAX_MINUTES), "invalid"
        )
    chosen: dict[str, Any] = {
        "outlet": (outlet or "").strip() or None,
        "minutes": minutes,
        "validators": {},
    }
    new = upsert(session, Feed).values(collection_id=newsroom.id, url=url, **chosen)
    stored = new.on_conflict_do_update(index_elements=["collection_id", "url"], set_=chosen)
    feed = session.get_one(Feed, session.scalar(stored.returning(Feed.id)), populate_existing=True)
    poll(session, feed)
    return feed


def remove_feed(session: Session, feed: Feed) -> None:
    """Its stories stay."""
    session.execute(delete(Feed).filter_by(id=feed.id))


def poll(session: Session, feed: Feed) -> None:
    due_at = now() + timedelta(minutes=feed.minutes)
    session.execute(update(Feed).filter_by(id=feed.id).values(due_at=due_at))
    session.execute(delete(FeedPoll).filter_by(feed_id=feed.id, status=Status.FAILED))
    waiting = select(FeedPoll.id).where(
        FeedPoll.feed_id == feed.id, FeedPoll.status.in_(UNFINISHED)
    )
    if session.scalar(waiting) is None:
        enqueue(session, FeedPoll(feed_id=feed.id))


def poll_due_feeds(session: Session) -> None:
    for feed in session.scalars(select(Feed).where(Feed.due_at <= now())).all():
        poll(session, feed)
