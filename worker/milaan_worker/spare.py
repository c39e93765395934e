"""One more process for a lane, while long jobs hold all its own and another member waits."""

import time
from typing import Any

from celery.worker import state

from milaan_store import db
from milaan_store.jobs import lanes, leases
from milaan_store.jobs.lanes import Lane
from milaan_worker.logs import log_failure
from milaan_worker.runner import worker_name
from milaan_worker.turns import LONG_SECONDS


class Spare:
    def __init__(self, worker: Any, lane: Lane) -> None:
        self._worker, self._lane = worker, lane
        self._is_there = False

    def adjust(self) -> None:
        pool, active = self._worker.pool, list(state.active_requests)
        long = sum(time.time() - request.time_start > LONG_SECONDS for request in active)
        if long < self._worker.concurrency:
            # A task that is on its way to a process would be lost with it.
            if self._is_there and len(state.reserved_requests) == len(active) < pool.num_processes:
                pool.shrink(1)
                self._note(-1)
        elif not self._is_there and self._another_waits():
            pool.grow(1)
            self._note(1)

    def _note(self, change: int) -> None:
        self._is_there = change > 0
        # As Celery's own commands pool_grow and pool_shrink do.
        self._worker.consumer._update_prefetch_count(change)

    def _another_waits(self) -> bool:
        try:
            with db.transaction() as session:
                served = leases.holders(session, worker_name()).values()
                heads = lanes.heads(session)
        except Exception as error:
            log_failure("looking for others' jobs", error)
            return False
        finally:
            # This process forks, and a connection must not cross a fork.
            db.engine().dispose()
        return any(head.lane == self._lane and head.member not in served for head in heads)
