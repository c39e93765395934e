"""What the long-running commands share."""

import signal
import time

from milaan_store.jobs.broker import celery_app
from milaan_store.schema import migrate
from milaan_worker.logs import set_up_logging


def start_up() -> None:
    """Fails here, in one line, on a wrong setting or a newer database."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    set_up_logging()
    celery_app()
    migrate()


def wait_for_interrupt() -> None:
    try:
        while True:
            time.sleep(3600)
    except KeyboardInterrupt:
        return
