"""Documents into the corpus, with their analysis. No transformer runs here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading
from milaan_engine.search.analysis import Analysis, analyse
from milaan_store.corpus.documents import (
    Added,
    NewDocument,
    add_documents,
    unchanged_names,
    validate_name,
)
from milaan_store.corpus.models import Collection
from milaan_worker.corpus_index import save


@dataclass(slots=True)
class Prepared:
    """A document, with its analysis unless the collection has that very text already."""

    document: NewDocument
    analysis: Analysis | None


def length_of(outcome: Reading | Failure) -> int:
    return len(outcome.text) if isinstance(outcome, Reading) else 0


def with_usable_names(outcomes: Iterable[Reading | Failure]) -> Iterator[Reading | Failure]:
    """So that one bad name fails its own document and not the batch."""
    for outcome in outcomes:
        try:
            validate_name(outcome.name)
        except MilaanError as error:
            yield Failure(outcome.name[:100], error.code, error.message)
        else:
            yield outcome


def prepare(session: Session, collection_id: int, readings: Sequence[Reading]) -> list[Prepared]:
    """The slow half, which writes nothing and so holds no lock."""
    documents = [NewDocument(reading.name, reading.text, reading.metadata) for reading in readings]
    unchanged = unchanged_names(session, collection_id, documents)
    prepared = [Prepared(document, None) for document in documents]
    if new := [item for item in prepared if item.document.name not in unchanged]:
        for item, analysis in zip(new, analyse([item.document.text for item in new]), strict=True):
            item.analysis = analysis
            item.document.sentences = analysis.spans.tolist()
    return prepared


def add_prepared(
    session: Session, collection: Collection, prepared: Sequence[Prepared]
) -> list[Added]:
    added = add_documents(session, collection, [item.document for item in prepared])
    save(session, new_analyses(added, prepared))
    return added


def new_analyses(added: Sequence[Added], prepared: Sequence[Prepared]) -> dict[int, Analysis]:
    latest = {result.key: item.analysis for result, item in zip(added, prepared, strict=True)}
    return {key: analysis for key, analysis in latest.items() if analysis is not None}


def add_readings(
    session: Session, collection: Collection, readings: Sequence[Reading]
) -> list[Added]:
    return add_prepared(session, collection, prepare(session, collection.id, readings))
