"""One Celery worker process, as the supervisor starts it: `python -m milaan_worker.process`."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from typing import NoReturn

from celery.exceptions import SecurityWarning

from milaan_store import settings
from milaan_store.jobs.broker import WORK, celery_app
from milaan_worker import runner
from milaan_worker.logs import set_up_logging

log = logging.getLogger(__name__)

STALLED = 75
STALL_SECONDS = 3600
DEAF = 76
# The sweeper calls every few seconds while jobs wait, so an idle worker is never silent this long.
DEAF_SECONDS = 15

_woken = threading.Event()
_working = threading.Lock()


def main() -> None:
    set_up_logging()
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    threading.Thread(target=_keep_leases, daemon=True).start()
    _warm_up()
    # Its advice, the option --uid, is Celery's own and does not exist here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app = celery_app()
    app.task(name=WORK)(_work)
    threading.Thread(target=_end_when_deaf, daemon=True).start()
    app.Worker(
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _work() -> None:
    _woken.set()
    try:
        with _working:
            runner.work()
    except Exception as error:
        runner.log_failure("worker", error)


def _end_when_deaf() -> None:
    """Celery can reconnect to Redis and then take no more messages. A new process does."""
    while True:
        _woken.clear()
        if _is_missing_work() and not _woken.wait(DEAF_SECONDS) and _is_missing_work():
            os._exit(DEAF)
        time.sleep(DEAF_SECONDS / 3)


def _is_missing_work() -> bool:
    try:
        return not _working.locked() and runner.has_waiting_jobs()
    except Exception:
        # The sweeper reports a database that is down.
        return False


def _warm_up() -> None:
    """So that the first check does not pay for loading the model and building the index."""
    from milaan_engine.model.encoder import load_labse, load_minilm
    from milaan_engine.scorers.registry import load_scorer
    from milaan_engine.search.analysis import analyse
    from milaan_worker.corpus_index import corpus_index

    try:
        load_labse()
        load_minilm()
        analyse(["नदी बहती है।"])
        load_scorer().compare([("नदी बहती है।", "The river flows.")])
        corpus_index().catch_up()
    except Exception as error:
        runner.log_failure("warming up", error)


def _keep_leases() -> None:
    while True:
        attempts = runner.IN_HAND.copy()
        if attempts and time.monotonic() - max(a.active_at for a in attempts) > STALL_SECONDS:
            os._exit(STALLED)
        runner.renew_leases()
        time.sleep(settings.lease_seconds() / 5)


def _end_with_supervisor() -> NoReturn:
    """Standard input is a pipe from the supervisor, and closes however that process ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    main()
