"""Finds work that was dropped, and wakes a worker for it. Any number may run at once."""

import threading
import time

from milaan_store.db import empty_log, transaction
from milaan_store.jobs import leases, schedules
from milaan_store.jobs.broker import wake_worker
from milaan_worker import runner
from milaan_worker.corpus_index import corpus_index
from milaan_worker.registry import PERIODS

TICK_SECONDS = 1
# While work waits and nothing new arrives, so that messages do not pile up behind a long job.
REMINDER_SECONDS = 5
TIDY_SECONDS = 2


class Sweeper:
    def __init__(self, *, has_index: bool) -> None:
        self._has_index = has_index
        self._woke_at = self._tidied_at = -float("inf")

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self.sweep()
            except Exception as error:
                runner.log_failure("sweeper", error)
                stop.wait(2)
            stop.wait(TICK_SECONDS)

    def sweep(self) -> None:
        with transaction() as session:
            leases.take_back_expired(session)
            periodic = schedules.due(session, PERIODS)
        if not periodic and not runner.has_waiting_jobs():
            self._woke_at = -float("inf")
        elif time.monotonic() - self._woke_at > REMINDER_SECONDS:
            self._woke_at = time.monotonic()
            wake_worker()
        if time.monotonic() - self._tidied_at > TIDY_SECONDS:
            self._tidied_at = time.monotonic()
            self._erase_leftovers()

    def _erase_leftovers(self) -> None:
        """Deleted text leaves this machine even if no check ever runs on it again."""
        empty_log(wait_milliseconds=0)
        if self._has_index:
            corpus_index().drop_removed()
