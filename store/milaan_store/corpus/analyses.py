"""What a worker builds its search index from."""

from collections.abc import Collection as Some
from collections.abc import Mapping

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.corpus.models import Collection, Content, StoredAnalysis
from milaan_store.db import chunks, upsert


def revisions(session: Session) -> dict[int, object]:
    """For each collection, a value that differs whenever its texts do."""
    rows = session.execute(select(Collection.id, Collection.created_at, Collection.revision))
    return {id_: (created_at, revision) for id_, created_at, revision in rows}


def keys_in_collection(session: Session, collection_id: int) -> np.ndarray:
    query = select(Content.key).where(Content.collection_id == collection_id)
    return np.sort(np.fromiter(session.connection().scalars(query), np.int64))


def keys_of_documents(session: Session, document_ids: Some[int]) -> np.ndarray:
    keys: list[int] = []
    for ids in chunks(document_ids):
        keys += session.scalars(select(Content.key).where(Content.document_id.in_(ids)))
    return np.array(keys, np.int64)


def lacking(session: Session, keys: Some[int], version: str) -> set[int]:
    query = select(StoredAnalysis.key).filter_by(version=version)
    return set(keys).difference(session.scalars(query.where(StoredAnalysis.key.in_(keys))))


def load_analyses(session: Session, keys: Some[int], version: str) -> dict[int, bytes]:
    query = select(StoredAnalysis.key, StoredAnalysis.data).filter_by(version=version)
    return dict(session.execute(query.where(StoredAnalysis.key.in_(keys))).all())


def save_analyses(session: Session, analyses: Mapping[int, bytes], version: str) -> None:
    """Skips a text that has been deleted since it was read."""
    statement = upsert(session, StoredAnalysis)
    statement = statement.on_conflict_do_update(
        index_elements=["key"],
        set_={"version": statement.excluded.version, "data": statement.excluded.data},
    )
    for keys in chunks(sorted(analyses)):
        alive = select(Content.key).where(Content.key.in_(keys)).with_for_update(key_share=True)
        rows = [
            {"key": key, "version": version, "data": analyses[key]}
            for key in session.scalars(alive.order_by(Content.key))
        ]
        if rows:
            session.execute(statement.returning(StoredAnalysis.key), rows).all()
