"""Issuing, finding and withdrawing certificates."""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading import isolation
from milaan_engine.reading.image import thumbnail
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now, storable
from milaan_store.certificates.models import Certificate
from milaan_store.db import scrub_after_commit
from milaan_store.errors import not_found
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import cancel, enqueue
from milaan_store.lookup import by_id
from milaan_store.originals.operations import stored_originals
from milaan_store.reports.building import Report
from milaan_store.reports.exclusions import exclusions_of, similarity_before
from milaan_store.users.models import User

# With the most characters of each.
FIELDS = {"institution": 150, "department": 120, "scholar": 100, "title": 300, "supervisor": 100}
MAX_LOGO_BYTES = 2 * 2**20
_LOGO_PIXELS = 500
# Crockford's: no letter is taken for a digit. Twelve of them are 60 bits.
_LETTERS, _LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12
_AS_TYPED = str.maketrans("OIL", "011", " -")


def written(code: str) -> str:
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))


def issue(
    session: Session,
    report: Report,
    typed: Mapping[str, str],
    logo: bytes | None,
    word: Callable[[Certificate], dict[str, Any]],
) -> Certificate:
    """For the report's owner. `word` gives the printout, in her chosen language.

    A logo of None is that of her last certificate for this institution; an empty one is none.
    """
    owner = report.check.owner
    fields = {name: " ".join(storable(typed.get(name, "")).split()) for name in FIELDS}
    _refuse_if_unfit(report, fields)
    if logo is None:
        earlier = last_issued(session, owner)
        is_same = (
            earlier and earlier.facts and earlier.facts["institution"] == fields["institution"]
        )
        logo = earlier.logo if earlier and is_same else None
    elif logo:
        logo = _as_logo(logo)
    certificate = Certificate(
        owner_id=owner.id,
        check_id=report.check.id,
        code="".join(secrets.choice(_LETTERS) for _ in range(_LENGTH)),
        created_at=now(),
        facts=fields | _figures(session, report),
        logo=logo or None,
        priority=Priority.INTERACTIVE,
    )
    certificate.printout = word(certificate)
    enqueue(session, certificate)
    record(session, Action.CREATE, "certificate", [certificate.id], f"of check {report.check.id}")
    return certificate


def _refuse_if_unfit(report: Report, fields: dict[str, str]) -> None:
    if not all(0 < len(fields[name]) <= most for name, most in FIELDS.items()):
        raise MilaanError("Fill in every field of the certificate, within its length.", "invalid")
    if not report.is_academic:
        raise MilaanError("A news story gets no certificate.", "conflict")
    if not report.documents_searched:
        raise MilaanError("Nothing was searched, so there is nothing to certify.", "conflict")
    if any(one.lacks_reason for one in exclusions_of(report)):
        raise MilaanError("Give a reason for every excluded source and passage first.", "conflict")


def _as_logo(data: bytes) -> bytes:
    unfit = MilaanError("The logo must be a picture of at most 2 MB, such as a PNG.", "invalid")
    if len(data) > MAX_LOGO_BYTES:
        raise unfit
    try:
        return isolation.call(thumbnail, data, _LOGO_PIXELS)
    except MilaanError:
        raise unfit from None


def _figures(session: Session, report: Report) -> dict[str, Any]:
    check, files = report.check, stored_originals(session, report.check.id)
    of_text = hashlib.sha256(report.content.full_text.encode()).hexdigest()
    return {
        "issued_by": check.owner.name,
        "checked_at": (check.finished_at or now()).isoformat(timespec="seconds"),
        "digests": [file.digest for file in files] or [of_text],
        "is_digest_of_text": not files,
        "words": report.result.words,
        "documents_searched": report.documents_searched,
        "similarity": report.result.similarity,
        "similarity_before_exclusions": similarity_before(report),
        "ugc": {"similarity": report.ugc.similarity, "level": report.ugc_level},
        "exclusions": sum(one.source is not None for one in exclusions_of(report)),
    }


def issued_by(user: User) -> Select[Certificate]:
    return select(Certificate).filter_by(owner_id=user.id).order_by(Certificate.id.desc())


def last_issued(session: Session, user: User) -> Certificate | None:
    return session.scalar(issued_by(user).where(Certificate.withdrawn_at.is_(None)).limit(1))


def get_certificate(session: Session, user: User, certificate_id: int) -> Certificate:
    return by_id(session, issued_by(user), certificate_id, "such certificate")


def with_code(session: Session, code: str) -> Certificate:
    plain = storable(code[:100]).upper().translate(_AS_TYPED)
    if found := session.scalar(select(Certificate).filter_by(code=plain)):
        return found
    raise not_found("such certificate")


def withdraw(session: Session, certificate: Certificate) -> None:
    """Its code then says so, and nothing else."""
    if certificate.withdrawn_at is None:
        cancel(session, certificate)
        certificate.withdrawn_at = now()
        certificate.facts = certificate.logo = certificate.printout = certificate.pdf = None
        scrub_after_commit(session)
