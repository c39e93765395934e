"""A class through a real `milaan serve`: its time, honest essays, and the order of upload."""

import io
import os
import random
import statistics
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import click
import urllib3
from benchmarks.planted_set import PlantedSet
from fitting.data import records
from sqlalchemy import func, select
from tests.classes.room import QUESTION
from tests.installation import Installation
from tests.servers import wait_until
from tests.texts import LOOM

from milaan_store.base import now
from milaan_store.checks.models import Check

SETS = Path(__file__).parent / "sets"
ESSAY_WORDS, PASSAGE_WORDS = 1000, 150
DATA = click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))


class Teacher:
    def __init__(self, installation: Installation) -> None:
        self.installation = installation

    def call(self, method: str, path: str, **options: Any) -> urllib3.BaseHTTPResponse:
        address = f"http://127.0.0.1:{self.installation.port}/api/v1{path}"
        headers = {"Authorization": f"Bearer {self.installation.token}"}
        response = urllib3.request(method, address, headers=headers, timeout=600, **options)
        assert response.status < 300, response.data
        return response

    def new_class(self, name: str) -> str:
        return f"/assignments/{self.call('POST', '/assignments', json={'name': name}).json()['id']}"

    def hand_in(self, url: str, essays: dict[str, str], pause: float = 0.7) -> None:
        """Polls as often as the page does."""
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in essays.items():
                archive.writestr(f"{name}_{name[-4:]}_assignsubmission_file/essay.txt", text)
        self.call("POST", f"{url}/submissions", fields={"file": ("class.zip", data.getvalue())})
        while not self.call("GET", url).json()["progress"]["is_settled"]:
            time.sleep(pause)

    def listed(self, path: str) -> Iterator[dict[str, Any]]:
        page = pages = 1
        while page <= pages:
            answer = self.call("GET", f"{path}?per_page=200&page={page}").json()
            yield from answer["items"]
            page, pages = page + 1, answer["pages"]

    def scores(self, url: str) -> dict[str, float]:
        return {row["student"]: row["similarity"] for row in self.listed(f"{url}/submissions")}

    def cpu_seconds(self) -> float:
        """Of the server and its worker, and of the readers that they have waited for."""
        ids = self.installation.web.process_ids()
        stats = [Path(f"/proc/{id_}/stat").read_text().rpartition(")")[2].split() for id_ in ids]
        return sum(int(ticks) for stat in stats for ticks in stat[11:15]) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> int:
        (worker,) = self.installation.web.pool("bulk")
        return int(Path(f"/proc/{worker}/status").read_text().split("VmHWM:")[1].split()[0]) >> 10

    def timed(self, title: str, action: Callable[[], object]) -> None:
        wall, cpu = time.perf_counter(), self.cpu_seconds()
        action()
        wall, cpu = time.perf_counter() - wall, self.cpu_seconds() - cpu
        click.echo(f"  {title}: {wall:.2f} s, {cpu:.2f} s of CPU (load {os.getloadavg()[0]:.0f})")


@contextmanager
def serving(*corpus: Path) -> Iterator[Teacher]:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        if corpus:
            installation.run("corpus", "add", *corpus)
        teacher = Teacher(installation)
        # The worker loads its model before the clock starts.
        first = installation.submit("first", LOOM)
        wait_until(lambda: teacher.call("GET", f"/checks/{first}").json()["finished_at"], 600)
        yield teacher


def prose(planted: PlantedSet) -> Iterator[str]:
    """Essays of Wikipedia's paragraphs, none twice and none from an article of the corpus."""
    seen, essay = set(), []
    for row in records(planted.data / "corpora/wikipedia-hi.jsonl.xz"):
        for line in [] if row["id"] in planted.corpus else row["text"].splitlines():
            if len(line.split()) >= 30 and line not in seen:
                seen.add(line)
                essay += [*line.split(), "\n"]
            if len(essay) - essay.count("\n") >= ESSAY_WORDS:
                yield " ".join(essay[: ESSAY_WORDS + essay[:ESSAY_WORDS].count("\n")])
                essay = []


def passage(text: str) -> str:
    return " ".join(text.split()[200 : 200 + PASSAGE_WORDS])


@dataclass
class Planted:
    """All start with the question, and 60% have a dictated passage. Every tenth has a passage of
    a classmate's, every tenth one of five sources, and every fiftieth is a classmate's whole."""

    essays: dict[str, str] = field(default_factory=dict)
    pairs: list[set[str]] = field(default_factory=list)

    @classmethod
    def of(cls, planted: PlantedSet, size: int) -> "Planted":
        made, own = cls(), list(islice(prose(planted), size))
        assert len(own) == size, f"the data has prose for {len(own)} essays"
        sources = [text for text in planted.corpus.values() if len(text.split()) > 400][:5]
        names = [f"Student {number:04}" for number in range(size)]
        for number, text in enumerate(own):
            added = [LOOM] if number % 5 < 3 else []
            if number % 10 == 3:
                added.append(passage(own[number - 1]))
            if number % 10 == 6:
                added.append(passage(sources[number // 10 % len(sources)]))
            if number % 50 == 9:
                text = own[number - 1]
            if number % 10 == 3 or number % 50 == 9:
                made.pairs.append({names[number - 1], names[number]})
            made.essays[names[number]] = "\n".join([QUESTION, *added, text])
        return made


@click.group()
def main() -> None:
    pass


@main.command()
@DATA
@click.option("--essays", "sizes", type=int, multiple=True, default=[200, 2000], show_default=True)
def speed(data: Path, sizes: tuple[int, ...]) -> None:
    """From the upload of a ZIP until every report is up to date, against the planted corpus."""
    planted = PlantedSet(data)
    for size in sizes:
        with serving(planted.corpus_file) as teacher:
            click.echo(f"{size} essays")
            time_class(teacher, Planted.of(planted, size + 1))


def time_class(teacher: Teacher, made: Planted) -> None:
    url = teacher.new_class("class")
    teacher.call("PUT", f"{url}/template", fields={"file": ("question.txt", QUESTION.encode())})
    late, own = made.essays.popitem()
    teacher.timed("the class", lambda: teacher.hand_in(url, made.essays))
    groups = [g for g in teacher.listed(f"{url}/groups") if g["kind"] == "shared-text"]
    found = sum(any(pair <= set(group["students"]) for group in groups) for pair in made.pairs)
    click.echo(f"  {found} of {len(made.pairs)} planted pairs are in a group; {len(groups)} groups")

    started, copied = now(), f"{own}\n{passage(made.essays['Student 0004'])}"
    teacher.timed("a late essay", lambda: teacher.hand_in(url, {late: copied}, 0.1))
    with teacher.installation.session() as session:
        again = session.scalar(select(func.count()).where(Check.finished_at > started))
    click.echo(f"  earlier reports made again: {again - 1}")
    for path in ("submissions", "table.csv", "reports.zip"):
        teacher.timed(path, lambda path=path: teacher.call("GET", f"{url}/{path}"))
    click.echo(f"  the worker's peak memory: {teacher.peak_megabytes()} MB")


@main.command()
@DATA
def honest(data: Path) -> None:
    """Essays on one topic, against one another and the planted corpus."""
    with serving(PlantedSet(data).corpus_file) as teacher:
        for language in ("hi", "en"):
            rows = records(SETS / f"honest-{language}.jsonl")
            url = teacher.new_class(language)
            teacher.hand_in(url, {f"Student {n:04}": row["text"] for n, row in enumerate(rows)})
            scores = list(teacher.scores(url).values())
            median, most = statistics.median(scores), max(scores)
            click.echo(f"{language}: {len(scores)} essays, median {median:.1%}, highest {most:.1%}")
            teacher.call("DELETE", url)


@main.command()
@DATA
def order(data: Path) -> None:
    """One upload against many. Pairs of reworded or translated sentences are dealt out."""
    pairs = [(row["source"], row["reused"]) for row in records(SETS / "reuse.jsonl")]
    dpil = (row for row in records(data / "pairs/dpil-hi.jsonl") if row["fold"] == 1)
    pairs += [(row["a"], row["b"]) for row in islice(dpil, 120)]
    chance = random.Random(2)
    names = [f"Student {number:04}" for number in range(60)]
    essays = dict.fromkeys(names, "")
    for sides in pairs:
        for name, side in zip(chance.sample(names, 2), sides, strict=True):
            essays[name] += f"{side}\n"
    with serving() as teacher:
        outcomes = []
        for uploads in ([names], [names[:19:-1], *([name] for name in names[:20])]):
            url = teacher.new_class("class")
            for some in uploads:
                teacher.hand_in(url, {name: essays[name] for name in some}, 0.1)
            outcomes.append(teacher.scores(url))
            teacher.call("DELETE", url)
    gaps = Counter(round(abs(outcomes[0][name] - outcomes[1][name]), 3) for name in names)
    click.echo(f"median similarity {statistics.median(outcomes[0].values()):.0%}")
    click.echo(f"{gaps[0]} of {len(names)} score the same; the largest gap is {max(gaps):.1%}")


if __name__ == "__main__":
    main()
