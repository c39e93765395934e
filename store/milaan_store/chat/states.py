"""What the chat says about checks without opening their reports."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.jobs.models import Heartbeat, Status

# A worker that has only just been started has no heartbeat yet.
PATIENCE = timedelta(seconds=30)
# Faults of the document itself, which another attempt would meet again.
_LASTING = {
    "damaged", "empty", "encrypted", "foreign", "illegible", "legacy-font", "no-text-column",
    "garbled", "too-large", "unsupported",
}  # fmt: skip


def worth_retrying(check: Check) -> bool:
    is_there = check.upload_id is not None or check.content is not None
    return check.status == Status.FAILED and check.error_code not in _LASTING and is_there


def is_unattended(session: Session, check: Check) -> bool:
    """It has waited a while, and no worker has shown a sign of life."""
    since = now() - PATIENCE
    alive = select(Heartbeat.worker).where(Heartbeat.seen_at > since).limit(1)
    return check.created_at < since and session.scalar(alive) is None
