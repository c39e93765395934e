"""Sends announcements. Any answer but a 2xx is tried again, with a growing pause."""

import json
import time
from datetime import timedelta

from sqlalchemy import update

from milaan_engine.errors import MilaanError, Worded
from milaan_store.base import now
from milaan_store.db import transaction
from milaan_store.fetching import fetch
from milaan_store.webhooks.models import Announcement, Webhook
from milaan_store.webhooks.operations import erase_old_announcements, signed_headers
from milaan_worker.attempt import Attempt, TryLater

SECONDS = 10
SLOW_SECONDS = 3
REST = timedelta(minutes=2)


def deliver(attempt: Attempt[Announcement]) -> None:
    announcement = attempt.job
    with transaction() as session:
        webhook = session.get_one(Webhook, announcement.webhook_id)
    if webhook.resting_until and webhook.resting_until > now():
        attempt.defer((webhook.resting_until - now()).total_seconds())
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
        if time.monotonic() - started > SLOW_SECONDS:
            with transaction() as session:
                resting = update(Webhook).values(resting_until=now() + REST)
                session.execute(resting.filter_by(id=webhook.id))
        raise TryLater(error.message, error.code) from error


def erase_what_is_old() -> None:
    with transaction() as session:
        erase_old_announcements(session)
