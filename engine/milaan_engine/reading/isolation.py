"""Runs readers in a child process with caps on time and memory.

The child is a plain subprocess, because a Celery worker's processes may not use `multiprocessing`
to start one. It is kept for the next file, and replaced if it hangs or dies.
"""

import atexit
import contextlib
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, Pipe
from queue import Empty, LifoQueue
from typing import Any, TypeVar

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import limits
from milaan_engine.reading.causes import damaged

T = TypeVar("T")

_MOST_LOST_PAGES = 3
# Each library thread reserves address space, which counts against the memory cap.
_ONE_THREAD = dict.fromkeys(
    [
        "OMP_THREAD_LIMIT",
        "OPENBLAS_NUM_THREADS",
        "RAYON_NUM_THREADS",
        "TOKIO_WORKER_THREADS",
        "MALLOC_ARENA_MAX",
    ],
    "1",
)


class ReaderLost(MilaanError):
    """The child hung or died."""


class _Child:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        start = f"from {__name__} import serve; serve({theirs.fileno()})"
        # -P keeps the current folder, which may be full of submissions, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", start],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
        )
        theirs.close()

    def ask(self, request: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
        seconds = limits.READER_SECONDS
        try:
            self.pipe.send((seconds, limits.READER_MEMORY, *request))
            while self.pipe.poll(seconds):
                yield self.pipe.recv()
        except (EOFError, OSError) as error:
            raise ReaderLost(
                "The reader crashed on it: it is damaged, or needs too much memory.", "crashed"
            ) from error
        raise ReaderLost(
            Worded("Reading it took over {seconds} seconds, and was stopped.", seconds=seconds),
            "timeout",
        )

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()


_idle: LifoQueue[_Child] = LifoQueue()


def call(reader: Callable[..., T], *arguments: Any) -> T:
    """Return `reader(*arguments)` as computed in the child. Raises MilaanError."""
    results: list[T] = []
    _collect(_once, (reader, *arguments), results)
    return results[0]


def map_pages(
    reader: Callable[..., Iterator[T]], numbers: Sequence[int], *arguments: Any
) -> dict[int, T]:
    """Run `reader(numbers, *arguments)`, which yields a result a page, each under the time cap.

    A page that hangs or kills the child is missing from the result, and the rest are still read.
    """
    done: dict[int, T] = {}
    lost = 0
    while numbers:
        results: list[T] = []
        try:
            _collect(reader, (numbers, *arguments), results)
        except ReaderLost:
            lost += 1
            if lost > _MOST_LOST_PAGES:
                raise
        done.update(zip(numbers, results, strict=False))
        numbers = numbers[len(results) + 1 :]
    return done


def serve(descriptor: int) -> None:
    """The child's loop. It ends when the parent closes the pipe."""
    pipe = Connection(descriptor)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while True:
        _answer(pipe, *pipe.recv())


def _answer(
    pipe: Connection,
    seconds: int,
    memory: int,
    reader: Callable[..., Iterator[Any]],
    arguments: tuple[Any, ...],
) -> None:
    # Refused where the cap is already lower, and on macOS, which has no such cap.
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (memory, resource.getrlimit(resource.RLIMIT_AS)[1]))
    # The alarm ends a hung child whose parent was killed and so cannot.
    signal.alarm(seconds + 60)
    try:
        for result in reader(*arguments):
            signal.alarm(seconds + 60)
            pipe.send(("result", result))
        pipe.send(("end", None))
    except MilaanError as error:
        pipe.send(("end", error))
    except MemoryError:
        pipe.send(
            ("end", limits.exceeded("{most:,} MB of memory for one file", memory // limits.MB))
        )
    except Exception:
        pipe.send(("end", damaged()))
    signal.alarm(0)


def _once(reader: Callable[..., T], *arguments: Any) -> Iterator[T]:
    yield reader(*arguments)


def _collect(reader: Callable[..., Any], arguments: tuple[Any, ...], results: list[Any]) -> None:
    child = _take_child()
    try:
        for kind, value in child.ask((reader, arguments)):
            if kind == "end":
                break
            results.append(value)
    except BaseException:
        child.stop()
        raise
    _idle.put(child)
    if value:
        raise value


def _take_child() -> _Child:
    with contextlib.suppress(Empty):
        while (child := _idle.get_nowait()).process.poll() is not None:
            child.stop()
        return child
    return _Child()


@atexit.register
def stop_children() -> None:
    while not _idle.empty():
        _idle.get().stop()


def _forget_inherited_children() -> None:
    global _idle
    _idle = LifoQueue()


os.register_at_fork(after_in_child=_forget_inherited_children)
