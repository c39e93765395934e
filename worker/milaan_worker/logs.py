"""Logs go to standard error. They name jobs by their ids and never quote a document."""

import logging
import os
import traceback
from typing import Any

from celery import signals

from milaan_engine.errors import MilaanError

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")


class _WithoutMessages(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Leaves out the error's own message, which may quote a document."""
        return "".join(traceback.format_tb(ei[2])) + getattr(ei[0], "__name__", "")


def log_level() -> str:
    level = (os.environ.get("MILAAN_LOG_LEVEL") or "INFO").upper()
    if level not in LEVELS:
        raise MilaanError(f"MILAAN_LOG_LEVEL must be one of {', '.join(LEVELS)}", "setting")
    return level


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutMessages("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
    # Libraries stay at WARNING: below that they quote what they handle.
    for package in ("milaan_cli", "milaan_web", "milaan_worker", "milaan_store"):
        logging.getLogger(package).setLevel(log_level())
    # Celery leaves logging alone once anything listens for this.
    signals.setup_logging.connect(lambda **_: None, weak=False)
