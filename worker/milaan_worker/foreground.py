"""A command that queues jobs and waits for them works on them itself, with or without a server."""

import threading
import time
from collections.abc import Callable

from sqlalchemy.orm import Session

from milaan_store.db import transaction
from milaan_store.jobs import leases
from milaan_store.jobs.models import Job
from milaan_worker import runner
from milaan_worker.keeper import keep_leases


def work_until(is_done: Callable[[], bool]) -> None:
    """`is_done` is asked between jobs. An interruption puts the job in hand back in the queue."""
    stop = threading.Event()
    keeper = threading.Thread(target=keep_leases, args=[stop], daemon=True)
    keeper.start()
    try:
        while not is_done():
            if not runner.run_next():
                with transaction() as session:
                    leases.take_back_expired(session)
                time.sleep(0.05)
    finally:
        stop.set()
        keeper.join()
        with transaction() as session:
            leases.take_back_from(session, runner.worker_name(), died=False)


def work_on(session: Session, job: Job) -> None:
    """Commits, and returns with the job finished and loaded afresh."""

    def is_done() -> bool:
        session.refresh(job)
        session.commit()
        return job.is_finished

    session.commit()
    work_until(is_done)
    session.expire(job)
