"""A harvest works in short turns, and writes down every step, so that any worker can go on."""

import time
from tempfile import TemporaryFile
from typing import IO

from sqlalchemy import Select, func, insert, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure
from milaan_store import settings
from milaan_store.corpus.documents import remove_documents, text_digest
from milaan_store.corpus.models import Collection, Document
from milaan_store.db import chunks, transaction
from milaan_store.fetching import Refusal
from milaan_store.harvests.models import Harvest, HarvestItem, Kind
from milaan_store.harvests.operations import queue_refreshes
from milaan_store.imports.models import Import
from milaan_store.jobs.operations import UNFINISHED, enqueue
from milaan_store.uploads.operations import store_upload
from milaan_store.websearch.settings import identifying_headers
from milaan_worker.attempt import Attempt
from milaan_worker.harvesting.oai import Repository
from milaan_worker.harvesting.site import Site
from milaan_worker.harvesting.steps import NO_ANSWER, Harvester, Step
from milaan_worker.harvesting.visitor import Visitor
from milaan_worker.tasks.imports import NOTES_KEPT

TURN_SECONDS = 20
# It fetches no faster than the workers read.
MOST_UNREAD = 10
WAIT_SECONDS = 1.0
UNTOLD_WAIT_SECONDS = 30
MOST_WAITS = 5
MOST_SILENCES = 5
MAX_ITEMS = 1_000_000


def queue_due_harvests() -> None:
    with transaction() as session:
        queue_refreshes(session)


def run_harvest(attempt: Attempt[Harvest]) -> None:
    with attempt.aside() as session:
        job = session.get_one(Harvest, attempt.job.id)
        visitor = Visitor(job.robots, identifying_headers(session), lambda: _breathe(attempt))
        harvester: Harvester = (
            Site(job.url, visitor)
            if job.kind == Kind.SITE
            else Repository(job.url, job.set_spec, visitor)
        )
        if job.is_complete:
            _start_over(session, job, harvester)
    turn_ends = time.monotonic() + TURN_SECONDS
    while not attempt.is_over:
        if time.monotonic() > turn_ends:
            attempt.defer(visitor.pause)
        else:
            with TemporaryFile(dir=settings.home()) as file:
                _advance(attempt, harvester, visitor, file)


def _breathe(attempt: Attempt[Harvest]) -> None:
    """Notices that it has been stopped."""
    with attempt.aside():
        pass


def _start_over(session: Session, job: Harvest, harvester: Harvester) -> None:
    job.cursor, job.is_complete = harvester.restarted(job.cursor), False
    again = update(HarvestItem).filter_by(harvest_id=job.id).values(is_due=True)
    session.execute(again if harvester.revisits else again.where(HarvestItem.version.is_(None)))


def _advance(
    attempt: Attempt[Harvest], harvester: Harvester, visitor: Visitor, file: IO[bytes]
) -> None:
    started = time.monotonic()
    with transaction() as session:
        job = session.get_one(Harvest, attempt.job.id)
        due = select(HarvestItem).filter_by(harvest_id=job.id, is_due=True).order_by(HarvestItem.id)
        next_item = session.scalar(due.limit(1))
        left = job.max_pages - job.progress
        has_room = session.scalar(due.offset(max(left, 0)).limit(1)) is None
        unread = select(func.count()).where(Import.harvest_id == job.id)
        unread_count = session.scalar(unread.where(Import.status.in_(UNFINISHED))) or 0
    if unread_count >= MOST_UNREAD:
        attempt.defer(max(WAIT_SECONDS, visitor.pause))
        return
    is_in_time = job.seconds < 60 * job.max_minutes
    item = step = None
    try:
        step = harvester.list_more(job.cursor, has_room) if is_in_time else None
        if step is None and is_in_time and left > 0 and (item := next_item):
            step = harvester.fetch(item, job.cursor, file)
    except MilaanError as error:
        if _waits(attempt, job, error):
            return
        if item is None:
            raise
        step = _failed(job, item, error)
    if step is None:
        _end(attempt, unread_count, is_complete=is_in_time and next_item is None)
        return
    deleted = _withdraw(job, step.withdrawn) if step.withdrawn else 0
    with attempt.step() as (session, job):
        job.seconds += time.monotonic() - started
        job.deleted += deleted
        job.robots = dict(visitor.robots)
        _record(session, job, step, item, file)


def _waits(attempt: Attempt[Harvest], job: Harvest, error: MilaanError) -> bool:
    wait = error.wait(UNTOLD_WAIT_SECONDS) if isinstance(error, Refusal) else None
    if wait is None or job.waits >= MOST_WAITS:
        return False
    attempt.defer(wait, error, waits=job.waits + 1)
    return True


def _failed(job: Harvest, item: HarvestItem, error: MilaanError) -> Step:
    """One item's failure is its own. A server that has gone would fail all that is left."""
    if job.silences + 1 >= MOST_SILENCES and _is_silence(job, error.code):
        raise MilaanError(
            Worded("It stopped part of the way. {cause}", cause=error.message), error.code
        )
    name = item.listed.get("details", {}).get("title") or item.address
    return Step(failures=[Failure(name[:200], error.code, error.message)])


def _is_silence(job: Harvest, code: str) -> bool:
    return code in NO_ANSWER or job.waits >= MOST_WAITS


def _documents_from(job: Harvest, origin: str) -> Select[int]:
    own = select(Document.id).filter_by(collection_id=job.collection_id)
    return own.filter_by(identity=text_digest(origin))


def _withdraw(job: Harvest, origin: str) -> int:
    with transaction() as session:
        ids = session.scalars(_documents_from(job, origin)).all()
        collection = session.get_one(Collection, job.collection_id)
        return remove_documents(session, collection, ids) if ids else 0


def _record(
    session: Session, job: Harvest, step: Step, item: HarvestItem | None, file: IO[bytes]
) -> None:
    is_silence = not step.download and any(_is_silence(job, one.code) for one in step.failures)
    job.waits, job.silences = 0, job.silences + 1 if is_silence else 0
    job.cursor = job.cursor if step.cursor is None else step.cursor
    job.unchanged += step.is_unchanged
    job.failed += len(step.failures)
    notes = [{"name": one.name, "code": one.code, "message": one.message} for one in step.failures]
    job.failures = (job.failures + notes)[:NOTES_KEPT]
    if item:
        job.progress += 1
        done = update(HarvestItem).filter_by(id=item.id)
        session.execute(done.values(is_due=False, version=step.version))
    if step.found:
        _note_found(session, job, step)
    if step.incomplete and session.scalar(_documents_from(job, step.incomplete)):
        return
    if download := step.download:
        file.seek(0)
        upload = store_upload(session, job.collection.owner, download.file_name, file)
        reading = Import(
            collection_id=job.collection_id,
            harvest_id=job.id,
            name=download.name,
            url=download.url,
            record=download.record,
            upload_id=upload.id,
            priority=job.priority,
        )
        enqueue(session, reading)


def _note_found(session: Session, job: Harvest, step: Step) -> None:
    own = select(HarvestItem).filter_by(harvest_id=job.id)
    room = MAX_ITEMS - (session.scalar(own.with_only_columns(func.count(HarvestItem.id))) or 0)
    new = dict(step.found)
    for addresses in chunks(step.found):
        for known in session.scalars(own.where(HarvestItem.address.in_(addresses))):
            if (listed := new.pop(known.address)) != known.listed:
                known.listed, known.is_due = listed, True
    rows = [
        {"harvest_id": job.id, "address": address, "listed": one} for address, one in new.items()
    ]
    if rows := rows[: max(room, 0)]:
        session.execute(insert(HarvestItem), rows)


def _end(attempt: Attempt[Harvest], unread: int, *, is_complete: bool) -> None:
    if unread:
        attempt.defer(WAIT_SECONDS)
        return
    with attempt.finish() as (_, job):
        job.is_complete = is_complete
