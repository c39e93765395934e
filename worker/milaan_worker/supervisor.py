"""Keeps worker processes running, and sweeps beside them."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from milaan_store.db import transaction
from milaan_store.jobs.broker import wake_worker
from milaan_store.jobs.leases import take_back_from
from milaan_worker.process import DEAF, STALLED
from milaan_worker.runner import log_failure
from milaan_worker.sweeper import Sweeper

log = logging.getLogger(__name__)

RESTART_SECONDS = 0.5


@contextmanager
def supervising(processes: int) -> Iterator[None]:
    """At the end of the block the workers stop, and their jobs go back to the queue."""
    stop = threading.Event()
    sweeper = Sweeper(has_index=processes > 0)
    threading.Thread(target=sweeper.run, args=(stop,), daemon=True).start()
    keepers = [threading.Thread(target=_keep_running, args=(stop,)) for _ in range(processes)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def _keep_running(stop: threading.Event) -> None:
    while not stop.is_set():
        name = f"{socket.gethostname()}:{secrets.token_hex(3)}"
        # Its own process group: Ctrl-C does not reach it, and the readers it starts die with it.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "milaan_worker.process"],
            stdin=subprocess.PIPE,
            env={**os.environ, "MILAAN_WORKER_NAME": name},
            process_group=0,
        ) as process:
            log.info("Worker %s started as process %d", name, process.pid)
            while process.poll() is None and not stop.wait(0.1):
                pass
            cause = None if process.returncode is None else _cause(process.returncode)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        if cause:
            log.warning("Worker %s %s", name, cause)
        try:
            with transaction() as session:
                take_back_from(session, name, cause)
            wake_worker()
        except Exception as error:
            log_failure("taking jobs back", error)
        stop.wait(RESTART_SECONDS)


def _cause(status: int) -> str:
    if status == STALLED:
        return "made no progress for an hour"
    if status == DEAF:
        return "got no message from the broker while jobs were waiting"
    if status == -signal.SIGKILL:
        return "was killed (perhaps for lack of memory)"
    if status < 0:
        return f"crashed with {signal.Signals(-status).name}"
    return f"ended with status {status}"
