from datetime import datetime
from enum import IntEnum, StrEnum
from functools import cache
from typing import Any, ClassVar

from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import NEVER_REUSE_IDS, Base, all_tables, now
from milaan_store.worded import WordedText


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    # Also when cancelled, with the error code "cancelled".
    FAILED = "failed"


class Priority(IntEnum):
    """The lowest number goes first among one member's jobs. From LONG on, the lane is bulk."""

    INTERACTIVE = 0
    NORMAL = 1
    # A long text, or many files at once.
    LONG = 2
    CLASS = 3
    BULK = 4


class Job(Base):
    """Any model that a worker works on derives from this, and names its `__tablename__`."""

    __abstract__ = True
    __table_args__: Any = NEVER_REUSE_IDS
    max_attempts: ClassVar[int] = 5

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    status: Mapped[str] = mapped_column(default=Status.QUEUED, index=True)
    priority: Mapped[int] = mapped_column(default=Priority.NORMAL)
    attempts: Mapped[int] = mapped_column(default=0)
    # Names the present attempt. Only its holder may write progress or a result.
    claim: Mapped[str | None]
    worker: Mapped[str | None]
    # Queued: not to run before this. Running: the end of the lease.
    due_at: Mapped[datetime | None]
    stage: Mapped[str | None]
    progress: Mapped[int] = mapped_column(default=0)
    total: Mapped[int | None]
    error: Mapped[str | None] = mapped_column(WordedText)
    error_code: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]

    @property
    def is_finished(self) -> bool:
        return self.status in (Status.DONE, Status.FAILED)


@cache
def job_kinds() -> dict[str, type[Job]]:
    """By table name."""
    all_tables()
    return {kind.__tablename__: kind for kind in Job.__subclasses__()}


class Heartbeat(Base):
    """A live worker renews its row every few seconds."""

    __tablename__ = "heartbeats"

    worker: Mapped[str] = mapped_column(primary_key=True)
    started_at: Mapped[datetime] = mapped_column(default=now)
    seen_at: Mapped[datetime] = mapped_column(default=now)
