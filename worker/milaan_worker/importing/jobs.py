"""Where an import's documents come from: an upload, which may be a dump, or a web address."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile

from milaan_engine.reading import Failure, Reading
from milaan_store import settings
from milaan_store.db import transaction
from milaan_store.imports.models import Import
from milaan_store.uploads.models import Upload
from milaan_store.uploads.operations import store_upload, upload_bytes, upload_parts
from milaan_worker.attempt import Attempt
from milaan_worker.importing.addresses import download_source, named_after
from milaan_worker.importing.articles import read_dump
from milaan_worker.importing.dump import is_dump
from milaan_worker.importing.records import items_of_zip, joined, with_items
from milaan_worker.uploads import read_upload


def fetch_address(attempt: Attempt[Import]) -> None:
    """Stores the download as the import's upload, so that resuming does not fetch it again."""
    job = attempt.job
    if job.url is None or job.upload_id is not None or job.position:
        return
    with TemporaryFile(dir=settings.home()) as file:
        file_name = download_source(job.url, file, partial(_breathe, attempt, "fetching"))
        with attempt.step() as (session, stored):
            upload = store_upload(session, stored.collection.owner, file_name, file)
            job.upload_id = stored.upload_id = upload.id


def read_source(attempt: Attempt[Import], upload_id: int) -> Iterator[Reading | Failure] | None:
    """As `read_upload`."""
    with transaction() as session:
        name = session.get_one(Upload, upload_id).name
        head = next(upload_parts(session, upload_id), b"")
    outcomes = _dump(attempt, name, upload_id) if is_dump(head) else read_upload(attempt, upload_id)
    job = attempt.job
    if outcomes is None:
        return None
    if job.record:
        return iter([joined(job.name, outcomes, **job.record)])
    if head.startswith(b"PK"):
        with transaction() as session:
            items = items_of_zip(BytesIO(upload_bytes(session, upload_id)), name)
        outcomes = with_items(outcomes, items)
    return outcomes if job.url is None else named_after(job.url, name, outcomes)


def _dump(attempt: Attempt[Import], name: str, upload_id: int) -> Iterator[Reading | Failure]:
    job = attempt.job
    with TemporaryFile(dir=settings.home()) as file:
        with transaction() as session:
            file.writelines(upload_parts(session, upload_id))
        file.seek(0)
        between = partial(_breathe, attempt, "reading")
        yield from read_dump(name, file, job.collection_id, skip=job.position, between=between)


def _breathe(attempt: Attempt[Import], stage: str) -> None:
    """Shows the stage, and notices a cancellation. It earns no fresh attempts."""
    with attempt.aside() as session:
        session.get_one(Import, attempt.job.id).stage = stage
