"""One poll of a feed. A failure is shown on the feed, which is tried again when it is next due."""

import time
from dataclasses import dataclass, field, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading, read_bytes
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words
from milaan_store.base import now
from milaan_store.corpus.models import Document
from milaan_store.db import chunks, transaction, upsert
from milaan_store.fetching import Refusal, fetch
from milaan_store.newsroom.feeds import has_lost_its_right
from milaan_store.newsroom.models import SUMMARY_ONLY, UPDATED, Feed, FeedEntry, FeedPoll
from milaan_store.newsroom.operations import add_stories
from milaan_worker.attempt import Attempt
from milaan_worker.newsroom.adopting import adopt
from milaan_worker.newsroom.feeds import Entry, read_feed, validators_of

# For all the articles of one poll, and for each. What is left waits for the next poll.
POLL_SECONDS = 120
ARTICLE_SECONDS = 15
ARTICLE_BYTES = 5_000_000
# Of the summary's and the headline's words. A paywall or a front page has fewer.
_SAME_STORY = 0.4


@dataclass
class _Harvest:
    # Each entry with its story, and whether there is no more to fetch for it.
    taken: list[tuple[Entry, Reading, bool]] = field(default_factory=list)
    validators: dict[str, str] = field(default_factory=dict)
    error: MilaanError | None = None
    # Of the feed itself, or of an article's site that asked for a pause.
    refusal: Refusal | None = None


def poll(attempt: Attempt[FeedPoll]) -> None:
    with transaction() as session:
        feed = session.get_one(Feed, attempt.job.feed_id)
        is_barred = has_lost_its_right(session, feed)
    barred = MilaanError("Whoever set it may no longer do so for this newsroom.", "forbidden")
    harvest = _Harvest(error=barred) if is_barred else _harvest(attempt, feed)
    with attempt.finish() as (session, job):
        feed = session.get_one(Feed, feed.id)
        feed.polled_at, feed.validators, error = now(), harvest.validators, harvest.error
        try:
            _take(session, feed, harvest.taken)
        except MilaanError as full:
            # They stay unseen, and are taken once there is room.
            feed.validators, error = {}, full
        feed.error, feed.error_code = (error.message, error.code) if error else (None, None)
        feed.is_stopped = is_barred or bool(harvest.refusal and harvest.refusal.is_gone)
        if harvest.refusal and harvest.refusal.retry_after:
            feed.due_at = max(feed.due_at, now() + harvest.refusal.retry_after)
        session.delete(job)


def _harvest(attempt: Attempt[FeedPoll], feed: Feed) -> _Harvest:
    try:
        answer, data = fetch(feed.url, headers=feed.validators)
        if answer.status == 304:
            return _Harvest(validators=feed.validators)
        outcomes = list(read_feed(answer, data, feed.outlet))
    except MilaanError as error:
        return _Harvest(error=error, refusal=error if isinstance(error, Refusal) else None)
    harvest = _Harvest(validators=validators_of(answer))
    if failure := next((one for one in outcomes if isinstance(one, Failure)), None):
        harvest.error = MilaanError(failure.message, failure.code)
    deadline = time.monotonic() + POLL_SECONDS
    entries = {one.identity: one for one in outcomes if isinstance(one, Entry)}
    for entry, stored in _changed(feed.collection_id, list(entries.values())):
        if entry.article and (harvest.refusal or time.monotonic() > deadline):
            harvest.validators = {}
            continue
        attempt.report("reading")
        _complete(harvest, entry, stored)
    return harvest


def _changed(collection_id: int, entries: list[Entry]) -> list[tuple[Entry, dict | None]]:
    """With their stories' details, if any. Those that were tried before come last."""
    query = select(FeedEntry.identity, FeedEntry.version, Document.details).outerjoin(Document)
    query = query.where(FeedEntry.collection_id == collection_id)
    with transaction() as session:
        adopt(session, collection_id, entries)
        known = {
            row.identity: row
            for some in chunks(entry.identity for entry in entries)
            for row in session.execute(query.where(FeedEntry.identity.in_(some)))
        }
    new = [(entry, None) for entry in entries if entry.identity not in known]
    rows = ((entry, known[entry.identity]) for entry in entries if entry.identity in known)
    alive = ((entry, row) for entry, row in rows if row.details is not None)
    return [*new, *((entry, row.details) for entry, row in alive if row.version != entry.version)]


def _complete(harvest: _Harvest, entry: Entry, stored: dict | None) -> None:
    details = dict(entry.reading.metadata)
    if stored and UPDATED in stored and UPDATED in details:
        details[UPDATED] = stored[UPDATED]
    text, is_final = entry.reading.text, True
    if entry.article:
        try:
            text = _article(entry.article, entry.reading)
        except MilaanError as error:
            harvest.error = MilaanError(
                Worded("An article was not fetched: {cause}", cause=error.message), error.code
            )
            is_final = not _may_pass(error)
            harvest.validators = harvest.validators if is_final else {}
            if isinstance(error, Refusal) and error.retry_after and error.may_pass:
                harvest.refusal = error
            # A summary never takes the place of the article.
            if stored is not None and SUMMARY_ONLY not in stored:
                return
            details[SUMMARY_ONLY] = True
    harvest.taken.append((entry, replace(entry.reading, text=text, metadata=details), is_final))


def _may_pass(error: MilaanError) -> bool:
    return (
        error.may_pass if isinstance(error, Refusal) else error.code in ("unreachable", "too-slow")
    )


def _article(url: str, summary: Reading) -> str:
    """A flash may be all there is, and then stays as the feed has it."""
    _, data = fetch(url, max_bytes=ARTICLE_BYTES, seconds=ARTICLE_SECONDS)
    page = next(iter(read_bytes("article.html", data)), None)
    if isinstance(page, Failure):
        raise MilaanError(page.message, page.code)
    told = _stems(f"{summary.metadata.get('title', '')} {summary.text}")
    if page is None or len(told & _stems(page.text)) < _SAME_STORY * len(told):
        raise MilaanError("Its page does not hold the story.", "not-the-article")
    return max(summary.text, page.text, key=len)


def _stems(text: str) -> set[str]:
    return {stem(word.fold) for word in split_words(text) if not is_stop_word(word.fold)}


def _take(session: Session, feed: Feed, taken: list[tuple[Entry, Reading, bool]]) -> None:
    if not taken:
        return
    added = add_stories(session, feed.collection, [reading for _, reading, _ in taken])
    feed.stories += len({result.name for result in added if result.outcome == "added"})
    for (entry, _, is_final), result in zip(taken, added, strict=True):
        seen = {"version": entry.version if is_final else None, "document_id": result.document_id}
        row = upsert(session, FeedEntry).values(
            collection_id=feed.collection_id, identity=entry.identity, **seen
        )
        session.execute(
            row.on_conflict_do_update(index_elements=["collection_id", "identity"], set_=seen)
        )
