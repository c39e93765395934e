from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update
from tests.servers import on_both_databases

from milaan_store import db
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, submit_text
from milaan_store.jobs import leases, schedules
from milaan_store.jobs.models import Priority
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
    with db.transaction() as session:
        first = leases.most_urgent(session, [Check])
        return None if first is None else leases.claim(session, first, worker, batch)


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
        leases.take_back_from(session, "w", "crashed with SIGSEGV")
        session.commit()
        assert [job.id for job in take(batch=8)] == [killer.id]
    leases.take_back_from(session, "w", "crashed with SIGSEGV")
    sweep(session)
    assert (killer.status, killer.error_code) == ("failed", "worker-died")
    assert "SIGSEGV" in killer.error
    assert [job.id for job in take(batch=8)] == [innocent.id]


def test_a_planned_stop_costs_no_attempt(session, submit):
    (check,) = submit()
    take()
    leases.take_back_from(session, "w", None)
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


def test_periodic_work_falls_to_one_worker_a_period(session):
    assert schedules.due(session, {"poll": 60}) == ["poll"]
    assert [schedules.claim_turn(session, "poll", 60) for _ in range(2)] == [True, False]
    assert schedules.due(session, {"poll": 60}) == []
