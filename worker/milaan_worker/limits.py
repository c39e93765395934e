"""What a Celery worker's main process does when a task passes a limit, or its process dies."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from billiard.exceptions import WorkerLostError
from celery.worker import state
from celery.worker.request import Request
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.settings import current
from milaan_store import db
from milaan_store.jobs import leases
from milaan_worker.logs import log_failure
from milaan_worker.runner import process_name


class JobRequest(Request):
    def on_timeout(self, soft: bool, timeout: float) -> None:
        if not soft:
            self.end(
                MilaanError(
                    Worded(
                        "It took over the limit of {seconds:,.0f} seconds, and was stopped.",
                        seconds=timeout,
                    ),
                    "time-limit",
                )
            )
        super().on_timeout(soft, timeout)

    def on_failure(
        self, exc_info: Any, send_failed_event: bool = True, return_ok: bool = False
    ) -> None:
        if self.worker_pid and issubclass(exc_info.type, WorkerLostError):
            # The pool has logged how it ended, and a traceback would tell no more.
            return_ok = True
            self._settle(lambda session, name: leases.take_back_from(session, name, died=True))
        super().on_failure(exc_info, send_failed_event, return_ok)

    def end(self, cause: MilaanError) -> None:
        """Killed first: the process may hold the lock that its failure must be written under."""
        with suppress(ProcessLookupError):
            os.killpg(self.worker_pid, signal.SIGKILL)
        self._settle(lambda session, name: leases.give_up(session, name, cause))

    def _settle(self, write: Callable[[Session, str], None]) -> None:
        try:
            with db.transaction() as session:
                write(session, process_name(self.worker_pid))
        except Exception as error:
            log_failure("taking jobs back", error)
        finally:
            # This process forks, and a connection must not cross a fork.
            db.engine().dispose()


def enforce_memory_limit() -> None:
    """Celery's own limit only acts between tasks, and counts the mapped index."""
    limit = current().task_memory_mb
    for request in list(state.active_requests):
        if isinstance(request, JobRequest) and _megabytes(request.worker_pid) > limit:
            message = Worded("It needed over {most:,} MB of memory, and was stopped.", most=limit)
            request.end(MilaanError(message, "memory-limit"))


def _megabytes(process_id: int) -> float:
    """Without mapped files. Only Linux tells."""
    try:
        _, resident, mapped, *_ = map(int, Path(f"/proc/{process_id}/statm").read_text().split())
    except OSError:
        return 0
    return (resident - mapped) * os.sysconf("SC_PAGE_SIZE") / 2**20
