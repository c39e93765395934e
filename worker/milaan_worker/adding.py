"""Documents into the corpus, with their analysis. No transformer runs here."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import chain

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading
from milaan_engine.search.analysis import Analysis, analyse
from milaan_store.corpus.documents import (
    Added,
    NewDocument,
    add_documents,
    stored_versions,
    text_digest,
    validate_name,
)
from milaan_store.corpus.models import Collection
from milaan_worker.analysing import analyser
from milaan_worker.corpus_index import save

AHEAD = 6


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
    prepared, new = _sort_out(session, collection_id, readings)
    if new:
        _attach(new, analyse([item.document.text for item in new]))
    return prepared


def prepare_ahead(
    session: Session, collection_id: int, batches: Iterable[Sequence[Reading]]
) -> Iterator[list[Prepared]]:
    """`prepare` for each batch in turn, with the next ones under way on other cores."""
    with analyser() as submit:
        pending: deque[tuple[list[Prepared], list[Prepared], Future[list[Analysis]]]] = deque()
        for batch in chain(batches, [None]):
            if batch is not None:
                prepared, new = _sort_out(session, collection_id, batch)
                pending.append((prepared, new, submit([item.document.text for item in new])))
            while pending and (batch is None or len(pending) > AHEAD or pending[0][2].done()):
                prepared, new, analyses = pending.popleft()
                _attach(new, analyses.result())
                yield prepared


def _sort_out(
    session: Session, collection_id: int, readings: Sequence[Reading]
) -> tuple[list[Prepared], list[Prepared]]:
    """All of them, and those that need an analysis."""
    documents = [NewDocument.of(reading) for reading in readings]
    versions = stored_versions(session, collection_id, documents)
    prepared = [Prepared(document, None) for document in documents]
    return prepared, [
        item
        for item, old in zip(prepared, versions, strict=True)
        if not old or old.digest != text_digest(item.document.text)
    ]


def _attach(new: list[Prepared], analyses: list[Analysis]) -> None:
    for item, analysis in zip(new, analyses, strict=True):
        item.analysis = analysis
        item.document.sentences = analysis.spans.tolist()


def add_prepared(
    session: Session, collection: Collection, prepared: Sequence[Prepared]
) -> list[Added]:
    added = add_documents(session, collection, [item.document for item in prepared])
    save(session, new_analyses(added, prepared))
    return added


def new_analyses(added: Sequence[Added], prepared: Sequence[Prepared]) -> dict[int, Analysis]:
    latest = {result.key: item.analysis for result, item in zip(added, prepared, strict=True)}
    return {key: analysis for key, analysis in latest.items() if analysis is not None}
