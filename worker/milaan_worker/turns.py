"""A member's turn in a lane: what one Celery task does."""

import time
from typing import Any

from milaan_store.db import transaction
from milaan_store.jobs import lanes, leases
from milaan_store.jobs.broker import send
from milaan_store.jobs.lanes import Head, Lane
from milaan_store.jobs.models import Job
from milaan_worker import runner
from milaan_worker.attempt import TURN_SECONDS, Attempt

# A job that runs for longer may get a spare process beside it, which must load the models.
LONG_SECONDS = 10


def take_turn(kind: type[Job], job_id: int, processes: int | None) -> list[Attempt[Any]]:
    """Runs the job and, in the bulk lane, those of its kind behind it that fit into the turn.

    With one job a turn, each of a ZIP's 400 small pieces would wait for another member's large job.
    No member gets more than `processes` of this worker's, so a spare one is for the others.
    """
    started = time.monotonic()
    made: list[Attempt[Any]] = []
    while True:
        taken, attempts = runner.take(kind, job_id, _barred(processes))
        if taken is None:
            return made
        # Before the work, so that a free process can start on the member's next job.
        following, others_wait = _pass_on(taken)
        runner.run(attempts)
        made += attempts
        seconds = time.monotonic() - started
        if seconds > LONG_SECONDS:
            # A spare process may have turned that message away.
            _pass_on(taken)
        goes_on = taken.lane == Lane.BULK and others_wait and seconds < TURN_SECONDS
        if not (goes_on and following and following.kind == taken.kind):
            return made
        job_id = following.id


def _barred(processes: int | None) -> set[int]:
    if not processes:
        return set()
    with transaction() as session:
        holders = leases.holders(session, runner.worker_name())
    holders.pop(runner.process_name(), None)
    members = list(holders.values())
    return {member for member in members if members.count(member) >= processes}


def _pass_on(taken: Head) -> tuple[Head | None, bool]:
    """Sends the next of its line. Gives that, and whether another line waits in the lane."""
    with transaction() as session:
        heads = {head.member: head for head in lanes.heads(session) if head.lane == taken.lane}
    if following := heads.pop(taken.member, None):
        send([following])
    return following, bool(heads)
