"""Celery's messages. Each names a job, whose row is the truth: so one may be lost or repeated."""

import logging
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from milaan_store import settings
from milaan_store.jobs.lanes import Head, Lane
from milaan_store.jobs.models import Priority

if TYPE_CHECKING:
    from celery import Celery

log = logging.getLogger(__name__)

PAUSE_AFTER_FAILURE = 5.0
# Redis has the priorities 0, 3, 6 and 9, and 0 goes first.
_FIRST, _SECOND = 0, 3

_failed_at: dict["Celery", float] = {}


def celery_app() -> "Celery":
    return _celery_app(settings.broker_url(), settings.home() / "broker")


@cache
def _celery_app(url: str | None, folder: Path) -> "Celery":
    from celery import Celery
    from kombu import Exchange, Queue

    app = Celery("milaan", set_as_current=False)
    app.conf.update(
        broker_connection_max_retries=None,
        task_queues=[Queue(lane.value, Exchange(lane.value), lane.value) for lane in Lane],
        task_default_queue=Lane.NETWORK.value,
        task_ignore_result=True,
        task_publish_retry=False,
        # Together these leave a message with the broker until a process is free for it.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        # For Flower and `celery inspect`. The folder cannot broadcast.
        worker_enable_remote_control=bool(url),
        worker_send_task_events=bool(url),
    )
    if url:
        from milaan_store.jobs.redis_address import celery_settings

        app.conf.update(celery_settings(url))
    else:
        folder.mkdir(exist_ok=True)
        app.conf.broker_url = "filesystem://localhost"
        app.conf.broker_transport = "milaan_store.jobs.folder:Transport"
        app.conf.broker_transport_options = {"data_folder_in": str(folder)}
    return app


def task_name(kind: str) -> str:
    return f"milaan.{kind}"


def send(heads: Iterable[Head]) -> None:
    """Survives a broker that is down, and never waits long for it: the sweeper sends again."""
    for head in heads:
        app = celery_app()
        if app in _failed_at and time.monotonic() - _failed_at[app] < PAUSE_AFTER_FAILURE:
            return
        # A chat goes ahead of the API. In another lane a priority would undo the turns.
        is_second = head.lane == Lane.INTERACTIVE and head.priority > Priority.INTERACTIVE
        try:
            app.send_task(
                task_name(head.kind),
                [head.id],
                queue=head.lane,
                priority=_SECOND if is_second else _FIRST,
            )
        except Exception as error:
            _failed_at[app] = time.monotonic()
            log.warning("The broker took no message; the work waits in the database: %s", error)


def messages_in(lane: str) -> int:
    with celery_app().connection_for_read() as connection:
        return connection.default_channel.queue_declare(lane).message_count
