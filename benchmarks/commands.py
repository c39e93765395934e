"""Whole commands, from a cold start: python -m benchmarks.commands --data FOLDER"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.planted_set import PlantedSet


def timed(title: str, *arguments: object) -> list[str]:
    """Returns the lines that the command printed."""
    command = [sys.executable, "-m", "milaan_cli", *map(str, arguments)]
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        lines = output.readlines()
    if process.returncode:
        raise SystemExit("".join(lines))
    processor = usage.ru_utime + usage.ru_stime
    print(f"{title:38} {seconds:6.2f} s {processor:6.2f} s CPU {usage.ru_maxrss / 1024:6.0f} MB")
    if arguments[0] == "corpus":
        print(f"  {lines[-1].strip()}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    planted = PlantedSet(parser.parse_args().data)
    one = min(planted.submissions_folder.iterdir())
    print(f"load average {os.getloadavg()[0]:.1f}")
    timed("--help", "--help")
    timed("compare, one pair", "compare", "बच्चे मैदान में खेल रहे हैं", "Children play in the field")
    for name, files in (("planted", [planted.corpus_file]), ("large", planted.large_files)):
        with tempfile.TemporaryDirectory() as home:
            os.environ["MILAAN_HOME"] = home
            timed(f"corpus add, {name} corpus", "corpus", "add", *files)
            timed("check, one submission", "check", one, "--json")
            timed("check, all, --apart", "check", planted.submissions_folder, "--json", "--apart")
            timed("check, all", "check", planted.submissions_folder, "--json")
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
