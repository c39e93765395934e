"""PDF exports, and the upkeep of reviews, exports and share links."""

from sqlalchemy import select

from milaan_store.db import transaction
from milaan_store.reports.exports import erase_old_exports
from milaan_store.reports.models import Export
from milaan_store.reports.sharing import erase_expired_links
from milaan_worker.attempt import Attempt
from milaan_worker.printing import typeset


def set_pdf(attempt: Attempt[Export]) -> None:
    with transaction() as session:
        printout = session.scalar(select(Export.printout).filter_by(id=attempt.job.id))
    if printout is None:
        return
    pdf = typeset(printout)
    with attempt.finish() as (_, export):
        export.pdf, export.printout = pdf, None


def erase_what_has_expired() -> None:
    with transaction() as session:
        erase_old_exports(session)
        erase_expired_links(session)
