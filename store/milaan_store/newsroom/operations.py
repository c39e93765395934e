"""Newsrooms, and adding stories to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading, read_text
from milaan_engine.results import Unchecked
from milaan_engine.stories.records import field_of, has_id, origin_of_record, synonyms_of
from milaan_engine.stories.times import published_time, time_as_written
from milaan_store.base import now
from milaan_store.corpus.access import get_collection, readable_ids
from milaan_store.corpus.browsing import collections_of
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import (
    MAX_NAME_LENGTH,
    Added,
    NewDocument,
    add_documents,
    text_digest,
)
from milaan_store.corpus.models import NEWSROOM, Collection, Document
from milaan_store.errors import not_found
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_store.lookup import by_id
from milaan_store.newsroom.describing import describe
from milaan_store.newsroom.models import EDITED, SUMMARY_ONLY, Intake, Story
from milaan_store.reports.models import Export, ExportedSource
from milaan_store.users.models import User

DEFAULT_NEWSROOM = "wire"
_DETAILS = ("title", "outlet", "author", "url")
STORY_FIELDS = ("text", *_DETAILS, "published")


def newsrooms_of(user: User) -> Select[Collection]:
    return collections_of(user).where(Collection.kind == NEWSROOM)


def get_newsroom(
    session: Session, user: User, collection_id: int, *, to_change: bool = False
) -> Collection:
    collection = get_collection(session, user, collection_id, to_change=to_change)
    if collection.kind != NEWSROOM:
        raise not_found("such newsroom")
    return collection


def newsroom_named(session: Session, user: User, name: str) -> Collection:
    named = session.scalar(newsrooms_of(user).where(Collection.name == name.strip()))
    if named is None:
        raise not_found(f"newsroom named {name!r}")
    return named


def ensure_newsroom(session: Session, owner: User, name: str = DEFAULT_NEWSROOM) -> Collection:
    collection = ensure_collection(session, owner, name, NEWSROOM)
    if collection.kind != NEWSROOM:
        raise MilaanError(
            Worded("{name!r} is a collection, not a newsroom.", name=name), "conflict"
        )
    return collection


def get_story(session: Session, user: User, story_id: int) -> Story:
    readable = select(Story).where(Story.collection_id.in_(readable_ids(user)))
    return by_id(session, readable, story_id, "such story")


def story_name(text: str, metadata: dict[str, Any]) -> str:
    """For a story with no id. Its line in a file would name another story in tomorrow's file."""
    url = field_of(metadata, "url")
    if url and len(url) <= MAX_NAME_LENGTH:
        return url
    told = [url, field_of(metadata, "outlet"), metadata.get("published"), text]
    return f"story-{text_digest(repr(told))[:12]}"


def as_stories(
    collection: Collection, outcomes: Iterable[Reading | Failure]
) -> Iterator[Reading | Failure]:
    """For a newsroom, names the records that have no id and warns of unreadable times."""
    for outcome in outcomes:
        if collection.kind == NEWSROOM and isinstance(outcome, Reading):
            if not has_id(outcome):
                name = story_name(outcome.text, outcome.metadata)
                outcome = replace(outcome, name=name, origin=name)
            try:
                published_time(outcome.metadata)
            except MilaanError as error:
                outcome.unchecked.append(Unchecked(0, 0, error.code, error.message))
        yield outcome


def add_typed_story(session: Session, newsroom: Collection, given: dict[str, Any]) -> Story:
    """A story from a form or the API, where a bad time can be put right at once."""
    metadata = {k: v for k, v in given.items() if v and k not in ("id", "text")}
    published_time(metadata)
    reading = read_text(given.get("id") or story_name(given["text"], metadata), given["text"])
    # Only an id means one story: people give an outlet's front page as the address of many.
    origin = (origin_of_record(reading.name, metadata) or reading.name) if given.get("id") else None
    (added,) = add_stories(session, newsroom, [replace(reading, metadata=metadata, origin=origin)])
    describe(session, [added.document_id])
    return session.get_one(Story, added.document_id)


def editable_fields(story: Story) -> dict[str, str]:
    details = story.document.details
    fields = {name: field_of(details, name) or "" for name in _DETAILS}
    published = time_as_written(details) or ""
    return fields | {"published": published, "text": story.document.content.text}


def edit_story(
    session: Session, newsroom: Collection, story: Story, given: dict[str, Any]
) -> Story:
    """What is not given stays, and what is given empty goes. It keeps its id and its origin."""
    document = story.document
    told = document.details | {key: value for key, value in given.items() if key != "text"}
    # Another spelling of a key would stand in for the one that was emptied.
    hidden = {other for key in given for other in synonyms_of(key)} - given.keys()
    details = {key: value for key, value in told.items() if value and key not in hidden}
    published_time(details)
    text, before = document.content.text, editable_fields(story)
    if any(str(given.get(key, old) or "").strip() != old.strip() for key, old in before.items()):
        details[EDITED] = True
    if given.get("text", text).strip() != text.strip():
        text = read_text(document.name, given["text"]).text
        details.pop(SUMMARY_ONLY, None)
    identity = document.identity
    add_documents(session, newsroom, [NewDocument(document.name, text, details, replaces=True)])
    kept = {"identity": identity, "details": details, "updated_at": now()}
    session.execute(update(Document).filter_by(id=document.id).values(kept))
    session.expunge(story)
    describe(session, [document.id])
    return session.get_one(Story, document.id)


def add_stories(session: Session, newsroom: Collection, readings: Sequence[Reading]) -> list[Added]:
    """A story of a known origin replaces its earlier version. A worker checks them."""
    return add_documents(session, newsroom, [NewDocument.of(reading) for reading in readings])


def queue_intake(session: Session, collection_id: int, kind: str) -> None:
    """So the wire has every document of a newsroom, whichever way it came in."""
    if kind == NEWSROOM:
        enqueue(session, Intake(collection_id=collection_id))


def request_evidence(
    session: Session, user: User, story: Story, source: Story, printout: dict[str, Any]
) -> Export:
    """An export of the story's check, which lasts no longer than either text."""
    if story.check_id is None:
        raise MilaanError("This story has no report.", "no-report")
    export = Export(
        check_id=story.check_id,
        owner_id=user.id,
        printout=printout,
        priority=Priority.INTERACTIVE,
        sources=[ExportedSource(source=one.key) for one in (story, source)],
    )
    return enqueue(session, export)
