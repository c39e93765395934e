"""PDF exports and certificates, and the upkeep of reviews, exports and share links."""

from typing import Any

from sqlalchemy import select

from milaan_engine.errors import MilaanError
from milaan_store.certificates.models import Certificate
from milaan_store.db import transaction
from milaan_store.jobs.models import Status
from milaan_store.originals.models import PageMap
from milaan_store.originals.operations import stored_originals
from milaan_store.reports.exports import erase_old_exports
from milaan_store.reports.models import Export
from milaan_store.reports.sharing import erase_expired_links
from milaan_worker.attempt import Attempt
from milaan_worker.printing import typeset, typeset_certificate, typeset_stories
from milaan_worker.printing.pages import typeset_pages

WAIT_SECONDS = 0.5


def set_pdf(attempt: Attempt[Export]) -> None:
    with transaction() as session:
        printout = session.scalar(select(Export.printout).filter_by(id=attempt.job.id))
    if printout is None:
        return
    plain = typeset_stories if "stories" in printout else typeset
    pdf = _with_pages(attempt, printout) if "stretches" in printout else plain(printout)
    if pdf is None:
        return
    with attempt.finish() as (_, export):
        export.pdf, export.printout = pdf, None


def _with_pages(attempt: Attempt[Export], printout: dict[str, Any]) -> bytes | None:
    """None while the words are being found on the pages; the attempt has then been deferred."""
    with transaction() as session:
        job = session.scalars(select(PageMap).filter_by(check_id=attempt.job.check_id)).one()
        if job.status == Status.FAILED:
            raise MilaanError(job.error or "", job.error_code or "error")
        if job.is_finished:
            originals = stored_originals(session, job.check_id)
            files, boxes = [(one.data, one.kind, one.first_page) for one in originals], job.boxes
    if job.is_finished:
        return typeset_pages(printout, files, boxes)
    attempt.defer(WAIT_SECONDS, progress=len(job.mapped), total=len(job.wanted))
    return None


def set_certificate(attempt: Attempt[Certificate]) -> None:
    with transaction() as session:
        own = select(Certificate.printout, Certificate.logo).filter_by(id=attempt.job.id)
        printout, logo = session.execute(own).one()
    if printout is not None:
        pdf = typeset_certificate(printout, logo)
        with attempt.finish() as (_, certificate):
            certificate.pdf, certificate.printout = pdf, None


def erase_what_has_expired() -> None:
    with transaction() as session:
        erase_old_exports(session)
        erase_expired_links(session)
