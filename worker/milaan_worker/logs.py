import logging
import os

from celery import signals


def set_up_logging() -> None:
    """To standard error. Lines name jobs by their ids and never quote a document."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("milaan_cli", "milaan_web", "milaan_worker", "milaan_store"):
        logging.getLogger(package).setLevel(os.environ.get("MILAAN_LOG_LEVEL", "INFO").upper())
    # Celery leaves logging alone once anything listens for this.
    signals.setup_logging.connect(lambda **_: None, weak=False)
