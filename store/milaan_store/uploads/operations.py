from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import IO

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store import settings
from milaan_store.accounts.storage import require_room
from milaan_store.base import Base
from milaan_store.db import scrub_after_commit
from milaan_store.jobs.models import Status, job_kinds
from milaan_store.jobs.operations import cancel_all, send_after_commit
from milaan_store.uploads.models import Piece, Upload, UploadPart
from milaan_store.users.models import User

PART_BYTES = 2**20


def store_upload(session: Session, owner: User, name: str, stream: IO[bytes]) -> Upload:
    """Refer to the upload in the same transaction, or it counts as unused."""
    upload = Upload(name=name, size=0)
    session.add(upload)
    session.flush()
    limit = settings.max_upload_bytes()
    for position, data in enumerate(iter(partial(stream.read, PART_BYTES), b"")):
        upload.size += len(data)
        if upload.size > limit:
            raise MilaanError(
                Worded("{name} is over the limit of {size} MB.", name=name, size=limit >> 20),
                "too-large",
            )
        session.execute(
            insert(UploadPart).values(upload_id=upload.id, position=position, data=data)
        )
    require_room(session, owner, upload.size)
    upload.owner_id = owner.id
    return upload


def stored_bytes(session: Session, user: User) -> int:
    return int(session.scalar(select(func.sum(Upload.size)).where(Upload.owner_id == user.id)) or 0)


def upload_parts(session: Session, upload_id: int) -> Iterator[bytes]:
    part = select(UploadPart.data).where(UploadPart.upload_id == upload_id)
    for position in count():
        data = session.scalar(part.where(UploadPart.position == position))
        if data is None:
            return
        yield data


def upload_bytes(session: Session, upload_id: int) -> bytes:
    return b"".join(upload_parts(session, upload_id))


def erase_unused_uploads(session: Session) -> None:
    """Call after deleting or clearing the rows that referred to an upload."""
    session.flush()
    unused = delete(Upload).returning(Upload.id)
    for table in Base.metadata.tables.values():
        for key in table.foreign_keys:
            if key.column.table is Upload.__table__ and not key.parent.info.get("owned"):
                unused = unused.where(~select(key.parent).where(key.parent == Upload.id).exists())
    if session.scalars(unused, execution_options={"synchronize_session": False}).all():
        scrub_after_commit(session)


def report_pieces(session: Session, upload_id: int) -> None:
    """Tell the job that waits for an upload how far its reading is, and call it when that ends."""
    counts = select(func.count(), func.count(Piece.finished_at)).where(Piece.upload_id == upload_id)
    total, finished = session.execute(counts).one()
    values = {"progress": finished} | ({"due_at": None} if finished == total else {})
    for kind in job_kinds().values():
        if kind is not Piece and "upload_id" in kind.__table__.columns:
            waiting = update(kind).filter_by(upload_id=upload_id, status=Status.QUEUED)
            ids = session.scalars(waiting.values(values).returning(kind.id)).all()
            if finished == total:
                send_after_commit(session, kind, ids)


def cancel_reading(session: Session, upload_id: int | None) -> None:
    cancel_all(session, Piece, Piece.upload_id == upload_id)
