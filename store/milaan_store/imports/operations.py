from typing import IO

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.documents import refuse_assignment, validate_name
from milaan_store.corpus.models import Collection
from milaan_store.db import scrub_after_commit
from milaan_store.deleting import deletion
from milaan_store.imports.models import Import, ImportBatch
from milaan_store.jobs import operations as jobs
from milaan_store.jobs.models import Priority, Status
from milaan_store.lookup import by_id
from milaan_store.uploads.operations import cancel_reading, erase_unused_uploads, store_upload
from milaan_store.users.models import User


def submit_import(
    session: Session,
    user: User,
    collection: Collection,
    name: str,
    stream: IO[bytes],
    *,
    replaces: bool = False,
) -> Import:
    get_collection(session, user, collection.id, to_change=True)
    refuse_assignment(collection)
    validate_name(name)
    upload = store_upload(session, user, name, stream)
    job = Import(
        collection_id=collection.id,
        name=name,
        upload_id=upload.id,
        replaces=replaces,
        priority=Priority.BULK,
    )
    return jobs.enqueue(session, job)


def get_import(session: Session, user: User, import_id: int) -> Import:
    """Only the collection's owner sees its imports."""
    own = select(Import).join(Collection).where(Collection.owner_id == user.id)
    return by_id(session, own.execution_options(populate_existing=True), import_id, "such import")


def cancel_import(session: Session, job: Import) -> None:
    """What has been added stays; `retry_import` goes on from there."""
    jobs.cancel_all(session, ImportBatch, ImportBatch.import_id == job.id)
    jobs.cancel(session, job)
    cancel_reading(session, job.upload_id)


def retry_import(session: Session, job: Import) -> None:
    if job.status != Status.FAILED:
        raise MilaanError("Only an import that failed or was cancelled can be resumed.", "conflict")
    stopped = (ImportBatch.import_id == job.id) & (ImportBatch.status == Status.FAILED)
    jobs.retry_all(session, ImportBatch, stopped)
    jobs.retry(session, job)


@deletion
def delete_import(session: Session, job: Import) -> None:
    """Erases what is left of the upload. What has been added stays."""
    session.execute(delete(Import).where(Import.id == job.id))
    erase_unused_uploads(session)
    scrub_after_commit(session)
