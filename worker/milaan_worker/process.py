"""One lane's Celery worker, as the supervisor starts it: `python -m milaan_worker.process`."""

import gc
import os
import signal
import sys
import threading
import warnings
from typing import Any, NoReturn

from celery import bootsteps, signals
from celery.exceptions import SecurityWarning
from celery.worker import state

from milaan_store.jobs.lanes import Lane
from milaan_worker import keeper, runner
from milaan_worker.app import app
from milaan_worker.limits import enforce_memory_limit
from milaan_worker.logs import log_failure, set_up_logging
from milaan_worker.spare import Spare

WATCH_SECONDS = 0.25
SPARE_SECONDS = 1


def main(lane: Lane, processes: int) -> None:
    set_up_logging()
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    # Its advice, the option --uid, is Celery's own and does not exist here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    signals.worker_process_init.connect(lambda **_: _start_process(lane), weak=False)
    # Warming up may rebuild the whole index.
    app.conf.worker_proc_alive_timeout = 24 * 3600
    app.conf.worker_concurrency = processes
    app.steps["worker"].add(_Watch)
    # The pool's processes then share these pages for good.
    gc.freeze()
    app.Worker(
        hostname=runner.worker_name(),
        queues=[lane.value],
        pool_cls="prefork",
        lane=lane,
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=not app.conf.worker_send_task_events,
    ).start()


class _Watch(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Pool",)

    def __init__(self, worker: Any, lane: Lane, **_: Any) -> None:
        self.lane = lane

    def start(self, worker: Any) -> None:
        worker.timer.call_repeatedly(WATCH_SECONDS, enforce_memory_limit)
        # Left to itself, Celery may take 5 s to replace a process that was killed.
        worker.timer.call_repeatedly(WATCH_SECONDS, worker.pool.maintain_pool)
        worker.timer.call_repeatedly(WATCH_SECONDS, self._renew, [worker])
        worker.timer.call_repeatedly(SPARE_SECONDS, Spare(worker, self.lane).adjust)

    def _renew(self, worker: Any) -> None:
        """Celery can reconnect to Redis and then take no more messages. A new worker does."""
        if worker.consumer.restart_count > 0 and not state.active_requests:
            os._exit(0)


def _start_process(lane: Lane) -> None:
    # The readers that it starts are killed with it.
    os.setpgid(0, 0)
    keeper.watch_over_process()
    if lane == Lane.INTERACTIVE:
        _warm_up()


def _warm_up() -> None:
    """So that the first chat does not pay for loading the model and building the index."""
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
        log_failure("warming up", error)


def _end_with_supervisor() -> NoReturn:
    """Standard input is a pipe from the supervisor, and closes however that process ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    main(Lane(sys.argv[1]), int(sys.argv[2]))
