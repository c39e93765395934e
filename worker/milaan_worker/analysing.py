"""Analysis on other cores, while this process reads and stores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Protocol

from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.settings import threads

# A helper takes a second to start, and learns every word anew: a small job is done sooner without.
BATCHES_BEFORE_HELPERS = 2
# Reading and storing keep one core busy, and can feed no more than these.
MOST_HELPERS = 3


class Analyser(Protocol):
    def __call__(self, texts: Sequence[str]) -> Future[list[Analysis]]: ...


@contextmanager
def analyser() -> Iterator[Analyser]:
    helpers = min(threads() - 1, MOST_HELPERS)
    # Processes start at the first submission.
    pool = ProcessPoolExecutor(
        max(helpers, 1), multiprocessing.get_context("spawn"), _follow_parent
    )
    batches = 0

    def submit(texts: Sequence[str]) -> Future[list[Analysis]]:
        nonlocal batches
        batches += bool(texts)
        if texts and helpers and batches > BATCHES_BEFORE_HELPERS:
            return pool.submit(analyse, texts)
        done: Future[list[Analysis]] = Future()
        done.set_result(analyse(texts) if texts else [])
        return done

    try:
        yield submit
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C is the parent's business, and a parent that is killed leaves nothing behind."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
