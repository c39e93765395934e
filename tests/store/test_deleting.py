"""Deleting what a worker is storing a result for, in the order that deadlocks PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text, update
from tests.servers import wait_until

from milaan_store import db
from milaan_store.checks.models import Check
from milaan_store.checks.operations import keep_check, submit_text
from milaan_store.corpus.collections import create_collection, delete_collection
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import Collection
from milaan_store.jobs import leases


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
@pytest.mark.parametrize("whole", [True, False])
def test_the_worker_finishes_and_the_deletion_goes_through(session, admin, whole):
    collection = create_collection(session, admin, "class")
    check = submit_text(session, admin, "essay", "नदी पहाड़ से बहती है।")
    document = keep_check(session, check, collection).document_id
    _, (job,) = leases.claim(session, Check, check.id, "worker")
    session.commit()

    def delete():
        with db.transaction() as deleter:
            if whole:
                delete_collection(deleter, collection)
            else:
                remove_documents(deleter, collection, [document])

    with ThreadPoolExecutor(1) as pool:
        with db.transaction() as worker:
            # So that PostgreSQL makes the deletion the loser.
            worker.execute(text("SET LOCAL deadlock_timeout = '10min'"))
            assert leases.write_if_held(worker, job, stage="storing")
            deleting = pool.submit(delete)
            wait_until(
                lambda: worker.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            )
            worker.execute(update(Collection).values(revision=Collection.revision + 1))
        deleting.result()
    assert session.scalars(select(Check.id)).all() == []
