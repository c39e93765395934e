"""Setting webhooks, and signing what is sent to them as Standard Webhooks describes."""

import hmac
import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.accounts.members import require_administrator
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now
from milaan_store.fetching import parse_address
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED, enqueue, retry_all
from milaan_store.lookup import by_id
from milaan_store.users.models import User
from milaan_store.webhooks.models import Announcement, Webhook

CHECK_FINISHED = "check.finished"
CHECK_FAILED = "check.failed"
STORY_DUPLICATE = "story.duplicate"
STORY_LIFTED = "story.lifted"
EVENTS = (CHECK_FINISHED, CHECK_FAILED, STORY_DUPLICATE, STORY_LIFTED)
KEPT = timedelta(days=7)
_SECRET_PREFIX = "whsec_"


def webhooks_of(user: User) -> Select[Webhook]:
    require_administrator(user)
    return select(Webhook).filter_by(owner_id=user.id).order_by(Webhook.id)


def get_webhook(session: Session, user: User, webhook_id: int) -> Webhook:
    return by_id(session, webhooks_of(user), webhook_id, "such webhook")


def add_webhook(session: Session, user: User, url: str, events: Iterable[str] = EVENTS) -> Webhook:
    require_administrator(user)
    parse_address(url.strip())
    chosen = sorted(set(events))
    if not chosen or not set(chosen) <= set(EVENTS):
        raise MilaanError(
            Worded("A webhook hears of one or more of: {choices}.", choices=", ".join(EVENTS)),
            "invalid",
        )
    secret = _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
    webhook = Webhook(owner_id=user.id, url=url.strip(), secret=secret, events=chosen)
    session.add(webhook)
    session.flush()
    record(session, Action.CREATE, "webhook", [webhook.id])
    return webhook


def remove_webhook(session: Session, webhook: Webhook) -> None:
    session.execute(delete(Webhook).filter_by(id=webhook.id))


def ping(session: Session, webhook: Webhook) -> Announcement:
    webhook.resting_until, webhook.is_gone = None, False
    return enqueue(session, Announcement(webhook_id=webhook.id, event="ping", data={}))


def announcements_of(webhook: Webhook) -> Select[Announcement]:
    return select(Announcement).filter_by(webhook_id=webhook.id).order_by(Announcement.id.desc())


def count_failed(session: Session, webhook: Webhook) -> int:
    failed = select(func.count()).where(Announcement.status == Status.FAILED)
    return session.scalar(failed.where(Announcement.webhook_id == webhook.id)) or 0


def resend_failed(session: Session, webhook: Webhook) -> None:
    webhook.resting_until, webhook.is_gone = None, False
    failed = (Announcement.webhook_id == webhook.id) & (Announcement.status == Status.FAILED)
    retry_all(session, Announcement, failed)


def erase_old_announcements(session: Session) -> None:
    finished = delete(Announcement).where(Announcement.status.not_in(UNFINISHED))
    session.execute(finished.where(Announcement.finished_at < now() - KEPT))


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(now().timestamp()))
    key = b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
