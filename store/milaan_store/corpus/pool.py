"""The institution's pool: assignments that every member's checks search, and nobody may read."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, Select, and_, false, select
from sqlalchemy.orm import Session

from milaan_engine.stories.times import IST
from milaan_store import settings
from milaan_store.corpus.models import Collection, Content, Document, Opening, OpeningState
from milaan_store.db import chunks
from milaan_store.references import SourceKind, ids_of
from milaan_store.users.models import User

# Stands beside the collections' ids in a check's count of what it searched.
POOL = "pool"


@dataclass(frozen=True, slots=True)
class Pooled:
    """All that is told of a pooled text."""

    course: str
    date: date


def is_pooled() -> ColumnElement[bool]:
    """A condition on `Collection`."""
    return Collection.pool_course.is_not(None) if settings.is_college() else false()


def pooled_ids() -> Select[int]:
    return select(Collection.id).where(is_pooled())


def is_opened_to(user: User) -> ColumnElement[bool]:
    """A condition on `Document` and its `Collection`."""
    opened = select(Opening.document_id).filter_by(asker_id=user.id, state=OpeningState.OPENED)
    return and_(is_pooled(), Document.id.in_(opened.correlate(None)))


def pooled_sources(session: Session, keys: Iterable[int]) -> dict[int, Pooled]:
    """Those of the keys that are in the pool now."""
    query = select(Content.key, Collection.pool_course, Document.created_at)
    query = query.join_from(Content, Document).join(Collection).where(is_pooled())
    return {
        key: Pooled(course or "", time.astimezone(IST).date())
        for ids in chunks(ids_of(SourceKind.CONTENT, filter(None, keys)))
        for key, course, time in session.execute(query.where(Content.key.in_(ids)))
    }
