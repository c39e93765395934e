"""A report's web search, in words."""

from datetime import datetime
from urllib.parse import unquote

from milaan_store.websearch.record import Asked, Fetched, WebRecord
from milaan_web.errors.explaining import explain
from milaan_web.translations import gettext


def summary(record: WebRecord) -> str:
    return gettext(
        "queries: %(queries)s, pages read: %(pages)s",
        queries=len(record.queries),
        pages=len(record.document_ids),
    )


def outcome_of_query(asked: Asked) -> str:
    found = gettext("results: %(n)s", n=asked.hits)
    return f"{asked.provider} · {explain(asked.error_code, asked.error) if asked.error else found}"


def name_of_page(page: Fetched) -> str:
    return page.title or unquote(page.url)[:200]


def outcome_of_page(page: Fetched) -> str:
    if page.error or not page.fetched_at:
        return explain(page.error_code, page.error or "")
    at = f"{datetime.fromisoformat(page.fetched_at):%Y-%m-%d %H:%M} UTC"
    return gettext("fetched %(at)s", at=at)


def all_lines(record: WebRecord | None) -> list[str]:
    if record is None:
        return []
    return [
        *(f"{asked.query} · {outcome_of_query(asked)}" for asked in record.queries),
        *(f"{unquote(page.url)[:200]} · {outcome_of_page(page)}" for page in record.pages),
    ]
