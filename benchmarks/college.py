"""A college: a class hands in at once, or one after another; a check searches a pool."""

import os
import random
import re
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import count, islice
from pathlib import Path

import click
import numpy as np
import requests
from benchmarks.classes import DATA, Planted, passage, prose, serving
from benchmarks.planted_set import PlantedSet
from benchmarks.scale import (
    COMMON_WORDS,
    LIKE_FREQUENCY,
    WORD,
    check_through_api,
    memory,
    processor_seconds,
    spread,
)
from sqlalchemy import event, func, insert, select
from sqlalchemy.orm import Session
from tests.installation import Installation
from tests.servers import wait_until

from milaan_engine.document import read_documents
from milaan_engine.search.analysis import analyses_of
from milaan_engine.text.sentences import split_sentences
from milaan_store import db
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.classes.assignments import create_assignment
from milaan_store.classes.class_list import Listed
from milaan_store.classes.models import Assignment, Basis, HandIn, Submission
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.hand_in import links, sending
from milaan_store.hand_in.models import ClassLink
from milaan_store.jobs.models import Status
from milaan_store.schema import migrate
from milaan_store.users.models import User
from milaan_worker.corpus_index import corpus_index, save
from milaan_worker.runner import run_waiting
from milaan_worker.tasks.checks import AFTER_CHECK

REAL_ESSAYS = 2000
TEACHERS = 200
# Seconds for which a student waits for her receipt.
PATIENCE = 60


@click.group()
def main() -> None:
    pass


def essays_of(data: Path, students: int) -> dict[str, str]:
    """With the dictated and copied passages of `benchmarks.classes`."""
    return Planted.of(PlantedSet(data), students).essays


def work_in(folder: Path) -> None:
    os.environ.update(
        MILAAN_HOME=str(folder / "web"), MILAAN_DATABASE_URL="", MILAAN_KIND="college"
    )
    os.environ.pop("MILAAN_BROKER_URL", None)
    (folder / "web").mkdir(parents=True, exist_ok=True)
    migrate()


@main.command("hand-in")
@DATA
@click.option("--students", default=500, show_default=True)
@click.option("--seconds", default=200, show_default=True)
def hand_in(data: Path, students: int, seconds: int) -> None:
    """Each opens the form, sends her essay and polls her receipt. Every tenth sends twice."""
    essays, times, waits = list(essays_of(data, students).items()), [], []
    errors: list[int] = []
    with serving() as teacher:
        url = teacher.new_class("class")
        link = teacher.call("PUT", f"{url}/hand-in", json={}).json()["url"]
        started, processor = time.monotonic(), teacher.cpu_seconds()

        def is_reading() -> bool:
            with teacher.installation.session() as session:
                return bool(session.scalar(select(HandIn.id).filter_by(finished_at=None).limit(1)))

        def student(number: int) -> None:
            time.sleep(max(0, started + number * seconds / students - time.monotonic()))
            name, essay = essays[number]
            with requests.Session() as phone:
                pages = [phone.get(link)]
                form = {
                    "student": name,
                    **dict(re.findall(r'(nonce)" value="(.*?)"', pages[0].text)),
                }
                for _ in range(1 + (number % 10 == 0)):
                    sent = phone.post(link, form, files={"files": ("essay.txt", essay)})
                    pages += [*sent.history, sent]
                arrived, pause = time.monotonic(), 1.0
                while 'id="reading"' in pages[-1].text and time.monotonic() < arrived + PATIENCE:
                    time.sleep(pause)
                    pages.append(phone.get(sent.url))
                    pause = min(1.3 * pause, 10)
            errors.extend(page.status_code for page in pages if not page.ok)
            waits.append(time.monotonic() - arrived)
            times.extend(page.elapsed.total_seconds() for page in pages)

        with ThreadPoolExecutor(students) as pool:
            list(pool.map(student, range(students)))
        click.echo(
            f"{students} students had their receipts after {time.monotonic() - started:.0f} s"
        )
        for title, values in ((f"{len(times)} pages", times), ("until it was read", waits)):
            median, slow = statistics.median(values), statistics.quantiles(values, n=20)[-1]
            click.echo(f"{title}: median {median:.3f} s, 95th percentile {slow:.3f} s")
        wait_until(lambda: not is_reading(), 600)
        rows = list(teacher.listed(f"{url}/submissions"))
        files = Counter(row["student"] for row in rows)
        click.echo(f"lost: {students - len(files)}, doubled: {files.total() - len(files)}")
        click.echo(f"error pages: {Counter(errors) or 0}")
        click.echo(f"checked by then: {sum(row['status'] == 'done' for row in rows)}")
        processor = teacher.cpu_seconds() - processor
        click.echo(f"{processor:.0f} s of CPU (load {os.getloadavg()[0]:.0f})")


@main.command()
@DATA
@click.option("--students", default=500, show_default=True)
@click.option("--words", default=1500, show_default=True, help="Cut each essay to this many.")
def trickle(data: Path, students: int, words: int) -> None:
    """Each hands in once all work for the one before is done. Then hand-in closes."""
    essays, tally = essays_of(data, students), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        work_in(Path(folder))
        with db.transaction() as session:
            session.add(owner := User(name="teacher"))
            session.flush()
            class_id = links.open_link(
                session, create_assignment(session, owner, "c")
            ).assignment_id
        AFTER_CHECK.append(lambda *_: tally.update(["checks"]))
        event.listen(db.engine(), "before_cursor_execute", lambda *_: tally.update(["queries"]))
        started = time.process_time()

        def say(title: str) -> None:
            seconds = time.process_time() - started
            click.echo(f"| {title} | {tally['checks']:,} | {tally['queries']:,} | {seconds:.0f} |")

        click.echo("| After | Checks | Queries | CPU s |")
        for number, (name, essay) in enumerate(essays.items(), 1):
            text = "".join(re.findall(r"\S+\s*", essay)[-words:])
            with db.transaction() as session:
                link, work = (
                    session.get_one(ClassLink, class_id),
                    [("a.txt", BytesIO(text.encode()))],
                )
                sending.send_first(session, link, Listed(name), work, "")
            run_waiting()
            if number % max(1, students // 5) == 0:
                say(f"{number} students")
        with db.transaction() as session:
            links.close_link(session, session.get_one(Assignment, class_id))
        run_waiting()
        say("closing")


def in_other_words(real: list[str]) -> Iterator[NewDocument]:
    """The essays, and then again and again in other vocabularies, as in `benchmarks.scale`.

    A word is swapped for one of its length, so that the sentences need not be found again.
    """
    parts, spans = [WORD.split(text) for text in real], list(map(split_sentences, real))
    counts = Counter(part for own in parts for part in own)
    vocabulary = np.array([part for part, _ in counts.most_common()], object)
    places = {part: at for at, part in enumerate(vocabulary)}
    numbered = [np.array([places[part] for part in own]) for own in parts]
    alike = defaultdict(list)
    for word in list(filter(WORD.fullmatch, vocabulary))[COMMON_WORDS:]:
        alike[word.isascii(), len(word)].append(places[word])
    bands = [band for own in alike.values() for band in db.chunks(own, LIKE_FREQUENCY)]
    words, chance = vocabulary.copy(), np.random.default_rng(0)
    for round_ in count():
        for at, (own, sentences) in enumerate(zip(numbered, spans, strict=True)):
            yield NewDocument(f"{round_}-{at}", "".join(words[own].tolist()), sentences=sentences)
        for band in bands:
            words[band] = vocabulary[chance.permutation(band)]


def add_class(session: Session, owner: User, name: str, essays: list[NewDocument]) -> None:
    """With its rows and analyses, and no reports."""
    assignment = create_assignment(session, owner, name)
    added = add_documents(session, assignment.collection, essays, handed_in=True)
    read = read_documents([one.text for one in essays], [one.sentences or [] for one in essays])
    save(session, dict(zip((one.key for one in added), analyses_of(read), strict=True)))
    session.refresh(assignment.collection)
    assignment.collection.pool_course, assignment.revision = name, assignment.collection.revision
    alike = {"owner_id": owner.id, "collection_id": assignment.collection_id, "similarity": 0}
    alike |= {"status": Status.DONE, "finished_at": now()}
    alike |= dict.fromkeys(("copied", "reworded", "translated", "word_count"), 0)
    rows = [alike | {"name": one.name, "document_id": one.document_id} for one in added]
    checks = session.execute(insert(Check).returning(Check.id, Check.document_id), rows).all()
    named = dict.fromkeys(
        ("student", "signed_as", "identity", "number", "mark", "path", "file"), ""
    )
    named |= {"assignment_id": assignment.id, "basis": Basis.NOTHING}
    rows = [named | {"check_id": id_, "code": id_, "document_id": own} for id_, own in checks]
    session.execute(insert(Submission), rows)


def build_pool(real: list[str], essays: int, assignments: int) -> None:
    """Goes on where an earlier run stopped."""
    with db.new_session() as session:
        if not (teachers := session.scalars(select(User).filter_by(is_admin=False)).all()):
            session.add_all(teachers := [User(name=f"teacher {n}") for n in range(TEACHERS)])
            session.commit()
        made = session.scalars(select(func.count(Assignment.id))).one()
        sizes = [len(range(number, essays, assignments)) for number in range(assignments)]
        waiting = islice(in_other_words(real), sum(sizes[:made]), None)
        for number in range(made, assignments):
            own = list(islice(waiting, sizes[number]))
            add_class(session, teachers[number % TEACHERS], f"course {number}", own)
            if number % 20 == 0:
                session.commit()
        session.commit()
    corpus_index().catch_up()


@main.command()
@DATA
@click.option("--essays", default=100_000, show_default=True)
@click.option("--assignments", default=3000, show_default=True)
@click.option("--checks", default=20, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Build here; if built, only check.")
def pool(data: Path, essays: int, assignments: int, checks: int, keep: Path | None) -> None:
    """Each check is of a new essay, with a passage of a pooled one."""
    texts = list(islice(prose(PlantedSet(data)), min(essays, REAL_ESSAYS) + checks + 1))
    real, new = texts[: -checks - 1], texts[-checks - 1 :]
    copied = map(passage, random.Random(0).sample(real, len(new)))
    first, *timed = (
        f"{''.join(re.findall(r'[^ ]+ ', own)[:850])}\n{taken}"
        for own, taken in zip(new, copied, strict=True)
    )
    with tempfile.TemporaryDirectory() as scratch:
        work_in(folder := (keep or Path(scratch)).absolute())
        started = time.process_time()
        build_pool(real, essays, assignments)
        click.echo(f"Built with {time.process_time() - started:.0f} s of CPU")
        with Installation(folder) as milaan:
            click.echo(f"The first check: {check_through_api(milaan, 'first', first):.1f} s")
            (worker,) = milaan.web.pool("interactive")
            walls, processors = [], []
            for text in timed:
                before = processor_seconds(worker)
                walls.append(check_through_api(milaan, "timed", text))
                processors.append(processor_seconds(worker) - before)
            with milaan.session() as session:
                done = session.scalars(select(Check).order_by(Check.id.desc()).limit(checks)).all()
            assert all(one.documents_searched == essays and one.copied > 0.1 for one in done)
            click.echo(f"{checks} checks: {spread(walls)}; processor {spread(processors)}")
            click.echo(f"The worker: {memory(worker)}. Load {os.getloadavg()[0]:.0f}")


if __name__ == "__main__":
    main()
