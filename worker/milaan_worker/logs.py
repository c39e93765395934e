"""Logs go to standard error. They name jobs by their ids and never quote a document."""

import logging
import traceback
from typing import Any

from celery import signals

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_store.errors import outage

log = logging.getLogger(__name__)


class _WithoutMessages(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Leaves out the error's own message, which may quote a document."""
        return "".join(traceback.format_tb(ei[2])) + getattr(ei[0], "__name__", "")


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutMessages("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
    # Libraries stay at WARNING: below that they quote what they handle.
    for package in ("milaan_cli", "milaan_web", "milaan_worker", "milaan_store"):
        logging.getLogger(package).setLevel(settings.current().log_level)
    # Celery leaves logging alone once anything listens for this.
    signals.setup_logging.connect(lambda **_: None, weak=False)


def log_failure(label: str, error: Exception) -> None:
    """Leaves out the error's own message, which may quote a document."""
    if cause := outage(error):
        log.warning("%s: %s", label, cause)
    elif isinstance(error, MilaanError):
        log.info("%s: %s", label, error.code)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s: %s\n%s", label, type(error).__name__, frames)
