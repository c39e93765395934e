"""A story's row, from its document. Needs no model."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.stories.agencies import agencies_in
from milaan_engine.stories.records import field_of, headline_of
from milaan_engine.stories.times import TIME_KEYS, Published, bounds, published_time
from milaan_store.checks.models import Check
from milaan_store.checks.operations import delete_checks
from milaan_store.corpus.models import Collection, Content, Document
from milaan_store.db import chunks
from milaan_store.newsroom.models import UPDATED, Stage, Story, StorySentence


def take_turns(session: Session, collection_id: int) -> None:
    """Until the commit, nobody else changes this newsroom's stories."""
    session.execute(
        update(Collection).filter_by(id=collection_id).values(revision=Collection.revision)
    )


def undescribed(session: Session, collection_id: int) -> Sequence[int]:
    """The documents that are new, or have new text or new details."""
    documents = select(Document.id).outerjoin(Story).where(Document.collection_id == collection_id)
    behind = or_(Story.id.is_(None), Story.described_at != Document.updated_at)
    return session.scalars(documents.where(behind).order_by(Document.id)).all()


def describe(session: Session, document_ids: Sequence[int]) -> None:
    """The caller has its turn, as whoever has just added the documents does."""
    rows = select(Document, Content, Story).join_from(Document, Content)
    rows = rows.outerjoin(Story, Story.id == Document.id)
    for ids in chunks(document_ids):
        fresh = rows.where(Document.id.in_(ids)).execution_options(populate_existing=True)
        new: list[int] = []
        changed: list[int] = []
        for document, content, story in session.execute(fresh).all():
            if story is None:
                new.append(document.id)
                alone = dict.fromkeys(("id", "cluster_id", "family_id"), document.id)
                session.add(Story(key=content.key, **alone, **_description(document, content)))
            elif story.described_at != document.updated_at:
                changed.append(story.id)
                story.family_id, story.setbacks = None, story.setbacks + 1
                for name, value in _description(document, content).items():
                    setattr(story, name, value)
        session.execute(delete(StorySentence).where(StorySentence.story_id.in_(changed)))
        # An earlier version's check holds a copy of its text.
        earlier = select(Check.id).join(Document, Document.id == Check.document_id)
        own = earlier.where(Document.id.in_(new), Check.collection_id == Document.collection_id)
        if check_ids := session.scalars(own).all():
            delete_checks(session, check_ids)
    session.flush()


def _description(document: Document, content: Content) -> dict[str, Any]:
    details = document.details
    published, updated = _time(details, TIME_KEYS), _time(details, (UPDATED,))
    seen = min(document.created_at, bounds(updated or document.created_at)[1])
    not_before, published_at = bounds(published) if published else (None, seen)
    offset = published.utcoffset() if isinstance(published, datetime) else None
    outlet = field_of(details, "outlet") or ""
    return {
        "collection_id": document.collection_id,
        "described_at": document.updated_at,
        "stage": Stage.NEW,
        "headline": headline_of(content.text, details),
        "outlet": outlet,
        "author": field_of(details, "author"),
        "url": field_of(details, "url"),
        "not_before": not_before,
        "published_at": published_at,
        "tiebreak": f"{document.name} {outlet}".encode(errors="replace") if published else b"",
        "utc_offset_seconds": None if offset is None else int(offset.total_seconds()),
        "agency_tags": f",{','.join(agencies_in(content.text, details))},",
    }


def _time(details: dict[str, Any], keys: tuple[str, ...]) -> Published | None:
    # Whoever added it has been told.
    with suppress(MilaanError):
        return published_time(details, keys)
    return None
