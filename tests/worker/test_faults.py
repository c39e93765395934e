"""The short version of `benchmarks.faults`: each fault once, in the middle of a batch."""

import json
import os
import signal
import socket

import pytest
from celery import Celery
from sqlalchemy import func, select, update
from tests.installation import Installation
from tests.servers import wait_until
from tests.texts import CHESS, COMET, LOOM, RIVER

from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, delete_checks, submit_text
from milaan_store.checks.search import Search
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.models import Priority
from milaan_store.users.models import User
from milaan_store.webhooks.models import Announcement

CHECKS_A_FAULT = 3


def served_queues(milaan):
    """As Celery's own tools, such as Flower, see them."""
    with Celery(broker=milaan.redis.url, set_as_current=False) as tool:
        answers = tool.control.inspect(timeout=60, limit=3 * milaan.worker_count).active_queues()
    return [queue for queues in answers.values() for queue in queues]


def embedded_faults(milaan):
    yield milaan.kill_pool
    yield lambda: milaan.fill_disk(1)
    yield milaan.delete_indexes
    yield milaan.kill_everything


def scaled_out_faults(milaan):
    yield milaan.kill_worker
    yield milaan.redis.flush
    yield lambda: milaan.take_redis_down(1)
    yield milaan.restart_postgresql
    yield milaan.kill_web


@pytest.mark.parametrize(
    ("workers", "faults"),
    [(0, embedded_faults), (2, scaled_out_faults)],
    ids=["embedded", "scaled"],
)
def test_every_accepted_check_gets_exactly_one_result(tmp_path, workers, faults):
    corpus = tmp_path / "corpus.jsonl"
    records = [{"id": "river", "text": RIVER}, {"id": "comet", "text": COMET}]
    corpus.write_text("\n".join(map(json.dumps, records)))

    with Installation(tmp_path, workers, MILAAN_LEASE_SECONDS="5") as milaan:

        def checks_with(*statuses):
            with milaan.session() as session:
                return session.scalar(select(func.count()).where(Check.status.in_(statuses)))

        milaan.run("corpus", "add", corpus)
        accepted = []
        for fault in faults(milaan):
            done = checks_with("done")
            accepted += [milaan.submit("essay", f"{CHESS} {RIVER}") for _ in range(CHECKS_A_FAULT)]
            wait_until(lambda: checks_with("running", "done") > done)  # noqa: B023
            accepted.append(milaan.submit("essay", f"{CHESS} {RIVER}"))
            fault()
        # A deletion and an addition reach every worker before its next check.
        wait_until(lambda: not checks_with("queued", "running"))
        corpus.write_text(json.dumps({"id": "river", "text": LOOM}))
        milaan.run("corpus", "add", corpus)
        later = [milaan.submit("later", text) for text in (RIVER, LOOM)]
        wait_until(lambda: not checks_with("queued", "running"))

        assert checks_with("done") == len(set(accepted + later)) == len(accepted + later)
        reports = [milaan.request("GET", f"/checks/{id_}")["report"] for id_ in accepted + later]
        assert [len(report["matches"]) for report in reports] == [1] * len(accepted) + [0, 1]
        assert {report["documents_searched"] for report in reports} == {2}
        assert "नर्मदा" not in milaan.log()
        if workers:
            assert {queue["name"] for queue in served_queues(milaan)} == set(Lane)


def test_work_ends_when_it_is_deleted_or_passes_a_limit(tmp_path):
    """Each job hangs on an address that never answers, so that speed plays no part."""
    settings = {"MILAAN_TASK_SECONDS": "5", "MILAAN_ALLOWED_NETWORKS": "127.0.0.1"}
    with socket.create_server(("127.0.0.1", 0)) as silent, Installation(tmp_path, **settings) as m:
        silent.settimeout(120)
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        collection = m.request("POST", "/collections", {"name": "pages"})["id"]
        job = m.request("POST", f"/collections/{collection}/imports", {"url": url})["id"]
        with silent.accept()[0]:
            m.request("POST", f"/imports/{job}/cancel", {})
            wait_until(lambda: f"imports {job}: stopped" in m.log())

        webhook = m.request("POST", "/webhooks", {"url": url})["id"]
        m.request("POST", f"/webhooks/{webhook}/ping", {})
        wait_until(lambda: "announcements 1: failed: time-limit" in m.log())
        with m.session() as session:
            assert session.get_one(Announcement, 1).attempts == 1


def test_a_job_that_does_not_end_holds_up_no_other_member(tmp_path, monkeypatch):
    """The process at the first thesis is frozen, so that speed plays no part."""
    monkeypatch.setenv("MILAAN_HOME", str(tmp_path / "web"))
    (scratch := tmp_path / "scratch").mkdir()
    with Installation(tmp_path, MILAAN_LEASE_SECONDS="600", TMPDIR=str(scratch)) as milaan:
        theses = [milaan.submit("thesis", f"{CHESS} {RIVER} " * 2000) for _ in range(2)]

        def freeze():
            # Under the write lock, which the frozen process then cannot be holding.
            at_work = update(Check).filter_by(stage="checking").values(progress=0)
            with milaan.session() as session:
                if worker := session.scalar(at_work.returning(Check.worker)):
                    os.kill(process_id := int(worker.rpartition("/")[2]), signal.SIGSTOP)
                    return process_id
            return None

        frozen = wait_until(freeze)
        try:
            with milaan.session() as session:
                session.add(other := User(name="other"))
                session.flush()
                options = CheckOptions(Search([], may_find_nothing=True), priority=Priority.CLASS)
                essay = submit_text(session, other, "essay", RIVER, options)
                session.commit()
                wait_until(lambda: session.refresh(essay) or essay.is_finished)
                states = [session.get_one(Check, id_).status for id_ in (*theses, essay.id)]
                assert states == ["running", "queued", "done"]
                delete_checks(session, theses)
                session.commit()
        finally:
            os.kill(frozen, signal.SIGCONT)
        wait_until(lambda: len(milaan.web.pool(Lane.BULK)) == 1)
    assert list(scratch.iterdir()) == []


def test_a_check_that_passes_the_memory_limit_fails_once(tmp_path):
    """The models alone need more than this limit."""
    source = tmp_path / "river.txt"
    source.write_text(RIVER, "utf-8")
    with Installation(tmp_path, MILAAN_TASK_MEMORY_MB="200") as milaan:
        milaan.run("corpus", "add", source)
        check_id = milaan.submit("thesis", f"{CHESS} {RIVER} " * 2000)
        wait_until(lambda: milaan.request("GET", f"/checks/{check_id}")["status"] == "failed")
        with milaan.session() as session:
            check = session.get_one(Check, check_id)
        assert (check.error_code, check.attempts) == ("memory-limit", 1)
