"""Lists of collections and documents, and looking for a document."""

from collections.abc import Iterable

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session, joinedload

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.text.patterns import pattern_of
from milaan_store.base import storable
from milaan_store.corpus.access import may_read
from milaan_store.corpus.models import Collection, Content, Document, Share
from milaan_store.users.models import User

MAX_QUERY_LENGTH = 200
MAX_FOUND = 1000


def collections_of(user: User) -> Select[Collection]:
    """The user's own come first."""
    readable = select(Collection).where(may_read(user)).options(joinedload(Collection.owner))
    return readable.order_by(Collection.owner_id != user.id, Collection.name, Collection.id)


def members_of(session: Session, collection: Collection) -> list[User]:
    shared = select(User).join(Share).where(Share.collection_id == collection.id)
    return list(session.scalars(shared.order_by(User.name)))


def shared_with_members(session: Session, collection_ids: Iterable[int]) -> set[int]:
    """Those of these collections that name at least one member."""
    shared = select(Share.collection_id).where(Share.collection_id.in_(list(collection_ids)))
    return set(session.scalars(shared))


def documents_of(session: Session, collection: Collection, query: str = "") -> Select[Document]:
    """With a query, the first `MAX_FOUND` that have it in their name, title, author or text."""
    documents = select(Document).where(Document.collection_id == collection.id)
    if len(query) > MAX_QUERY_LENGTH:
        raise MilaanError(
            Worded("A search has at most {most} characters.", most=MAX_QUERY_LENGTH), "invalid"
        )
    if not query.strip():
        return documents.order_by(Document.name)
    found = documents.join(Content).with_only_columns(Document.id)
    pattern = pattern_of(storable(query).strip())
    columns = (Document.name, Document.details["title"].as_string(), Document.author, Content.text)
    holds = [column.regexp_match(pattern) for column in columns]
    # Fetching the ids reads the texts once, where counting and paging would each read them.
    ids = session.scalars(found.where(or_(*holds)).order_by(Document.name).limit(MAX_FOUND))
    return documents.where(Document.id.in_(ids.all())).order_by(Document.name)
