"""Timing a whole `milaan` command from a cold start."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Run(NamedTuple):
    lines: list[str]
    seconds: float
    processor_seconds: float
    megabytes: float


def run_cold(
    *arguments: object, python: str = sys.executable, python_options: tuple[str, ...] = ()
) -> Run:
    """On Linux, the peak memory is never less than that of the calling process."""
    command = [python, *python_options, "-m", "milaan_cli", *map(str, arguments)]
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        lines = output.readlines()
    if process.returncode:
        raise SystemExit("".join(lines))
    return Run(lines, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def announced(title: str, *arguments: object) -> Run:
    """Runs the command and prints its times."""
    run = run_cold(*arguments)
    costs = f"{run.seconds:6.2f} s {run.processor_seconds:6.2f} s CPU {run.megabytes:6.0f} MB"
    print(f"{title:38} {costs}", flush=True)
    if arguments[0] == "corpus":
        print(f"  {run.lines[-1].strip()}")
    return run


def timed(title: str, *arguments: object) -> list[str]:
    """Returns the lines that the command printed."""
    return announced(title, *arguments).lines
