"""A college through a real `milaan serve`: a class hands in at once; a check searches a pool."""

import os
import random
import re
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import click
import requests
from benchmarks.classes import DATA, prose, serving
from benchmarks.planted_set import PlantedSet
from benchmarks.scale import WORD, Corpus
from tests.servers import wait_until

from milaan_store.classes.assignments import create_assignment
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.users.models import User

MOST_REAL_ESSAYS = 2000


@click.group()
def main() -> None:
    pass


@main.command("hand-in")
@DATA
@click.option("--students", default=500, show_default=True)
@click.option("--seconds", default=300, show_default=True)
def hand_in(data: Path, students: int, seconds: int) -> None:
    """Each opens the form, sends 1,000 words and sees her receipt. Every tenth sends twice."""
    essays, times = list(islice(prose(PlantedSet(data)), students)), []
    with serving() as teacher:
        url = teacher.new_class("class")
        link = teacher.call("PUT", f"{url}/hand-in", json={}).json()["url"]
        started = time.monotonic()

        def student(number: int) -> None:
            time.sleep(max(0, started + number * seconds / students - time.monotonic()))
            with requests.Session() as phone:
                pages = [phone.get(link)]
                form = dict(re.findall(r'name="(csrf_token|nonce)" value="(.*?)"', pages[0].text))
                form["student"] = f"Student {number:04}"
                for _ in range(1 + (number % 10 == 0)):
                    sent = phone.post(link, form, files={"files": ("essay.txt", essays[number])})
                    sent.raise_for_status()
                    pages += [*sent.history, sent]
            times.extend(page.elapsed.total_seconds() for page in pages)

        with ThreadPoolExecutor(50) as pool:
            list(pool.map(student, range(students)))
        click.echo(f"{students} students sent in {time.monotonic() - started:.0f} s")
        slow = statistics.quantiles(times, n=20)[-1]
        click.echo(f"pages: median {statistics.median(times):.3f} s, 95th percentile {slow:.3f} s")

        def are_read() -> bool:
            return all(
                one["status"] in ("done", "failed") for one in teacher.listed(f"{url}/uploads")
            )

        while not are_read():
            time.sleep(2)
        click.echo(f"all read after {time.monotonic() - started:.0f} s")
        files = Counter(row["student"] for row in teacher.listed(f"{url}/submissions"))
        click.echo(f"lost: {students - len(files)}, doubled: {files.total() - len(files)}")


@main.command()
@DATA
@click.option("--essays", default=100_000, show_default=True)
@click.option("--assignments", default=3000, show_default=True)
def pool(data: Path, essays: int, assignments: int) -> None:
    """Past 2,000, the essays come again in other vocabularies, as in `benchmarks.scale`."""
    os.environ["MILAAN_KIND"] = "college"
    real = list(islice(prose(PlantedSet(data)), min(essays, MOST_REAL_ESSAYS)))
    corpus = Corpus(dict(enumerate(real)))

    def texts():
        for round_ in range(essays // len(real) + 1):
            swaps = corpus.swaps(round_) if round_ else {}
            for parts in map(WORD.split, real):
                yield "".join(map(swaps.get, parts, parts))

    with serving() as teacher:
        with teacher.installation.session() as session:
            session.add(colleague := User(name="colleague", storage_mb=100_000))
            session.flush()
            waiting = texts()
            for number in range(assignments):
                assignment = create_assignment(session, colleague, f"class {number}")
                own = islice(waiting, len(range(number, essays, assignments)))
                documents = [NewDocument(str(at), text) for at, text in enumerate(own)]
                add_documents(session, assignment.collection, documents, handed_in=True)
                session.refresh(assignment.collection)
                assignment.collection.pool_course = "course"
                assignment.revision = assignment.collection.revision
                session.commit()

        def check(text: str) -> float:
            started = time.perf_counter()
            address = f"/checks/{teacher.installation.submit('essay', text)}"
            wait_until(lambda: teacher.call("GET", address).json()["finished_at"], 36_000)
            seconds, report = (
                time.perf_counter() - started,
                teacher.call("GET", address).json()["report"],
            )
            assert report["documents_searched"] == essays and report["similarity"] > 0.9
            return seconds

        indexing, *times = map(check, random.Random(0).sample(real, 11))
        click.echo(f"the first check, which indexes the pool: {indexing:.0f} s")
        click.echo(
            f"10 copied essays: median {statistics.median(times):.2f} s, most {max(times):.2f} s"
        )


if __name__ == "__main__":
    main()
