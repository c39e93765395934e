"""Whole commands from a cold start, and the planted set's score, beside LaBSE's speed.

python -m benchmarks.commands --data FOLDER, with the `peers` extra.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.planted_set import PlantedSet

from milaan_engine.model.setup import REPOSITORY
from milaan_engine.text.sentences import split_sentences

PEER_SAMPLE = 400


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


def print_score(planted: PlantedSet, lines: list[str]) -> None:
    figures = planted.score([json.loads(line) for line in lines if line.startswith("{")])
    print("  " + ", ".join(f"{name} {value:.4f}" for name, value in figures.items()))


def time_peer(planted: PlantedSet) -> None:
    """sentence-transformers encoding the same sentences, from a sample, with its model loaded."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(REPOSITORY, device="cpu")
    model.encode(["warm"])
    sets = {"submissions": planted.submissions, "planted corpus": planted.corpus}
    for name, texts in (sets | {"large corpus": planted.large_corpus}).items():
        sentences = [text[a:b] for text in texts.values() for a, b in split_sentences(text)]
        sample = random.Random(0).sample(sentences, PEER_SAMPLE)
        started = time.perf_counter()
        # Small batches pad a sample about as little as the default pads a whole, sorted corpus.
        model.encode(sample, batch_size=16)
        rate = PEER_SAMPLE / (time.perf_counter() - started)
        count = len(sentences)
        print(f"LaBSE, {name}: {count} sentences, {rate:.1f} a second, {count / rate:.0f} s")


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
            everything = ("check", planted.submissions_folder, "--json")
            print_score(planted, timed("check, all, --apart", *everything, "--apart"))
            timed("check, all", *everything)
    time_peer(planted)
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
