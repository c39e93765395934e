"""A chat beside others' work: python -m benchmarks.lanes --data FOLDER [--workers 2]

While Hindi Wikipedia is imported and a feed hangs, a member pastes 1,000 words into the chat, over
and over, and polls as the page does: first while another's class of 2,000 is read, and then 20
times while its essays are checked.
"""

import argparse
import os
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from benchmarks.classes import Planted, Teacher
from benchmarks.planted_set import PlantedSet
from benchmarks.scale import thousand_word_texts
from benchmarks.users import PASSWORD, Visitor, prepare
from sqlalchemy import func, select
from tests.installation import Installation

from milaan_store.checks.models import Check
from milaan_store.corpus.collections import create_collection
from milaan_store.imports.models import Import
from milaan_store.imports.operations import submit_import
from milaan_store.newsroom.feeds import add_feed
from milaan_store.users.models import User
from milaan_store.users.operations import administrator

MOST_WHILE_READ = 60


def start_import_and_feed(milaan: Installation, corpus: Path, feed: str) -> None:
    """The import is a third member's, so that it takes turns with the class."""
    with milaan.session() as session, corpus.open("rb") as file:
        session.add(librarian := User(name="librarian"))
        session.flush()
        wikipedia = create_collection(session, librarian, "wikipedia")
        submit_import(session, librarian, wikipedia, corpus.name, file)
        wire = create_collection(session, administrator(session), "wire", kind="newsroom")
        add_feed(session, administrator(session), wire, feed, minutes=1)
        session.commit()


def progress(milaan: Installation) -> tuple[int, int]:
    """How many essays are checked, and how many articles imported."""
    with milaan.session() as session:
        done = select(func.count()).where(Check.document_id.is_not(None), Check.status == "done")
        return session.scalar(done), session.scalar(select(Import.added))


def chat_beside(milaan: Installation, visitor: Visitor, early: list[str], texts: list[str]) -> None:
    """The `early` ones are sent until the first essay is checked."""
    waits: dict[str, list[float]] = {"read": [], "checked": []}
    started = time.monotonic()
    while texts:
        essays, articles = progress(milaan)
        if not (essays or early):
            raise SystemExit("No essay of the class was checked meanwhile.")
        sent = time.monotonic()
        assert "/reports/" in visitor.chat((texts if essays else early).pop())
        waits["checked" if essays else "read"].append(wait := visitor.answered_at - sent)
        print(f"At {sent - started:.0f} s, {essays:,} essays, {articles:,} articles: {wait:.1f} s")
    for stage, seconds in waits.items():
        median, high = np.percentile(seconds, [50, 95])
        print(
            f"While the class is {stage}, {len(seconds)} chats from Send to the card: "
            f"median {median:.1f} s, 95th percentile {high:.1f} s, longest {max(seconds):.1f} s"
        )


def megabytes(milaan: Installation) -> int:
    """A page that processes share counts once."""
    ids = [id_ for process in milaan.processes for id_ in process.process_ids()]
    rollups = [Path(f"/proc/{id_}/smaps_rollup").read_text() for id_ in ids]
    return sum(int(rollup.split("Pss:")[1].split()[0]) for rollup in rollups) >> 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--essays", type=int, default=2000)
    parser.add_argument("--chats", type=int, default=20)
    options = parser.parse_args()
    print(f"Load average before: {os.getloadavg()[0]:.1f}")
    planted = PlantedSet(options.data)
    essays = Planted.of(planted, options.essays).essays
    with (
        ThreadPoolExecutor(1) as background,
        socket.create_server(("127.0.0.1", 0)) as silent,
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), options.workers, MILAAN_ALLOWED_NETWORKS="127.0.0.1") as milaan,
    ):
        # Submitting sends its message by this process's own settings.
        os.environ.update(milaan.settings, MILAAN_HOME=f"{folder}/web")
        prepare(milaan, planted, ["student"])
        print(f"Memory of all processes, at rest: {megabytes(milaan):,} MB")
        visitor = Visitor(f"http://127.0.0.1:{milaan.port}", "student", [], float("inf"))
        visitor.open("sign-in page", "/sign-in")
        visitor.open("signing in", "/sign-in", name="student", password=PASSWORD)

        feed = f"http://127.0.0.1:{silent.getsockname()[1]}/feed"
        start_import_and_feed(milaan, options.data / "corpora/wikipedia-hi.jsonl.xz", feed)
        teacher = Teacher(milaan)
        background.submit(teacher.hand_in, teacher.new_class("class"), essays)
        early = list(islice(cycle(essays.values()), MOST_WHILE_READ))
        chat_beside(milaan, visitor, early, thousand_word_texts(planted, options.chats))
        print(f"Memory of all processes, at work: {megabytes(milaan):,} MB")


if __name__ == "__main__":
    main()
