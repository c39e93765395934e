"""Messages only wake workers; the database says what to do. So one may be lost or repeated."""

import logging
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from milaan_store import settings

if TYPE_CHECKING:
    from celery import Celery

log = logging.getLogger(__name__)

WORK = "milaan.work"
PAUSE_AFTER_FAILURE = 5.0

_failed_at: dict["Celery", float] = {}


def celery_app() -> "Celery":
    return _celery_app(settings.broker_url(), settings.home() / "broker")


@cache
def _celery_app(url: str | None, folder: Path) -> "Celery":
    from celery import Celery

    app = Celery("milaan", set_as_current=False)
    app.conf.update(
        broker_connection_max_retries=None,
        task_default_queue="milaan",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
    )
    if url:
        from milaan_store.jobs.redis_address import celery_settings

        app.conf.update(celery_settings(url))
    else:
        folder.mkdir(exist_ok=True)
        app.conf.broker_url = "filesystem://localhost"
        app.conf.broker_transport = "milaan_store.jobs.folder:Transport"
        app.conf.broker_transport_options = {
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "polling_interval": 0.05,
        }
    return app


def wake_worker() -> None:
    """Survives a broker that is down, and never waits long for it: the sweeper calls again."""
    app = celery_app()
    if app in _failed_at and time.monotonic() - _failed_at[app] < PAUSE_AFTER_FAILURE:
        return
    try:
        app.send_task(WORK)
    except Exception as error:
        _failed_at[app] = time.monotonic()
        log.warning("The broker took no message; the work waits in the database: %s", error)
