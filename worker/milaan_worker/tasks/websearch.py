"""The web for one check: the check waits, while a job in the network lane finds its pages."""

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.queries.budget import FULLY_SEARCHED_WORDS, Budget
from milaan_engine.queries.hunt import Hunt
from milaan_engine.queries.prose import read_prose
from milaan_engine.text.words import count_words
from milaan_store.checks.models import Check, CheckContent
from milaan_store.classes.models import Submission
from milaan_store.corpus.models import Content, Document
from milaan_store.db import transaction
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import enqueue, retry, send_after_commit
from milaan_store.websearch import cache
from milaan_store.websearch.models import WebSearch
from milaan_store.websearch.record import Fetched, WebRecord
from milaan_store.websearch.settings import identifying_headers, require_web
from milaan_worker.attempt import Attempt
from milaan_worker.websearch.finding import PageReader, find_sources
from milaan_worker.websearch.privacy import private_words
from milaan_worker.websearch.providers import providers_of

# The search ends the wait; the time is for one that fails.
WAIT_SECONDS = 10


def has_pages(attempt: Attempt[Check], content: CheckContent) -> bool:
    """If not, the check has been deferred until it has."""
    check = attempt.job
    with attempt.aside() as session:
        search = session.scalar(select(WebSearch).filter_by(check_id=check.id))
        stored = session.get_one(CheckContent, check.id)
        if search and search.error_code == "cancelled":
            retry(session, search)
            is_ready = False
        elif search and search.is_finished:
            if search.status == Status.FAILED:
                stored.web = WebRecord(error=search.error).to_json()
            session.delete(search)
            is_ready = True
        else:
            is_ready = not search and _still_holds(session, stored)
            if not search and not is_ready:
                enqueue(session, WebSearch(check_id=check.id, priority=check.priority))
        content.web = stored.web
    if not is_ready:
        attempt.defer(WAIT_SECONDS, stage="web")
    return is_ready


def _still_holds(session: Session, content: CheckContent) -> bool:
    """A class is checked again for every late file, and must not send its texts out each time."""
    if content.web is None:
        return False
    record = WebRecord.from_json(content.web)
    kept = select(func.count()).where(Document.id.in_(record.document_ids))
    has_all = session.scalar(kept) == len(set(record.document_ids))
    return record.is_answered and has_all and bool(record.document_ids or not record.pages)


def search_web(attempt: Attempt[WebSearch]) -> None:
    try:
        record = _search(attempt)
    except MilaanError as error:
        if error.code == "cancelled":
            raise
        record = WebRecord(error=error.message)
    with attempt.finish() as (session, search):
        session.get_one(CheckContent, search.check_id).web = record.to_json()
        waiting = update(Check).filter_by(id=search.check_id, status=Status.QUEUED)
        session.execute(waiting.values(due_at=None))
        send_after_commit(session, Check, [search.check_id])


def _search(attempt: Attempt[WebSearch]) -> WebRecord:
    with transaction() as session:
        providers, headers = providers_of(require_web(session)), identifying_headers(session)
        check = session.get_one(Check, attempt.job.check_id)
        content, owner = session.get_one(CheckContent, check.id), check.owner
        names = _names_of_writer(session, content)
    sentences = read_prose(content.text, private_words(content.text, names))
    if not sentences:
        raise MilaanError("The text has no whole sentence to search for.", "empty")

    def go_on() -> None:
        """Nothing more is sent once the check is stopped, or the search is turned off."""
        attempt.report("searching")
        with transaction() as session:
            require_web(session)
            if session.scalar(select(Check.status).filter_by(id=check.id)) == Status.FAILED:
                raise MilaanError("Cancelled.", "cancelled")

    reader, pages = PageReader(headers), []

    def fetch(url: str) -> str:
        with transaction() as session:
            if page := cache.fresh_page(session, owner.id, url):
                pages.append(_entry(page))
                return session.scalars(select(Content.text).filter_by(document_id=page.id)).one()
        try:
            reading = reader.read(url)
            with attempt.step() as (session, _):
                pages.append(_entry(cache.keep_page(session, owner, url, reading)))
        except MilaanError as error:
            pages.append(Fetched(url, error=error.message, error_code=error.code))
            return ""
        return reading.text

    words = count_words(content.text)
    asked = find_sources(Hunt(sentences), providers, Budget.of(words), headers, fetch, go_on)
    return WebRecord(asked, pages, words > FULLY_SEARCHED_WORDS)


def _entry(page: Document) -> Fetched:
    details = page.details
    return Fetched(details["url"], details.get("title"), page.id, details["fetched"])


def _names_of_writer(session: Session, content: CheckContent) -> list[str]:
    signed = select(Submission.student, Submission.signed_as, Submission.number).filter_by(
        check_id=content.check_id
    )
    names = [content.details.get("author"), *(session.execute(signed).first() or ())]
    return [str(name) for name in names if name]
