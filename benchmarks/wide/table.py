"""The times, and the Markdown table of them."""

import os
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

SCALES = (1, 10)
WAYS = CLI, API, PAGES = "CLI", "API", "Pages"


def processor_seconds(process: int) -> float:
    """With all its descendants, living or waited for: the server, the worker, the browser."""
    seconds = 0.0
    with suppress(FileNotFoundError, ProcessLookupError):
        stat = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        seconds = sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK")
        for thread in Path(f"/proc/{process}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                children = (thread / "children").read_text().split()
                seconds += sum(processor_seconds(int(child)) for child in children)
    return seconds


class Table:
    def __init__(self, processor: bool) -> None:
        self.clock = (lambda: processor_seconds(os.getpid())) if processor else time.perf_counter
        self.usual_sizes: dict[str, str] = {}
        self.times: dict[tuple[str, str, int], list[float]] = defaultdict(list)

    @contextmanager
    def timed(self, feature: str, size: str, way: str, scale: int) -> Iterator[None]:
        started = self.clock()
        yield
        seconds = self.clock() - started
        self.usual_sizes.setdefault(feature, size)
        self.times[feature, way, scale].append(seconds)
        click.echo(f"{feature}, {size}, {way}: {seconds:.2f} s", err=True)

    def markdown(self) -> str:
        rows = [["Feature", "Usual size", *WAYS], ["---"] * (2 + len(WAYS))]
        for feature, size in self.usual_sizes.items():
            rows.append([feature, size, *(self._cell(feature, way) for way in WAYS)])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _cell(self, feature: str, way: str) -> str:
        if (feature, way, SCALES[0]) not in self.times:
            return ""
        usual, large = (statistics.median(self.times[feature, way, scale]) for scale in SCALES)
        ratio = f" ({large / usual:.1f}×)" if usual else ""
        return f"{_rounded(usual)} → {_rounded(large)}{ratio}"


def _rounded(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f}"
