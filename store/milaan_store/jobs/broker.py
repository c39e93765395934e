"""Messages to the workers. One may be lost or repeated: the database says what is to be done."""

import logging
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from milaan_store import settings

if TYPE_CHECKING:
    from celery import Celery

log = logging.getLogger(__name__)

RUN_JOB = "milaan.run_job"
RUN_PERIODIC = "milaan.run_periodic"
QUEUE = "milaan"
PAUSE_AFTER_FAILURE = 5.0

_failed_at: dict["Celery", float] = {}


def celery_app() -> "Celery":
    return _celery_app(settings.broker_url(), settings.home() / "broker")


@cache
def _celery_app(url: str | None, folder: Path) -> "Celery":
    from celery import Celery

    options: dict[str, Any]
    if url:
        options = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
    else:
        folder.mkdir(exist_ok=True)
        options = {
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "control_folder": str(folder / "control"),
            "polling_interval": 0.05,
        }
    app = Celery("milaan", broker=url or "filesystem://", set_as_current=False)
    app.conf.update(
        broker_transport_options=options,
        broker_connection_max_retries=None,
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


def send(task: str, *arguments: object) -> None:
    """Never fails and never waits long: the sweeper sends again for whatever still waits."""
    app = celery_app()
    if app in _failed_at and time.monotonic() - _failed_at[app] < PAUSE_AFTER_FAILURE:
        return
    try:
        app.send_task(task, arguments)
    except Exception as error:
        _failed_at[app] = time.monotonic()
        log.warning("The broker took no message; the work waits in the database: %s", error)
