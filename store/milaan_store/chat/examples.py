"""The example corpus and essay, which an empty installation offers."""

from pathlib import Path

from sqlalchemy.orm import Session

from milaan_engine.reading import Reading, read_path
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.corpus.models import Collection
from milaan_store.users.models import User

COLLECTION = "Examples"
_PACKAGED = Path(__file__).parents[1] / "examples"
EXAMPLES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "examples"


def _readings(name: str) -> list[Reading]:
    return [reading for reading in read_path(EXAMPLES / name) if isinstance(reading, Reading)]


def example_essay() -> Reading:
    (essay,) = _readings("essay.txt")
    essay.name = "essay.txt"
    return essay


def add_examples(session: Session, user: User) -> Collection:
    collection = ensure_collection(session, user, COLLECTION)
    documents = [NewDocument(r.name, r.text, r.metadata) for r in _readings("corpus.jsonl")]
    add_documents(session, collection, documents)
    return collection
