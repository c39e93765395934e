"""One worker's go at one job. Whatever it writes is committed only while the claim is its own."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Generic

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.base import now
from milaan_store.db import transaction
from milaan_store.jobs.lanes import do_others_wait
from milaan_store.jobs.leases import write_if_held
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import J, failed, note_failed

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.5
# For how long one member's work goes on while another's waits, where it can be broken off.
TURN_SECONDS = 2


class TryLater(MilaanError):
    """A failure that may pass: the job is tried again, up to its `max_attempts`."""


class LostClaim(Exception):
    """The job was cancelled, deleted, or given to another worker."""


class Attempt(Generic[J]):
    def __init__(self, job: J) -> None:
        # The row as it was when it was claimed, in no session.
        self.job = job
        self.is_over = False
        # It is this attempt that ends the job, and nobody's cancelling or deleting.
        self.has_outcome = False
        # In how many seconds the job is due again, if this attempt put it back.
        self.again_in: float | None = None
        self._started_at = self._written_at = time.monotonic()
        self._stage: str | None = None

    def report(self, stage: str, progress: int = 0, total: int | None = None) -> None:
        """Cheap enough to call in a loop."""
        if stage != self._stage or time.monotonic() - self._written_at > REPORT_SECONDS:
            self._stage = stage
            with self._held(stage=stage, progress=progress, total=total):
                pass

    @contextmanager
    def step(self) -> Iterator[tuple[Session, J]]:
        """A checkpoint. Progress shows that the job is sound, so it gets its attempts back."""
        with self._held(attempts=1, error=None, error_code=None) as session:
            yield session, session.get_one(type(self.job), self.job.id)
        self.job.attempts = 1

    @contextmanager
    def aside(self) -> Iterator[Session]:
        """A write that shows no progress, and so earns no fresh attempts."""
        with self._held(attempts=self.job.attempts) as session:
            yield session

    @contextmanager
    def finish(self) -> Iterator[tuple[Session, J]]:
        cleared = dict.fromkeys(("claim", "stage", "error", "error_code"))
        with self._held(status=Status.DONE, finished_at=now(), **cleared) as session:
            self.has_outcome = True
            yield session, session.get_one(type(self.job), self.job.id)
        self.is_over = True
        log.info("%s %d: done", self.job.__tablename__, self.job.id)

    def fail(self, error: MilaanError) -> None:
        with suppress(LostClaim), self._held(**failed(error.message, error.code)) as session:
            self.has_outcome = True
            note_failed(session, type(self.job), [self.job.id])
        self.is_over = True
        log.info("%s %d: failed: %s", self.job.__tablename__, self.job.id, error.code)

    def defer(self, seconds: float, cause: MilaanError | None = None, **values: Any) -> None:
        """Wait for something else, setting the columns in `values`. Costs no attempt."""
        self._queue_again(seconds, self.job.attempts - 1, cause, **values)

    def gives_way(self) -> bool:
        """For work that resumes from its checkpoints. If True, the attempt has been deferred."""
        if time.monotonic() - self._started_at < TURN_SECONDS:
            return False
        with transaction() as session:
            others_wait = do_others_wait(session, self.job)
        if others_wait:
            self.defer(0)
        return others_wait

    def try_later(self, error: MilaanError, seconds: float) -> None:
        if self.job.attempts >= self.job.max_attempts:
            self.fail(error)
        else:
            self._queue_again(seconds, self.job.attempts, error)

    def _queue_again(
        self, seconds: float, attempts: int, cause: MilaanError | None, **values: Any
    ) -> None:
        with transaction() as session:
            is_held = write_if_held(
                session,
                self.job,
                status=Status.QUEUED,
                claim=None,
                attempts=attempts,
                due_at=now() + timedelta(seconds=seconds),
                error=cause and cause.message,
                error_code=cause and cause.code,
                **values,
            )
        self.again_in = seconds if is_held else None
        self.is_over = True

    @contextmanager
    def _held(self, **values: Any) -> Iterator[Session]:
        with transaction() as session:
            if not write_if_held(session, self.job, **values):
                self.is_over = True
                raise LostClaim
            yield session
        self._written_at = time.monotonic()
