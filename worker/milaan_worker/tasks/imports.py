"""An import: one worker reads the upload and deals it out; all of them analyse and add."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sqlalchemy import func, select, update

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading
from milaan_store.base import now
from milaan_store.corpus.origins import with_origins
from milaan_store.db import transaction
from milaan_store.imports.models import Import, ImportBatch
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, enqueue
from milaan_store.newsroom.operations import as_stories
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_worker.adding import add_prepared, length_of, prepare, with_usable_names
from milaan_worker.attempt import Attempt
from milaan_worker.batches import batched
from milaan_worker.importing.jobs import fetch_address, read_source

NOTES_KEPT = 200
_DEALT = ("name", "text", "metadata", "origin")


def run_import(attempt: Attempt[Import]) -> None:
    fetch_address(attempt)
    if (upload_id := attempt.job.upload_id) is not None:
        attempt.report("reading", attempt.job.progress, attempt.job.total)
        outcomes = read_source(attempt, upload_id)
        if outcomes is None:
            return
        with transaction() as session:
            collection = session.get_one(Import, attempt.job.id).collection
        _deal_out(attempt, with_usable_names(as_stories(collection, with_origins(outcomes))))
    _await_batches(attempt)


def _deal_out(attempt: Attempt[Import], outcomes: Iterator[Reading | Failure]) -> None:
    seen = {outcome.name for outcome in islice(outcomes, attempt.job.position)}
    for batch in batched(outcomes, length_of):
        readings = [outcome for outcome in batch if isinstance(outcome, Reading)]
        failures = [_note(o.name, o.code, o.message) for o in batch if isinstance(o, Failure)]
        warnings = [_note(r.name, u.code, u.reason) for r in readings for u in r.unchecked]
        documents = [{name: getattr(one, name) for name in _DEALT} for one in readings]
        names = {reading.name for reading in readings}
        with attempt.step() as (session, job):
            job.position += len(batch)
            job.failed += len(failures)
            job.progress, job.total = _dealt_with(job), None
            job.failures = (job.failures + failures)[:NOTES_KEPT]
            job.warnings = (job.warnings + warnings)[:NOTES_KEPT]
            if documents:
                in_order = not seen.isdisjoint(names)
                enqueue(
                    session,
                    ImportBatch(
                        import_id=job.id,
                        priority=job.priority,
                        in_order=in_order,
                        documents=documents,
                    ),
                )
        seen |= names
    with attempt.step() as (session, job):
        job.upload_id, job.stage, job.total = None, "adding", job.position
        erase_unused_uploads(session)


def _dealt_with(job: Import | type[Import]) -> Any:
    return job.added + job.replaced + job.unchanged + job.failed


def _note(name: str, code: str, message: str) -> dict[str, Any]:
    return {"name": name, "code": code, "message": message}


def _await_batches(attempt: Attempt[Import]) -> None:
    own = select(ImportBatch).where(ImportBatch.import_id == attempt.job.id).limit(1)
    with transaction() as session:
        waiting = session.scalar(own.where(ImportBatch.status.in_(UNFINISHED)))
        stopped = session.scalar(own.where(ImportBatch.status == Status.FAILED))
    if waiting:
        # A small import is over in a moment, and a large one need not be asked that often.
        attempt.defer(min(1, 0.05 + (now() - attempt.job.created_at).total_seconds() / 10))
    elif stopped:
        cause = Worded("Part of it was not added. {cause}", cause=stopped.error)
        attempt.fail(MilaanError(cause, stopped.error_code or "error"))


def run_batch(attempt: Attempt[ImportBatch]) -> None:
    batch = attempt.job
    with transaction() as session:
        first = select(func.min(ImportBatch.id)).filter_by(import_id=batch.import_id)
        unfinished = first.where(ImportBatch.status.in_(UNFINISHED))
        if batch.in_order and session.scalar(unfinished) != batch.id:
            attempt.defer(1)
            return
        job = session.get_one(Import, batch.import_id)
        collection = job.collection
        documents = session.get_one(ImportBatch, batch.id).documents
        prepared = prepare(session, collection.id, [Reading(**fields) for fields in documents])
    for item in prepared:
        item.document.replaces = job.replaces
    with attempt.finish() as (session, finished):
        counts = Counter(added.outcome for added in add_prepared(session, collection, prepared))
        totals = {name: getattr(Import, name) + count for name, count in counts.items()}
        progress = _dealt_with(Import) + len(prepared)
        session.execute(
            update(Import).filter_by(id=batch.import_id).values(progress=progress, **totals)
        )
        session.delete(finished)
