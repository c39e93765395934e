import io
import json
from contextlib import contextmanager

import pytest
from sqlalchemy import func, select
from tests.servers import on_both_databases
from tests.texts import LOOM, RIVER

from milaan_store import db
from milaan_store.checks.operations import CheckOptions, submit_text
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.models import Content, Document
from milaan_store.imports.models import Import, ImportBatch
from milaan_store.imports.operations import cancel_import, retry_import, submit_import
from milaan_store.jobs import leases
from milaan_store.jobs.models import Priority
from milaan_store.uploads.models import Upload
from milaan_worker.attempt import Attempt, LostClaim
from milaan_worker.tasks.imports import run_import

pytestmark = on_both_databases


@pytest.fixture
def start(session, admin):
    def start(name, stream):
        job = submit_import(session, admin, ensure_collection(session, admin), name, stream)
        session.commit()
        return job

    return start


def lines(*records):
    return io.BytesIO("\n".join(json.dumps(record) for record in records).encode())


def many(count):
    return [{"id": f"d{number}", "text": f"पाठ {number}"} for number in range(count)]


def count(session, model):
    return session.scalar(select(func.count()).select_from(model))


def test_a_zip_is_imported_and_its_bad_file_named(session, start, work, zipped, check):
    job = start("old.zip", zipped({"a.txt": RIVER, "b.txt": "", "c.txt": LOOM}))
    work()
    assert (job.status, job.added, job.failed, job.progress, job.total) == ("done", 2, 1, 3, 3)
    assert [(f["name"], f["code"]) for f in job.failures] == [("old.zip/b.txt", "empty")]
    assert count(session, Upload) == count(session, ImportBatch) == 0
    assert check(LOOM)["matches"][0]["source"] == "old.zip/c.txt"


def test_an_import_cancelled_midway_resumes_with_nothing_lost_or_doubled(session, start, work):
    twice = {"id": "twice", "outlet": "Dainik"}
    records = [twice | {"text": RIVER}, *many(1100), twice | {"text": LOOM}]
    job = start("many.jsonl", lines(*records))

    class CancelledAfterOneStep(Attempt):
        @contextmanager
        def step(self):
            with super().step() as held:
                yield held
            cancel_import(session, job)
            session.commit()

    with db.transaction() as own:
        _, (claimed,) = leases.claim(own, Import, job.id, "w")
    with pytest.raises(LostClaim):
        run_import(CancelledAfterOneStep(claimed))
    work()
    assert (job.error_code, job.position, count(session, Document)) == ("cancelled", 1000, 0)

    retry_import(session, job)
    work()
    assert (job.status, job.added, job.replaced, job.unchanged) == ("done", 1101, 1, 0)
    assert session.scalar(select(Content.text).join(Document).filter_by(name="twice")) == LOOM


def test_a_chat_check_goes_ahead_of_an_import(session, admin, add, start, work):
    add(river=RIVER)
    start("many.jsonl", lines(*many(5)))
    chat = submit_text(session, admin, "a", RIVER, CheckOptions(priority=Priority.INTERACTIVE))
    work()
    assert (chat.documents_searched, count(session, Document)) == (1, 6)
