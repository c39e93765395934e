"""Who may read and change what. Being an administrator opens nobody's private collection."""

from sqlalchemy import ColumnElement, Select, or_, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.corpus.models import Collection, Document, Share
from milaan_store.errors import not_found
from milaan_store.lookup import by_id
from milaan_store.users.models import User


def may_read(user: User) -> ColumnElement[bool]:
    """A condition on `Collection`."""
    return or_(
        Collection.owner_id == user.id,
        Collection.shared_with_everyone,
        Collection.id.in_(select(Share.collection_id).where(Share.user_id == user.id)),
    )


def readable_ids(user: User) -> Select[int]:
    """A subquery, as in `Document.collection_id.in_(readable_ids(user))`."""
    return select(Collection.id).where(may_read(user)).correlate(None)


def readable_collections(session: Session, user: User) -> list[Collection]:
    return list(session.scalars(select(Collection).where(may_read(user)).order_by(Collection.name)))


def get_collection(
    session: Session, user: User, collection_id: int, *, to_change: bool = False
) -> Collection:
    """Only its owner may change a collection."""
    readable = select(Collection).where(may_read(user))
    collection = by_id(session, readable, collection_id, "such collection")
    if to_change and collection.owner_id != user.id:
        raise MilaanError("Only its owner may change this collection.", "forbidden")
    return collection


def collection_named(session: Session, user: User, name: str) -> Collection:
    """The user's own comes before one that is shared with them."""
    collection = session.scalar(
        select(Collection)
        .where(Collection.name == name.strip(), may_read(user))
        .order_by(Collection.owner_id != user.id, Collection.id)
    )
    if collection is None:
        raise not_found(f"collection named {name!r}")
    return collection


def get_document(
    session: Session, user: User, document_id: int, *, to_change: bool = False
) -> Document:
    readable = select(Document).join(Collection).where(may_read(user))
    document = by_id(session, readable, document_id, "such document")
    get_collection(session, user, document.collection_id, to_change=to_change)
    return document
