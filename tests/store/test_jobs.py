from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import literal, select, update
from tests.servers import on_both_databases

from milaan_engine.errors import MilaanError
from milaan_store import db
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, submit_text
from milaan_store.corpus.collections import ensure_collection
from milaan_store.imports.addresses import submit_address
from milaan_store.jobs import lanes, leases
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.models import Priority, job_kinds
from milaan_store.jobs.operations import cancel, retry

pytestmark = on_both_databases


@pytest.fixture
def submit(session, admin):
    def submit(count=1, **options):
        made = [
            submit_text(session, admin, "a", "पाठ", CheckOptions(**options)) for _ in range(count)
        ]
        session.commit()
        return made

    return submit


def take(worker="w", batch=1):
    """None if no check waits."""
    unit = leases.Batch(batch, literal(1), dict.fromkeys(Lane, batch))
    with db.transaction() as session:
        for head in lanes.heads(session):
            return leases.claim(session, Check, head.id, worker, unit)[1]
    return None


def holds(job):
    with db.transaction() as session:
        return leases.write_if_held(session, job)


def let_leases_run_out(session):
    session.execute(update(Check).values(due_at=now() - timedelta(seconds=1)))
    session.commit()


def sweep(session):
    leases.take_back_expired(session)
    session.commit()
    session.expire_all()


def test_racing_workers_never_share_a_job(submit):
    checks = submit(40)

    def work(name):
        return [job.id for jobs in iter(lambda: take(name, 3), None) for job in jobs]

    with ThreadPoolExecutor(4) as pool:
        taken = [id_ for ids in pool.map(work, "abcd") for id_ in ids]
    assert sorted(taken) == [check.id for check in checks]


def test_a_chat_check_goes_ahead_and_is_not_batched_with_bulk_work(submit):
    submit(3, priority=Priority.BULK)
    (chat,) = submit(priority=Priority.INTERACTIVE)
    assert [job.id for job in take(batch=8)] == [chat.id]


def test_a_deferred_job_joins_the_back_of_the_line(session, submit):
    deferred, awaited = submit(2)
    deferred.due_at = now()
    session.commit()
    assert [take()[0].id, take()[0].id] == [awaited.id, deferred.id]


def test_a_worker_that_lost_its_lease_cannot_write(session, submit):
    submit()
    (slow,) = take("slow")
    sweep(session)
    assert holds(slow) and take() is None

    let_leases_run_out(session)
    sweep(session)
    (second,) = take("second")
    assert not holds(slow) and holds(second)


def test_a_renewed_lease_is_kept(session, submit):
    submit()
    (job,) = take()
    let_leases_run_out(session)
    leases.renew(session, "w", [job])
    sweep(session)
    assert holds(job)


def test_after_a_death_each_job_runs_alone_and_only_the_killer_fails(session, submit):
    killer, innocent = submit(2)
    assert len(take(batch=8)) == 2
    for _ in range(Check.max_attempts - 1):
        leases.take_back_from(session, "w", died=True)
        session.commit()
        assert [job.id for job in take(batch=8)] == [killer.id]
    leases.take_back_from(session, "w", died=True)
    sweep(session)
    assert (killer.status, killer.error_code) == ("failed", "worker-died")
    assert [job.id for job in take(batch=8)] == [innocent.id]


def test_a_planned_stop_costs_no_attempt(session, submit):
    (check,) = submit()
    take("w/7")
    leases.take_back_from(session, "w", died=False)
    sweep(session)
    assert (check.status, check.attempts) == ("queued", 0)


def test_cancel_voids_the_attempt_and_retry_queues_again(session, submit):
    (check,) = submit()
    (job,) = take()
    cancel(session, check)
    session.commit()
    assert (check.status, check.error_code) == ("failed", "cancelled") and not holds(job)
    retry(session, check)
    session.commit()
    assert [(job.id, job.error) for job in take()] == [(check.id, None)]


def test_a_message_is_sent_after_the_commit_and_not_after_a_rollback(session, admin, home):
    def messages():
        return len(list(home.glob("broker/*.msg")))

    submit_text(session, admin, "a", "पाठ")
    session.rollback()
    session.commit()
    submit_text(session, admin, "b", "पाठ")
    assert messages() == 0
    session.commit()
    assert messages() == 1


def test_one_idempotency_key_makes_one_check_even_in_a_race(session, admin):
    def send(_):
        with db.transaction() as own:
            return submit_text(own, admin, "a", "पाठ", CheckOptions(idempotency_key="k")).id

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(8))) == set(session.scalars(select(Check.id)))
    assert len(session.scalars(select(Check.id)).all()) == 1


def test_every_kind_of_job_has_a_member(session):
    for kind in job_kinds().values():
        assert session.scalars(select(lanes.member_of(kind.__table__), kind.id)).all() == []


def test_each_member_has_one_line_in_a_lane(session, admin, member, submit):
    pupil, _ = submit(2, priority=Priority.CLASS)
    chat, _ = submit(2, priority=Priority.INTERACTIVE)
    long = submit_text(session, member, "thesis", "पाठ " * 6000)
    added = submit_address(session, member, ensure_collection(session, member), "http://a.test/")
    assert [(head.kind, head.id, head.lane, head.member) for head in lanes.heads(session)] == [
        ("checks", chat.id, "interactive", admin.id),
        ("checks", long.id, "bulk", member.id),
        ("checks", pupil.id, "bulk", admin.id),
        ("imports", added.id, "network", member.id),
    ]


def test_a_limit_fails_a_lone_job_at_once_and_parts_a_batch(session, submit):
    greedy, innocent = submit(2)
    for held in (2, 1):
        assert len(take("w/7", batch=8)) == held
        leases.give_up(session, "w/7", MilaanError("Too long.", "time-limit"))
        sweep(session)
    assert (greedy.error_code, innocent.status) == ("time-limit", "queued")
