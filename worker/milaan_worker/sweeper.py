"""Finds work that was dropped, and sends it again. Any number may run at once."""

import threading
import time

from milaan_store.db import empty_log, transaction
from milaan_store.jobs import lanes, leases
from milaan_store.jobs.broker import messages_in, send
from milaan_store.jobs.lanes import Head, Lane
from milaan_worker.corpus_index import corpus_index
from milaan_worker.logs import log_failure

TICK_SECONDS = 1
# Between two reminders of one job, whose message a busy or rate-limited worker may be holding.
REMINDER_SECONDS = 5
TIDY_SECONDS = 2


class Sweeper:
    def __init__(self, *, has_index: bool) -> None:
        self._has_index = has_index
        self._tidied_at = -float("inf")
        self._sent_at: dict[Head, float] = {}

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self.sweep()
            except Exception as error:
                log_failure("sweeper", error)
                stop.wait(2)
            stop.wait(TICK_SECONDS)

    def sweep(self) -> None:
        with transaction() as session:
            leases.take_back_expired(session)
        if time.monotonic() - self._tidied_at > TIDY_SECONDS:
            self._tidied_at = time.monotonic()
            self._erase_leftovers()
        self._send_again()

    def _send_again(self) -> None:
        """Each line has a message, so a lane with fewer messages than lines has lost one."""
        with transaction() as session:
            heads = lanes.heads(session)
        recently = time.monotonic() - REMINDER_SECONDS
        self._sent_at = {head: at for head, at in self._sent_at.items() if at > recently}
        for lane in Lane:
            lines = [head for head in heads if head.lane == lane]
            due = [head for head in lines if head not in self._sent_at]
            if due and _is_short(lane, len(lines)):
                self._sent_at |= dict.fromkeys(due, time.monotonic())
                send(due)

    def _erase_leftovers(self) -> None:
        """Deleted text leaves this machine even if no check ever runs on it again."""
        empty_log(wait_milliseconds=0)
        if self._has_index:
            corpus_index().drop_removed()


def _is_short(lane: Lane, lines: int) -> bool:
    try:
        return messages_in(lane) < lines
    except Exception:
        # Sending then reports a broker that is down.
        return True
