"""A collection's retention period: documents older than that are erased."""

from datetime import datetime, timedelta

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import delete_checks
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import Collection, Document

MAX_DAYS = 36_500
# Keeps each transaction, and so each wait for the write lock, short.
ERASED_AT_ONCE = 500


def _cutoff(days: int) -> datetime:
    if not 0 < days <= MAX_DAYS:
        raise MilaanError(
            Worded("A retention period is 1 to {most:,} days.", most=MAX_DAYS), "invalid"
        )
    return now() - timedelta(days=days)


def _older_than(collection: Collection, days: int) -> Select[int]:
    own = select(Document.id).where(Document.collection_id == collection.id)
    return own.where(Document.updated_at < _cutoff(days))


def count_older(session: Session, collection: Collection, days: int | None) -> int:
    """How many documents such a period would erase now."""
    if days is None:
        return 0
    return session.scalars(_older_than(collection, days).with_only_columns(func.count())).one()


def set_retention(
    session: Session, collection: Collection, days: int | None, *, confirmed: bool = False
) -> None:
    """None keeps documents for ever. A slip of the finger must not empty a collection."""
    if days == collection.retention_days:
        return
    if (older := count_older(session, collection, days)) and not confirmed:
        raise MilaanError(
            Worded(
                "{older:,} of its documents are older than that and would be erased: confirm it.",
                older=older,
            ),
            "conflict",
        )
    collection.retention_days = days
    period = "for ever" if days is None else f"{days} days"
    record(session, Action.SET_RETENTION, "collection", [collection.id], period)


def erase_some_expired(session: Session) -> int:
    """Returns how many went. Call again, after a commit, until that is 0."""
    periods = select(Collection.retention_days).where(Collection.retention_days.is_not(None))
    # By period, since a college has thousands of collections and a few periods.
    for days in filter(None, session.scalars(periods.distinct()).all()):
        alike = select(Collection.id).filter_by(retention_days=days)
        old = select(Document).where(Document.collection_id.in_(alike))
        if document := session.scalar(old.where(Document.updated_at < _cutoff(days)).limit(1)):
            ids = session.scalars(
                _older_than(document.collection, days).limit(ERASED_AT_ONCE)
            ).all()
            return remove_documents(session, document.collection, ids)
        # A class's unreadable file has a check, which bears its name, and no document.
        strays = select(Check.id).where(Check.collection_id.in_(alike)).filter_by(document_id=None)
        strays = strays.where(Check.finished_at < _cutoff(days)).limit(ERASED_AT_ONCE)
        if ids := session.scalars(strays).all():
            delete_checks(session, ids)
            return len(ids)
    return 0
