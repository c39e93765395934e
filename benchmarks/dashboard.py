"""Opens the dashboard over many checks. Their rows are generated; no text is checked."""

import os
import random
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import click
from sqlalchemy.orm import Session
from tests.dashboard.filling import add_checks

from milaan_store.accounts import tickets
from milaan_store.base import now
from milaan_store.classes.assignments import create_assignment
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.db import transaction
from milaan_store.schema import migrate
from milaan_store.users.models import User
from milaan_store.users.operations import administrator
from milaan_web.app import create_app

SOURCES, ASSIGNMENTS, DAYS, RUNS = 30_000, 200, 365, 7


def fill(session: Session, user: User, count: int) -> None:
    """The viewer may read them all. A check has three sources on average; a few are popular."""
    chance = random.Random(1)
    corpus = create_collection(session, user, "Wikipedia")
    documents = [NewDocument(f"लेख {n}", "नदी बहती है।", sentences=[]) for n in range(SOURCES)]
    keys = [added.key for added in add_documents(session, corpus, documents)]
    classes = [create_assignment(session, user, f"Class {n}") for n in range(ASSIGNMENTS)]
    started, checks = now() - timedelta(DAYS), []
    for number in range(count):
        failed, judged = chance.random() < 0.01, chance.random() < 0.3
        used = {keys[int(SOURCES * chance.random() ** 4)] for _ in range(chance.randint(0, 6))}
        own_class = classes[number * ASSIGNMENTS // count].collection_id
        checks.append(
            {
                "owner_id": user.id,
                "name": f"विद्यार्थी {number} · निबंध.docx",
                "collection_id": own_class if number % 4 else None,
                "created_at": started + timedelta(DAYS * (number / count) ** 0.7),
                "status": "failed" if failed else "done",
                "similarity": None if failed else chance.random() ** 5,
                "search": {"collection_ids": None, "extra": [], "skip_document_ids": [number]},
                "verdict": "fine" if judged and not failed else None,
                "sources": [] if failed else [(key, corpus.id) for key in used],
            }
        )
    add_checks(session, checks)


@click.command()
@click.option("--checks", "count", default=100_000, show_default=True)
def main(count: int) -> None:
    """Times the whole request in this process. Set MILAAN_DATABASE_URL for an empty PostgreSQL."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MILAAN_HOME"] = str(Path(folder))
        migrate()
        with transaction() as session:
            user = administrator(session)
            fill(session, user, count)
            ticket = tickets.issue(session, user, tickets.Purpose.SIGN_IN)
        client = create_app().test_client()
        with client.session_transaction() as cookie:
            cookie["_user_id"] = ticket
        month = (now() - timedelta(30)).date()
        for address in (
            "/dashboard",
            f"/dashboard?from={month}",
            "/dashboard?collection=1",
            "/dashboard?collection=2",
            "/dashboard/reports?band=9",
            "/dashboard/reports?state=awaiting",
            "/api/v1/dashboard",
            "/api/v1/dashboard/reports.csv",
        ):
            walls, cpus = [], []
            for _ in range(RUNS):
                wall, cpu = time.perf_counter(), time.process_time()
                assert client.get(address).status_code == 200
                walls.append(time.perf_counter() - wall)
                cpus.append(time.process_time() - cpu)
            wall, cpu = statistics.median(walls), statistics.median(cpus)
            click.echo(
                f"{address}: median {wall:.3f} s, {cpu:.3f} s of CPU; first {walls[0]:.3f} s"
            )
        click.echo(f"load {os.getloadavg()[0]:.0f}")


if __name__ == "__main__":
    main()
