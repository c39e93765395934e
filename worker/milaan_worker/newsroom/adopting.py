"""Release 0.1.0 knew a feed's entry by its version alone, and kept no tie to its story."""

from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from milaan_store.corpus.documents import text_digest
from milaan_store.corpus.models import Document
from milaan_store.db import chunks, upsert
from milaan_store.newsroom.describing import take_turns
from milaan_store.newsroom.models import SUMMARY_ONLY, UPDATED, FeedEntry
from milaan_worker.newsroom.feeds import Entry


def adopt(session: Session, collection_id: int, entries: list[Entry]) -> None:
    """Ties such entries to their stories, so that a change doubles none and revives none."""
    for some in chunks(entries):
        documents = select(Document).filter_by(collection_id=collection_id, identity=None)
        named = documents.where(Document.name.in_({entry.reading.name for entry in some}))
        stories = {document.name: document for document in session.scalars(named)}
        own = FeedEntry.collection_id == collection_id
        old = FeedEntry.identity.in_([_old_version(entry) for entry in some])
        seen = set(session.scalars(select(FeedEntry.identity).where(own, old)))
        if not (stories or seen):
            continue
        take_turns(session, collection_id)
        session.execute(delete(FeedEntry).where(own, old))
        for entry in some:
            story = stories.get(entry.reading.name)
            story = story if story and _tells(entry, story) else None
            if story:
                story.identity = entry.identity
                story.details = story.details | ({SUMMARY_ONLY: True} if entry.article else {})
            if _old_version(entry) in seen:
                row = upsert(session, FeedEntry).values(
                    collection_id=collection_id,
                    identity=entry.identity,
                    version=entry.version,
                    document_id=story and story.id,
                )
                session.execute(row.on_conflict_do_nothing())


def _old_details(entry: Entry) -> dict[str, Any]:
    told = entry.reading.metadata
    return {"published" if key == UPDATED else key: value for key, value in told.items()}


def _old_version(entry: Entry) -> str:
    return text_digest(repr((entry.reading.name, entry.reading.text, _old_details(entry))))


def _tells(entry: Entry, story: Document) -> bool:
    """Without a guid, a story was named by its link, which many entries may share."""
    given = _old_details(entry)
    is_alike = all(given.get(key) == story.details.get(key) for key in ("title", "published"))
    return is_alike or entry.reading.origin == story.name
