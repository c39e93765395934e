"""What the chat's follow-ups do to checks."""

from collections.abc import Mapping, Sequence
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.checks.search import Search
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import Collection, Document
from milaan_store.jobs.operations import retry
from milaan_store.users.models import User


def has_sources(session: Session, user: User, collection_ids: Sequence[int] | None) -> bool:
    """None is every collection that the user may read."""
    readable = {c.id for c in readable_collections(session, user) if not c.allowed_texts}
    ids = readable if collection_ids is None else readable.intersection(collection_ids)
    first = select(Document.id).where(Document.collection_id.in_(ids)).limit(1)
    return session.scalar(first) is not None


def check_again(
    session: Session, user: User, checks: Sequence[Check], where: Mapping[int, list[int] | None]
) -> None:
    """`where` has each check's collections. Its exclusions and verdict stay.

    So does its report where there is nothing to search, which would leave it with none.
    """
    for check in checks:
        collection_ids = where[check.id]
        if check.content and (check.group or has_sources(session, user, collection_ids)):
            search = Search.from_json(check.search)
            search.collection_ids = collection_ids
            check.search = search.to_json()
            session.flush()
            retry(session, check)


def join_group(session: Session, checks: Sequence[Check]) -> list[Check]:
    """Makes one group of these and of all that they were sent with before, and returns it."""
    group, old = str(uuid4()), {check.group for check in checks if check.group}
    own = select(Check).filter_by(owner_id=checks[0].owner_id, collection_id=None)
    members = list(dict.fromkeys([*checks, *session.scalars(own.where(Check.group.in_(old)))]))
    for check in members:
        check.group = group
    session.flush()
    return members


def take_out(session: Session, collection: Collection, document_ids: Sequence[int]) -> None:
    """The reverse of keeping. Deleting a kept text would delete its check too."""
    kept = update(Check).where(Check.document_id.in_(document_ids), Check.collection_id.is_(None))
    session.execute(kept.values(document_id=None))
    remove_documents(session, collection, document_ids)
