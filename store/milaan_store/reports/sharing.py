"""Links that show one report to someone without an account."""

import secrets
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import note_read, record
from milaan_store.base import LARGEST_ID, now
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.checks.reports import Source, visible_sources
from milaan_store.corpus.documents import text_digest
from milaan_store.corpus.models import WEB, Collection
from milaan_store.corpus.pool import pooled_sources
from milaan_store.errors import not_found
from milaan_store.reports.building import Report, build_report, is_academic
from milaan_store.reports.choices import Choices
from milaan_store.reports.models import ShareLink
from milaan_store.users.operations import digest_of

DEFAULT_DAYS = 7
MAX_DAYS = 365


def create_link(
    session: Session, report: Report, days: int, secret: str | None = None
) -> tuple[ShareLink, str]:
    """For the report as its owner sees it. The secret is not stored and cannot be shown again."""
    if not 0 < days <= MAX_DAYS:
        raise MilaanError(Worded("A link lasts 1 to {most} days.", most=MAX_DAYS), "invalid")
    secret = secret or secrets.token_urlsafe(32)
    link = ShareLink(
        check_id=report.check.id,
        digest=digest_of(secret),
        expires_at=now() + timedelta(days=days),
        snapshot=snapshot_of(session, report),
    )
    session.add(link)
    session.flush()
    record(session, Action.SHARE, "check", [link.check_id], f"link {link.id}, for {days} days")
    return link, secret


def snapshot_of(session: Session, report: Report) -> dict[str, Any]:
    columns = StoredMatch.__table__.columns.keys()
    return {
        "matches": [{name: getattr(m, name) for name in columns} for m in report.matches],
        "choices": asdict(report.choices),
        "text": text_digest(report.content.full_text),
        "sources": list(report.sources),
        "published": list(_published(session, report.sources)),
        "documents_searched": report.documents_searched,
    }


def live_links(check: Check) -> Select[ShareLink]:
    live = select(ShareLink).where(ShareLink.check_id == check.id, ShareLink.expires_at > now())
    return live.order_by(ShareLink.id)


def revoke_link(session: Session, check: Check, link_id: int) -> None:
    chosen = delete(ShareLink).filter_by(check_id=check.id, id=link_id).returning(ShareLink.id)
    if not 0 < link_id <= LARGEST_ID or session.scalar(chosen) is None:
        raise not_found("such link")
    record(session, Action.UNSHARE, "check", [check.id], f"link {link_id}")


def erase_expired_links(session: Session) -> None:
    session.execute(delete(ShareLink).where(ShareLink.expires_at <= now()))


def shared_report(session: Session, secret: str) -> Report:
    """Without the verdict and the note, which may speak of other people."""
    link = session.scalar(
        select(ShareLink).where(ShareLink.digest == digest_of(secret), ShareLink.expires_at > now())
    )
    if link is None or not link.check.owner.is_active:
        raise _gone()
    note_read(session, "check", link.check_id, f"link {link.id}")
    return report_from(session, link.check, link.snapshot)


def _gone() -> MilaanError:
    return MilaanError("This link has expired or was revoked.", "not-found")


def report_from(session: Session, check: Check, snapshot: dict[str, Any]) -> Report:
    """As it was at the snapshot, for someone who may not see other students' work."""
    content = check.content
    if content is None or text_digest(content.full_text) != snapshot["text"]:
        raise _gone()
    sources = visible_sources(session, check.owner, snapshot["sources"])
    published = _published(session, sources).intersection(snapshot["published"])
    return Report(
        check=check,
        content=content,
        matches=[StoredMatch(**match) for match in snapshot["matches"]],
        choices=Choices(**snapshot["choices"]),
        sources=sources,
        pooled=pooled_sources(session, {m["source"] for m in snapshot["matches"]} - sources.keys()),
        documents_searched=snapshot["documents_searched"],
        searched=[],
        is_shared=True,
        is_academic=is_academic(session, check),
        withheld=frozenset(sources.keys() - published),
    )


def report_for_outsider(session: Session, check: Check) -> Report:
    """As a link that was made just now would show it."""
    report = build_report(session, check.owner, check)
    withheld = frozenset(report.sources.keys() - _published(session, report.sources))
    return replace(report, searched=[], review=None, is_shared=True, withheld=withheld)


def _published(session: Session, sources: dict[int, Source]) -> set[int]:
    """Any other source may be a student's."""
    plain = set(session.scalars(select(Collection.id).where(Collection.kind.in_(("corpus", WEB)))))
    return {
        key
        for key, source in sources.items()
        if source.collection_id in plain and web_address(source) and not source.author
    }


def web_address(source: Source) -> str | None:
    """Never a `javascript:` address, which a record's metadata could hold."""
    url = source.details.get("url")
    return url if isinstance(url, str) and url.startswith(("http://", "https://")) else None
