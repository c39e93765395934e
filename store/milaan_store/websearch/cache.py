"""A member's fetched pages. They are documents, so a report shows them as any source."""

from datetime import timedelta
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.reading import Reading
from milaan_store.base import now
from milaan_store.corpus.addresses import name_of_address
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents, text_digest
from milaan_store.corpus.models import WEB, Collection, Document
from milaan_store.users.models import User
from milaan_store.websearch.settings import web_settings

NAME = "Web pages"
# A class's essays lead to the same pages.
FRESH_FOR = timedelta(days=1)


def cache_of(session: Session, owner: User) -> Collection:
    cache = session.scalar(select(Collection).filter_by(owner_id=owner.id, kind=WEB))
    if cache is None:
        names = (f"{NAME} ({number})" if number > 1 else NAME for number in count(1))
        made = (ensure_collection(session, owner, name, WEB) for name in names)
        cache = next(one for one in made if one.kind == WEB)
        cache.retention_days = web_settings(session).cache_days
    return cache


def fresh_page(session: Session, owner_id: int, url: str) -> Document | None:
    own = select(Document).join(Collection).filter_by(owner_id=owner_id, kind=WEB)
    fresh = own.where(
        Document.updated_at > now() - FRESH_FOR, Document.details["url"].as_string() == url
    )
    return session.scalar(fresh.order_by(Document.id.desc()).limit(1))


def keep_page(session: Session, owner: User, url: str, reading: Reading) -> Document:
    """A page that has changed is a new document, since earlier reports show the old text."""
    details = reading.metadata | {"url": url, "fetched": now().isoformat()}
    origin = f"{url}#{text_digest(reading.text)}"
    page = NewDocument(name_of_address(url), reading.text, details, origin=origin)
    (added,) = add_documents(session, cache_of(session, owner), [page], handed_in=True)
    return session.get_one(Document, added.document_id, populate_existing=True)
