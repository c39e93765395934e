"""Checks under faults: python -m benchmarks.faults --data FOLDER [--workers 2]

Sends checks through the API while processes are killed and servers fail, and compares every
report with the one that an undisturbed `milaan check` gives. Then interrupts an import, and
kills the worker each time that it takes up one document.
"""

import argparse
import io
import json
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from sqlalchemy import func, select
from tests.installation import Installation, kill
from tests.servers import wait_until

from milaan_store.checks.models import Check
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.models import Document
from milaan_store.imports.models import Import
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.uploads.operations import store_upload
from milaan_store.users.operations import administrator

PATIENCE = 1800
# Checks in flight: enough that every fault lands in the middle of a batch.
BACKLOG = 24


def count(milaan: Installation, *conditions) -> int:
    with milaan.session() as session:
        return session.scalar(select(func.count()).where(*conditions))


def finished(milaan: Installation) -> int:
    return count(milaan, Check.status.not_in(UNFINISHED))


def plan_faults(milaan: Installation, kills: int) -> list:
    """Three of five kills hit a worker, one the web process and one everything."""
    killers = [
        ("worker killed", partial(milaan.kill_worker, 0)),
        ("web killed", milaan.kill_web),
        ("worker's processes killed", partial(milaan.kill_pool, 1)),
        ("everything killed", milaan.kill_everything),
        ("worker killed", partial(milaan.kill_worker, 0)),
    ]
    others = [
        ("disk full", partial(milaan.fill_disk, 5)),
        ("index deleted", milaan.delete_indexes),
        ("index damaged", milaan.damage_indexes),
    ]
    if milaan.worker_count:
        others += [
            ("Redis flushed", milaan.redis.flush),
            ("Redis down", partial(milaan.take_redis_down, 5)),
            ("PostgreSQL restarted", milaan.restart_postgresql),
        ]
    faults = [killers[number % len(killers)] for number in range(kills)] + 2 * others
    random.Random(1).shuffle(faults)
    return faults


def outline(report: dict) -> set:
    matches = [(m["source"], m["start"], m["end"]) for m in report["matches"]]
    return {report["documents_searched"], len(matches), *matches}


def checks_under_faults(milaan: Installation, expected: list[dict], total: int, kills: int) -> bool:
    accepted: list[int] = []
    seen_finished = 0

    def send() -> None:
        for number in range(total):
            wait_until(lambda: len(accepted) - seen_finished < BACKLOG, PATIENCE)
            accepted.append(milaan.submit(f"c{number}", expected[number % len(expected)]["text"]))

    def reach(goal: int) -> None:
        def reached() -> bool:
            nonlocal seen_finished
            if sender.done():
                sender.result()
            seen_finished = finished(milaan)
            return seen_finished >= min(goal, total)

        wait_until(reached, PATIENCE)

    started = time.monotonic()
    sender = ThreadPoolExecutor(1).submit(send)
    faults = plan_faults(milaan, kills)
    pauses: dict[str, list[float]] = {}
    for number, (name, fault) in enumerate(faults, 1):
        reach(number * (total - 2 * BACKLOG) // len(faults))
        if seen_finished == total:
            continue
        fault()
        ended = time.monotonic()
        reach(finished(milaan) + 1)
        pauses.setdefault(name, []).append(time.monotonic() - ended)
    reach(total)
    sender.result()

    outcomes: Counter[str] = Counter()
    for number, check_id in enumerate(accepted):
        check = milaan.request("GET", f"/checks/{check_id}")
        if check["status"] != "done":
            outcomes[f"failed: {check['error']}"] += 1
        else:
            differs = outline(check["report"]) ^ outline(expected[number % len(expected)])
            outcomes[f"differs in {differs}" if differs else "as undisturbed"] += 1
    stored = count(milaan, Check.id > 0)
    print(f"{len(accepted)} accepted, {stored} stored, in {time.monotonic() - started:.0f} s")
    print(f"  {dict(outcomes)}; {count(milaan, Check.attempts > 1)} needed more than one attempt")
    with milaan.session() as session:
        times = session.execute(select(Check.created_at, Check.finished_at))
        longest = max(end - start for start, end in times).total_seconds()
    print(f"  the slowest check took {longest:.0f} s from acceptance to result")
    for name, seconds in sorted(pauses.items()):
        print(f"  {name}: {len(seconds)} times, next result after at most {max(seconds):.1f} s")
    return outcomes["as undisturbed"] == stored == total


def poison(milaan: Installation, expected: list[dict]) -> bool:
    killer = milaan.submit("killer", "\n\n".join(report["text"] for report in expected))
    others = [milaan.submit("innocent", report["text"]) for report in expected[:8]]

    def kill_its_worker() -> Check | None:
        with milaan.session() as session:
            check = session.get_one(Check, killer)
        if check.status == "running":
            holder = int(check.worker.rpartition("/")[2])
            kill([pid for each in milaan.supervisors for pid in each.pool() if pid == holder])
        return check if check.is_finished else None

    check = wait_until(kill_its_worker, PATIENCE)
    wait_until(lambda: not count(milaan, Check.status.in_(UNFINISHED)), PATIENCE)
    done = count(milaan, Check.id.in_(others), Check.status == "done")
    print(f"a document that kills its worker: {check.status}: {check.error}")
    print(f"  {done} of the {len(others)} checks beside it are done")
    return check.error_code == "worker-died" and done == len(others)


def interrupted_import(milaan: Installation, corpus: Path) -> bool:
    data = corpus.read_bytes()
    with milaan.session() as session:
        collection = create_collection(session, administrator(session), "imported")
        upload = store_upload(session, administrator(session), corpus.name, io.BytesIO(data))
        # Stored with no message, as if the broker had lost it.
        job = Import(collection_id=collection.id, name=corpus.name, upload_id=upload.id)
        session.add(job)
        session.commit()
    imported = partial(count, milaan, Document.collection_id == collection.id)
    so_far = wait_until(imported, PATIENCE)
    milaan.kill_everything()
    wait_until(lambda: count(milaan, Import.status.not_in(UNFINISHED)), PATIENCE)
    with milaan.session() as session:
        job = session.get_one(Import, job.id)
    records = len(data.splitlines())
    print(f"an import killed after {so_far} of {records} documents: {job.status}")
    print(f"  {job.added} added, {job.unchanged + job.replaced} twice, {imported()} stored")
    return job.status == "done" and job.added == job.progress == imported() == records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--workers", type=int, default=0, help="0 is the embedded default")
    parser.add_argument("--checks", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--words", type=int, default=150, help="of each planted submission")
    options = parser.parse_args()
    planted = options.data / "planted"
    with tempfile.TemporaryDirectory() as name, Installation(Path(name), options.workers) as milaan:
        texts = Path(name) / "texts.jsonl"
        with texts.open("w", encoding="utf-8") as file:
            for path in sorted((planted / "submissions").iterdir()):
                words = path.read_text(encoding="utf-8").split(" ")[: options.words]
                print(json.dumps({"id": path.name, "text": " ".join(words)}), file=file)
        milaan.run("corpus", "add", planted / "corpus.jsonl")
        # The search is approximate, so every process must start from the same segments.
        milaan.delete_indexes()
        lines = milaan.run("check", texts, "--apart", "--json").splitlines()
        expected = [json.loads(line) for line in lines]
        print(f"{sum(bool(r['matches']) for r in expected)} of {len(expected)} texts have matches")
        passed = [
            checks_under_faults(milaan, expected, options.checks, options.kills),
            poison(milaan, expected),
            interrupted_import(milaan, planted / "corpus.jsonl"),
        ]
        if not all(passed):
            raise SystemExit(milaan.log())


if __name__ == "__main__":
    main()
