"""Milaan's Celery app, as in `celery --app milaan_worker.app flower`."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from celery import Task

from milaan_engine.settings import current
from milaan_store.base import now
from milaan_store.jobs.broker import celery_app, task_name
from milaan_store.jobs.models import Job
from milaan_worker.logs import log_failure
from milaan_worker.registry import HANDLERS, SCHEDULE
from milaan_worker.turns import take_turn

app = celery_app()


def _work(kind: type[Job], task: Task, job_id: int) -> None:
    """No error reaches Celery, which would log and broadcast its message."""
    try:
        attempts = take_turn(kind, job_id, app.conf.worker_concurrency)
    except Exception as error:
        log_failure(f"{kind.__tablename__} {job_id}", error)
        return
    if again := [(one.again_in, one.job.id) for one in attempts if one.again_in is not None]:
        seconds, job_id = min(again)
        raise task.retry(args=[job_id], countdown=seconds)


def _upkeep(run: Callable[[], None], task: Task) -> None:
    try:
        run()
    except Exception as error:
        log_failure(task.name, error)


def _register(name: str, run: Callable[..., None], time_limit: int) -> None:
    # A job's row counts its attempts, since a count in a message would be lost with it.
    @app.task(
        name=name,
        bind=True,
        max_retries=None,
        time_limit=time_limit,
        Request="milaan_worker.limits:JobRequest",
    )
    def task(self: Task, *ids: int) -> None:
        run(self, *ids)


for _kind, _handler in HANDLERS.items():
    _limit = current().task_seconds * _handler.time_factor
    _register(task_name(_kind.__tablename__), partial(_work, _kind), _limit)

for _run, _seconds in SCHEDULE.items():
    _name = task_name(_run.__name__)
    _register(_name, partial(_upkeep, _run), current().task_seconds)
    app.conf.beat_schedule[_name] = {
        "task": _name,
        "schedule": _seconds,
        # Those that piled up while no worker ran are dropped.
        "options": {"expires": max(_seconds, 60)},
        # So that it is due at the start.
        "last_run_at": now() - timedelta(seconds=_seconds),
    }
