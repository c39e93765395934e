"""Asking for a PDF, and fetching it."""

from datetime import timedelta
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import get_check
from milaan_store.checks.reports import visible_sources
from milaan_store.corpus.models import Content
from milaan_store.corpus.pool import pooled_sources
from milaan_store.db import scrub_after_commit
from milaan_store.errors import not_found
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_store.lookup import by_id
from milaan_store.references import check_id_in
from milaan_store.reports.building import Report
from milaan_store.reports.models import Export, ExportedSource
from milaan_store.users.models import User

KEPT_FOR = timedelta(minutes=15)
# A longer report is typeset in the bulk lane.
MAX_SHORT_WORDS = 20_000


def request_export(
    session: Session, user: User, report: Report, printout: dict[str, Any]
) -> Export:
    is_long = (report.check.word_count or 0) > MAX_SHORT_WORDS
    export = Export(
        check_id=report.check.id,
        owner_id=user.id,
        printout=printout,
        priority=Priority.LONG if is_long else Priority.INTERACTIVE,
        sources=[
            ExportedSource(source=key, is_pooled=key in report.pooled)
            for key in (*report.sources, *report.pooled)
        ],
    )
    return enqueue(session, export)


def get_export(session: Session, user: User, export_id: int) -> Export:
    """An export is gone as soon as its owner may no longer read all that it quotes."""
    export = by_id(session, select(Export).filter_by(owner_id=user.id), export_id, "such export")
    get_check(session, user, export.check_id)
    pooled = {one.source for one in export.sources if one.is_pooled}
    quoted = {one.source for one in export.sources} - pooled
    shown = visible_sources(session, user, quoted).keys() | pooled_sources(session, pooled).keys()
    if shown != quoted | pooled:
        raise not_found("such export")
    return export


def erase_old_exports(session: Session) -> None:
    old = delete(Export).where(Export.finished_at < now() - KEPT_FOR).returning(Export.id)
    if session.scalars(old).all():
        scrub_after_commit(session)


def erase_exports_of_deleted_sources(session: Session) -> None:
    orphans = select(ExportedSource.export_id).where(
        ~select(Content.key).where(Content.key == ExportedSource.source).exists(),
        ~select(Check.id).where(Check.id == check_id_in(ExportedSource.source)).exists(),
    )
    session.execute(
        delete(Export).where(Export.id.in_(orphans)),
        execution_options={"synchronize_session": False},
    )
