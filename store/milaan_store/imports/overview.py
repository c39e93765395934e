"""A collection's imports taken together, as one drop of a folder makes hundreds."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Select, delete, func, or_, select
from sqlalchemy.orm import Session

from milaan_store.corpus.models import Collection
from milaan_store.db import scrub_after_commit
from milaan_store.imports.models import Import
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.uploads.operations import erase_unused_uploads

MAX_UNFINISHED_SHOWN = 5
MAX_PROBLEMS_SHOWN = 200


@dataclass(frozen=True)
class Overview:
    imports: int
    unfinished: int
    added: int
    replaced: int
    unchanged: int
    # Documents, and whole files, that could not be read.
    failed: int
    # The imports that are next in line or had trouble.
    notable: list[Import]


def imports_of(collection: Collection) -> Select[Import]:
    return select(Import).where(Import.collection_id == collection.id).order_by(Import.id.desc())


def overview_of(session: Session, collection: Collection) -> Overview:
    unfinished = Import.status.in_(UNFINISHED)
    stopped = Import.status == Status.FAILED
    unreadable = stopped & (Import.failed == 0) & (Import.error_code != "cancelled")
    totals = select(
        func.count(),
        func.count().filter(unfinished),
        func.count().filter(unreadable),
        func.coalesce(func.sum(Import.added), 0),
        func.coalesce(func.sum(Import.replaced), 0),
        func.coalesce(func.sum(Import.unchanged), 0),
        func.coalesce(func.sum(Import.failed), 0),
    ).where(Import.collection_id == collection.id)
    imports, waiting, files, added, replaced, unchanged, failed = session.execute(totals).one()

    own = imports_of(collection)
    next_up = own.where(unfinished).order_by(None).order_by(Import.id).limit(MAX_UNFINISHED_SHOWN)
    trouble = or_(stopped, Import.failed > 0, func.json_array_length(Import.warnings) > 0)
    troubled = own.where(~unfinished, trouble).limit(MAX_PROBLEMS_SHOWN)
    notable = [*session.scalars(next_up), *session.scalars(troubled)]
    return Overview(imports, waiting, added, replaced, unchanged, failed + files, notable)


def clear_finished(session: Session, collection: Collection) -> None:
    """Also erases the uploads that stopped imports kept in order to resume."""
    own = delete(Import).where(Import.collection_id == collection.id)
    session.execute(own.where(Import.status.not_in(UNFINISHED)))
    erase_unused_uploads(session)
    scrub_after_commit(session)


def forget_imports(session: Session, collection: Collection, names: Sequence[str]) -> None:
    """For deleted documents: drops the records that name them. A stopped import can go on."""
    done = delete(Import).filter_by(collection_id=collection.id, status=Status.DONE)
    session.execute(done.where(Import.name.in_(names)))
