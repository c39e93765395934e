"""Adding a source by its web address."""

from urllib.parse import unquote, urldefrag

from sqlalchemy.orm import Session

from milaan_store.corpus.access import get_collection
from milaan_store.corpus.documents import MAX_NAME_LENGTH, refuse_assignment
from milaan_store.corpus.models import Collection
from milaan_store.fetching import parse_address
from milaan_store.imports.models import Import
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_store.users.models import User

HINDI_WIKIPEDIA = "https://dumps.wikimedia.org/hiwiki/latest/hiwiki-latest-pages-articles.xml.bz2"


def name_of_address(url: str) -> str:
    """Hindi paths are readable again, and two parts of one page are one document."""
    parse_address(url)
    return unquote(urldefrag(url).url)[:MAX_NAME_LENGTH]


def submit_address(session: Session, user: User, collection: Collection, url: str) -> Import:
    """A worker fetches it."""
    get_collection(session, user, collection.id, to_change=True)
    refuse_assignment(collection)
    url = url.strip()
    name = name_of_address(url)
    job = Import(collection_id=collection.id, name=name, url=url, priority=Priority.BULK)
    return enqueue(session, job)
