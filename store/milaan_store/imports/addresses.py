"""Adding a source by its web address."""

from sqlalchemy.orm import Session

from milaan_store.corpus.access import get_collection
from milaan_store.corpus.addresses import name_of_address
from milaan_store.corpus.documents import refuse_assignment
from milaan_store.corpus.models import Collection
from milaan_store.imports.models import Import
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_store.users.models import User
from milaan_store.websearch.settings import require_contact_for

HINDI_WIKIPEDIA = "https://dumps.wikimedia.org/hiwiki/latest/hiwiki-latest-pages-articles.xml.bz2"


def submit_address(session: Session, user: User, collection: Collection, url: str) -> Import:
    """A worker fetches it."""
    get_collection(session, user, collection.id, to_change=True)
    refuse_assignment(collection)
    url = url.strip()
    name = name_of_address(url)
    require_contact_for(session, url)
    job = Import(collection_id=collection.id, name=name, url=url, priority=Priority.BULK)
    return enqueue(session, job)
