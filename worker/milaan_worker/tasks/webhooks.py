"""Sends announcements. Any answer but a 2xx is tried again, with a growing pause."""

import json
import time
from datetime import timedelta

from sqlalchemy import update

from milaan_engine.errors import MilaanError, Worded
from milaan_store.base import now
from milaan_store.db import transaction
from milaan_store.fetching import Refusal, fetch
from milaan_store.webhooks.models import Announcement, Webhook
from milaan_store.webhooks.operations import erase_old_announcements, signed_headers
from milaan_worker.attempt import Attempt, TryLater

SECONDS = 10
SLOW_SECONDS = 3
SLOW_REST = timedelta(minutes=2)


def deliver(attempt: Attempt[Announcement]) -> None:
    announcement = attempt.job
    with transaction() as session:
        webhook = session.get_one(Webhook, announcement.webhook_id)
    cause = MilaanError(webhook.error, str(webhook.error_code)) if webhook.error else None
    if webhook.is_gone and cause:
        raise cause
    if webhook.resting_until and webhook.resting_until > now():
        attempt.defer((webhook.resting_until - now()).total_seconds(), cause)
        return
    timestamp = announcement.created_at.isoformat()
    message = {"type": announcement.event, "timestamp": timestamp, "data": announcement.data}
    body = json.dumps(message, ensure_ascii=False).encode()
    headers = signed_headers(webhook.secret, announcement.message_id, body)
    started = time.monotonic()
    try:
        answer, _ = fetch(webhook.url, body=body, headers=headers, seconds=SECONDS)
        if answer.status >= 300:
            raise MilaanError(
                Worded("The address answered {status}.", status=answer.status), "http-status"
            )
    except MilaanError as error:
        rest = SLOW_REST if time.monotonic() - started > SLOW_SECONDS else None
        is_gone = isinstance(error, Refusal) and error.is_gone
        rest = (isinstance(error, Refusal) and error.retry_after) or rest
        failure = {"error": error.message, "error_code": error.code, "is_gone": is_gone}
        _note(webhook, resting_until=now() + rest if rest else None, **failure)
        if is_gone:
            raise
        raise TryLater(error.message, error.code) from error
    if webhook.error:
        _note(webhook, error=None, error_code=None)


def _note(webhook: Webhook, **values: object) -> None:
    with transaction() as session:
        session.execute(update(Webhook).filter_by(id=webhook.id).values(values))


def erase_what_is_old() -> None:
    with transaction() as session:
        erase_old_announcements(session)
