"""Threads beside the work: one renews its leases, and one ends work that nobody wants."""

import logging
import os
import signal
import threading
import time
from typing import Any

from milaan_store import settings
from milaan_store.db import transaction
from milaan_store.jobs import leases
from milaan_worker import runner
from milaan_worker.attempt import Attempt

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.25
# Work that ends by itself within this time keeps its process, and so its loaded model.
GRACE_SECONDS = 1


def keep_leases(stop: threading.Event) -> None:
    while not stop.wait(settings.lease_seconds() / 5):
        runner.renew_leases()


def watch_over_process() -> None:
    """For a process of Celery's pool, which is replaced when it ends."""
    runner.renew_leases()
    threading.Thread(target=keep_leases, args=[threading.Event()], daemon=True).start()
    threading.Thread(target=_end_when_unwanted, args=[os.getppid()], daemon=True).start()


def _end_when_unwanted(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(LOOK_SECONDS)
        if stopped := _stopped():
            time.sleep(GRACE_SECONDS)
            if stopped in runner.IN_HAND and not stopped.has_outcome:
                log.info("%s %d: stopped", stopped.job.__tablename__, stopped.job.id)
                break
    os.killpg(0, signal.SIGKILL)


def _stopped() -> Attempt[Any] | None:
    in_hand = {one.job: one for one in runner.IN_HAND.copy() if not one.has_outcome}
    if not in_hand:
        return None
    try:
        with transaction() as session:
            job = leases.first_stopped(session, list(in_hand))
    except Exception:
        # The renewal of leases reports a database that is down.
        return None
    return job and in_hand[job]
