"""Five million sentences: python -m benchmarks.scale --data FOLDER [--keep FOLDER]

The first round adds the large corpus. Each later round adds it again in another vocabulary:
every word but the 300 commonest is swapped for one of the same script and like frequency.
So its sentences are new, while lengths and word frequencies stay as they were.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from benchmarks.planted_set import PlantedSet
from sqlalchemy import func, select
from tests.installation import Installation
from tests.servers import wait_until

from milaan_store import db
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Content, Document

COMMON_WORDS = 300
LIKE_FREQUENCY = 500
WORD = re.compile(r"([A-Za-z]+|[\u0900-\u0963]+)")


class Corpus:
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        counts = Counter(word for text in texts.values() for word in WORD.findall(text))
        self.ranked = [word for word, _ in counts.most_common()][COMMON_WORDS:]

    def swaps(self, seed: int) -> dict[str, str]:
        swaps = {}
        for is_latin in (True, False):
            words = [word for word in self.ranked if word.isascii() == is_latin]
            for first in range(0, len(words), LIKE_FREQUENCY):
                band = words[first : first + LIKE_FREQUENCY]
                shuffled = random.Random(f"{seed} {first}").sample(band, len(band))
                swaps.update(zip(band, shuffled, strict=True))
        return swaps

    def write_round(self, number: int, path: Path) -> None:
        swaps = self.swaps(number) if number else {}
        with path.open("w", encoding="utf-8") as file:
            for name, real in self.texts.items():
                parts = WORD.split(real)
                text = "".join(map(swaps.get, parts, parts))
                record = {"id": f"{name}~{number}" if number else name, "text": text}
                print(json.dumps(record, ensure_ascii=False), file=file)


def timed(*arguments: object) -> tuple[float, float, float]:
    """Wall seconds, processor seconds and the largest process's peak in GB."""
    command = [sys.executable, "-m", "milaan_cli", *map(str, arguments)]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def stored_sentences() -> int:
    with db.transaction() as session:
        return session.scalar(select(func.sum(Document.sentence_count)))


def build(planted: PlantedSet, folder: Path, sentences: int) -> None:
    corpus, total = Corpus(planted.large_corpus), 0
    print("| Sentences after | Wall s | Processor s | Peak GB |")
    number = 0
    while total < sentences:
        corpus.write_round(number, folder / "round.jsonl")
        wall, processor, peak = timed("corpus", "add", folder / "round.jsonl")
        total = stored_sentences()
        print(f"| {total:,} | {wall:.1f} | {processor:.1f} | {peak:.2f} |", flush=True)
        number += 1
    (folder / "round.jsonl").unlink()
    with db.transaction() as session:
        texts = select(Content.text, Content.sentences).execution_options(yield_per=1000)
        hashes = (hash(text[a:b]) for text, spans in session.execute(texts) for a, b in spans)
        print(f"Distinct sentences: {len(np.unique(np.fromiter(hashes, np.int64))):,}")


def processor_seconds(process_id: int) -> float:
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory(process_id: int) -> str:
    status = Path(f"/proc/{process_id}/status").read_text()
    sizes = {name: int(kb) / 2**20 for name, kb in re.findall(r"(\w+):\s+(\d+) kB", status)}
    return f"{sizes['VmHWM']:.2f} GB at its peak; {sizes['RssFile']:.2f} GB are mapped files"


def thousand_word_texts(planted: PlantedSet, count: int) -> list[str]:
    """The planted submissions end to end, cut every 1,000 words."""
    words = re.findall(r"\S+\s*", "\n\n".join(planted.submissions.values()))
    return ["".join(words[at : at + 1000]) for at in range(0, count * 1000, 1000)]


def check_through_api(milaan: Installation, name: str, text: str) -> float:
    """Seconds from the request to the stored result."""
    started = time.time()
    check_id = milaan.submit(name, text)
    with milaan.session() as session:
        query = select(Check.finished_at).filter_by(id=check_id, error=None)
        finished_at = wait_until(lambda: session.scalar(query), 1800)
    return finished_at.timestamp() - started


def spread(values: list[float]) -> str:
    return f"median {statistics.median(values):.2f} s, slowest {max(values):.2f} s"


def measure_checks(planted: PlantedSet, folder: Path, count: int) -> None:
    with Installation(folder) as milaan:
        sentences = stored_sentences()
        first, *texts = thousand_word_texts(planted, count + 1)
        seconds = check_through_api(milaan, "first", first)
        print(f"{sentences:,} sentences. The first check, with the worker's start: {seconds:.1f} s")
        (worker,) = milaan.web.pool("interactive")
        walls, processors = [], []
        for text in texts:
            before = processor_seconds(worker)
            walls.append(check_through_api(milaan, "timed", text))
            processors.append(processor_seconds(worker) - before)
        print(f"{count} checks of 1,000 words: {spread(walls)}; processor {spread(processors)}")
        ids = [milaan.submit(name, text) for name, text in planted.submissions.items()]
        reports = [
            wait_until(lambda id_=id_: milaan.request("GET", f"/checks/{id_}")["report"], 1800)
            for id_ in ids
        ]
        print(f"The planted set: {planted.score(reports)}")
        print(f"The worker: {memory(worker)}")
    for name, pattern in (("Database", "milaan.db*"), ("Index", "index/**/*.npy")):
        size = sum(path.stat().st_size for path in (folder / "web").glob(pattern))
        print(f"{name}: {size / 2**30:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=5_000_000)
    parser.add_argument("--checks", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="Build here; if built already, only check.")
    options = parser.parse_args()
    planted = PlantedSet(options.data)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        os.environ.update(MILAAN_HOME=str(folder / "web"), MILAAN_DATABASE_URL="")
        os.environ.pop("MILAAN_BROKER_URL", None)
        if not (folder / "web").exists():
            build(planted, folder, options.sentences)
        measure_checks(planted, folder, options.checks)
    print(f"Load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
