"""Keeps a Celery worker running for each lane, with the sweeper and the schedule beside them."""

import logging
import os
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from tempfile import TemporaryDirectory

from celery.beat import EmbeddedService, Scheduler

from milaan_store.db import transaction
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.leases import take_back_from
from milaan_worker.app import app
from milaan_worker.logs import log_failure
from milaan_worker.sweeper import Sweeper

log = logging.getLogger(__name__)

RESTART_SECONDS = 0.5
# They mostly wait, and are small.
NETWORK_PROCESSES = 4
# For the other lanes: where cores are short, a chat gets most of them.
NICENESS = 5


@contextmanager
def supervising(lanes: Iterable[Lane], processes: int = 1) -> Iterator[None]:
    """At the end of the block the workers stop, and their jobs go back to the queue."""
    sizes = {lane: processes * (NETWORK_PROCESSES if lane == Lane.NETWORK else 1) for lane in lanes}
    stop = threading.Event()
    sweeper = Sweeper(has_index=bool(sizes.keys() - {Lane.NETWORK}))
    threading.Thread(target=sweeper.run, args=(stop,), daemon=True).start()
    EmbeddedService(app, thread=True, scheduler_cls=Scheduler).start()
    # The workers are killed, and so cannot remove their own temporary files.
    with TemporaryDirectory(prefix="milaan-", ignore_cleanup_errors=True) as scratch:
        keep = partial(_keep_running, scratch=scratch, stop=stop)
        keepers = [threading.Thread(target=keep, args=one) for one in sizes.items()]
        for keeper in keepers:
            keeper.start()
        try:
            yield
        finally:
            stop.set()
            for keeper in keepers:
                keeper.join()


def _keep_running(lane: Lane, processes: int, scratch: str, stop: threading.Event) -> None:
    while not stop.is_set():
        name = f"{lane}-{secrets.token_hex(3)}@{socket.gethostname()}"
        # In a process group of its own, Ctrl-C does not reach it.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "milaan_worker.process", lane, str(processes)],
            stdin=subprocess.PIPE,
            env={**os.environ, "MILAAN_WORKER_NAME": name, "TMPDIR": scratch},
            process_group=0,
        ) as process:
            if lane != Lane.INTERACTIVE:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + NICENESS)
            log.info("Worker %s started as process %d", name, process.pid)
            while process.poll() is None and not stop.wait(0.1):
                pass
            status = process.returncode
            process.kill()
        if status is not None:
            log.warning("Worker %s ended with status %d", name, status)
        try:
            with transaction() as session:
                take_back_from(session, name, died=bool(status))
        except Exception as error:
            log_failure("taking jobs back", error)
        stop.wait(RESTART_SECONDS)
