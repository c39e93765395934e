"""A story's row, from its document. Needs no model."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.stories.agencies import agencies_in
from milaan_engine.stories.records import field_of, headline_of
from milaan_engine.stories.times import published_time
from milaan_store.checks.models import Check
from milaan_store.checks.operations import delete_checks
from milaan_store.corpus.models import Collection, Content, Document
from milaan_store.db import chunks
from milaan_store.newsroom.models import Story, StorySentence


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
                story.family_id = None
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
    details, published = document.details, None
    # Whoever added it has been told.
    with suppress(MilaanError):
        published = published_time(details)
    offset = published.utcoffset() if published else None
    return {
        "collection_id": document.collection_id,
        "described_at": document.updated_at,
        "stage": "new",
        "headline": headline_of(content.text, details),
        "outlet": field_of(details, "outlet") or "",
        "author": field_of(details, "author"),
        "url": field_of(details, "url"),
        "published_at": published or document.created_at,
        "utc_offset_seconds": None if offset is None else int(offset.total_seconds()),
        "agency_tags": f",{','.join(agencies_in(content.text, details))},",
    }
