"""The tally of which check reuses which source."""

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from milaan_engine.report import Similarity
from milaan_store.checks.models import Check, Reuse
from milaan_store.corpus.models import ASSIGNMENT, Collection, Content
from milaan_store.db import chunks


def record_reuse(session: Session, check: Check, result: Similarity) -> None:
    """Call whenever a stored check's figures are set. A runner-up source does not count."""
    session.execute(delete(Reuse).filter_by(check_id=check.id))
    words = {share.source: share.words for share in result.sources if share.words}
    repeated = {name: getattr(check, name) for name in ("owner_id", "collection_id", "created_at")}
    # Nothing says which of two classmates is the source.
    own_class = select(Collection.id).filter_by(id=check.collection_id or 0, kind=ASSIGNMENT)
    stored = select(Content.key, Content.collection_id)
    stored = stored.where(Content.collection_id.not_in(own_class))
    rows = [
        {"check_id": check.id, "source": key, "source_collection_id": place, "words": words[key]}
        for keys in chunks(words)
        for key, place in session.execute(stored.where(Content.key.in_(keys)))
    ]
    if rows:
        session.execute(insert(Reuse), [row | repeated for row in rows])
