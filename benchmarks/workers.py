"""Two one-core workers against one: python -m benchmarks.workers --data FOLDER [--checks 640]

On PostgreSQL and Redis, with the planted corpus. Each run starts new workers, each bound to a
core, and times the same queue of checks. A text is 400 words of Wikipedia and 60 of a source.
"""

import argparse
import os
import tempfile
import time
from itertools import cycle
from pathlib import Path

from benchmarks.planted_set import PlantedSet
from benchmarks.scale import processor_seconds
from fitting.data import records
from sqlalchemy import func, select
from tests.installation import Installation
from tests.servers import wait_until

from milaan_store.checks.models import Check
from milaan_store.checks.operations import submit_text
from milaan_store.dashboard.health import live_workers
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.models import Status
from milaan_store.users.operations import administrator

ONE_CORE = {"MILAAN_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
WARM_UP = 48


def essays(planted: PlantedSet, count: int) -> list[str]:
    """No two share a sentence of their own, so that no cache answers for a later one."""
    texts, sources = [], cycle(planted.corpus.values())
    for row in records(planted.data / "corpora/wikipedia-hi.jsonl.xz"):
        words = row["text"].split(" ")
        is_hindi = sum(word.isascii() for word in words[:400]) < 40
        if len(words) >= 400 and is_hindi and row["id"] not in planted.corpus:
            texts.append(" ".join(words[:400]) + "\n\n" + " ".join(next(sources).split(" ")[:60]))
        if len(texts) == count:
            break
    return texts


def work_off(milaan: Installation, texts: list[str]) -> float:
    """They are queued in one transaction, so that submitting takes no core from the workers."""
    with milaan.session() as session:
        user = administrator(session)
        ids = [submit_text(session, user, "essay", text).id for text in texts]
        session.commit()
        started = time.time()
        own = Check.id >= ids[0]
        while session.scalar(select(func.count()).where(own, Check.finished_at.is_(None))):
            time.sleep(1)
        if session.scalar(select(func.count()).where(own, Check.status != Status.DONE)):
            raise SystemExit("Some checks failed.")
        return session.scalar(select(func.max(Check.finished_at))).timestamp() - started


def checks_a_second(planted: PlantedSet, workers: int, texts: list[str]) -> float:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), workers, **ONE_CORE) as milaan,
    ):
        # Submitting sends a message through this process's own settings.
        os.environ.update(MILAAN_BROKER_URL=milaan.redis.url, MILAAN_HOME=f"{folder}/web")
        milaan.run("corpus", "add", planted.corpus_file)
        with milaan.session() as session:
            wait_until(lambda: len(live_workers(session)) == workers * len(Lane))
        work_off(milaan, texts[:WARM_UP])
        process_ids = [id_ for each in milaan.supervisors for id_ in each.pool(Lane.INTERACTIVE)]
        for process_id, core in zip(process_ids, sorted(os.sched_getaffinity(0)), strict=False):
            for thread in Path(f"/proc/{process_id}/task").iterdir():
                os.sched_setaffinity(int(thread.name), {core})
        before = sum(map(processor_seconds, process_ids))
        seconds = work_off(milaan, texts[WARM_UP:])
        used = sum(map(processor_seconds, process_ids)) - before
    rate = (len(texts) - WARM_UP) / seconds
    print(f"Workers: {workers}. {seconds:.1f} s, {rate:.2f} checks/s, {used:.1f} processor s")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--checks", type=int, default=640)
    options = parser.parse_args()
    print(f"Load average before: {os.getloadavg()[0]:.1f}")
    planted = PlantedSet(options.data)
    texts = essays(planted, WARM_UP + options.checks)
    one, two = (checks_a_second(planted, workers, texts) for workers in (1, 2))
    print(f"Two workers do {two / one:.2f} times the work of one.")


if __name__ == "__main__":
    main()
