"""The short version of `benchmarks.faults`: each fault once, in the middle of a batch."""

import json

import pytest
from sqlalchemy import func, select
from tests.installation import Installation
from tests.servers import wait_until
from tests.texts import CHESS, COMET, LOOM, RIVER

from milaan_store.checks.models import Check

CHECKS_A_FAULT = 3


def embedded_faults(milaan):
    yield milaan.kill_worker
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


def test_a_worker_that_hears_nothing_while_jobs_wait_is_replaced(tmp_path):
    source = tmp_path / "river.txt"
    source.write_text(RIVER, "utf-8")
    with Installation(tmp_path, 1) as milaan:
        milaan.run("corpus", "add", source)
        milaan.redis.stop()
        check_id = milaan.submit("essay", RIVER)
        wait_until(lambda: "got no message from the broker" in milaan.log())
        milaan.redis.start()
        report = wait_until(lambda: milaan.request("GET", f"/checks/{check_id}")["report"])
        assert report["similarity"] == 1
