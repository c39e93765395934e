"""RSS and Atom feeds. Only an administrator decides which addresses the server calls."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, select, update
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
    """For administrators, and for the newsroom's owner, who may stop them."""
    if newsroom.owner_id != user.id:
        require_administrator(user)
    return select(Feed).filter_by(collection_id=newsroom.id).order_by(Feed.id)


def shown_address(user: User, feed: Feed) -> str:
    """An address may hold a subscriber's key, so only an administrator sees all of it."""
    return feed.url if user.is_admin else str(parse_address(feed.url).host)


def get_feed(session: Session, user: User, feed_id: int, *, to_stop: bool = False) -> Feed:
    """Whoever added it may stop it, also once the newsroom is no longer shared."""
    known: ColumnElement[bool] = Feed.collection_id.in_(readable_ids(user))
    if to_stop:
        known = known | (Feed.added_by == user.id)
    feed = by_id(session, select(Feed).where(known), feed_id, "such feed")
    if not (to_stop and user.id in (feed.added_by, feed.collection.owner_id)):
        require_administrator(user)
    return feed


def has_lost_its_right(session: Session, feed: Feed) -> bool:
    return feed.added_by is not None and not may_send(
        session, session.get(User, feed.added_by), feed.collection_id
    )


def may_send(session: Session, user: User | None, collection_id: int) -> bool:
    """Whether the server may still call addresses for this member and this newsroom."""
    if not (user and user.is_admin and user.is_active):
        return False
    return session.scalar(readable_ids(user).where(Collection.id == collection_id)) is not None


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
        "added_by": user.id,
    }
    new = upsert(session, Feed).values(collection_id=newsroom.id, url=url, **chosen)
    stored = new.on_conflict_do_update(index_elements=["collection_id", "url"], set_=chosen)
    feed = session.get_one(Feed, session.scalar(stored.returning(Feed.id)), populate_existing=True)
    poll(session, feed)
    return feed


def remove_feed(session: Session, feed: Feed) -> None:
    """Its stories stay."""
    session.execute(delete(Feed).filter_by(id=feed.id))


def poll_for(session: Session, user: User, feed: Feed) -> None:
    """An administrator who starts a stopped feed again answers for it from then on."""
    if has_lost_its_right(session, feed):
        feed.added_by = user.id
    poll(session, feed)


def poll(session: Session, feed: Feed) -> None:
    due_at = now() + timedelta(minutes=feed.minutes)
    session.execute(update(Feed).filter_by(id=feed.id).values(due_at=due_at, is_stopped=False))
    session.execute(delete(FeedPoll).filter_by(feed_id=feed.id, status=Status.FAILED))
    waiting = select(FeedPoll.id).where(
        FeedPoll.feed_id == feed.id, FeedPoll.status.in_(UNFINISHED)
    )
    if session.scalar(waiting) is None:
        enqueue(session, FeedPoll(feed_id=feed.id))


def poll_due_feeds(session: Session) -> None:
    for feed in session.scalars(select(Feed).where(Feed.due_at <= now(), ~Feed.is_stopped)).all():
        poll(session, feed)
