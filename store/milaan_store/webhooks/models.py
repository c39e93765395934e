from datetime import datetime
from typing import Any, ClassVar
from uuid import uuid4

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.jobs.models import Job
from milaan_store.users.models import User
from milaan_store.worded import WordedText


class Webhook(Base):
    """It hears only of what its owner may read."""

    __tablename__ = "webhooks"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    url: Mapped[str]
    secret: Mapped[str]
    events: Mapped[list[str]]
    # After a slow failure its other announcements wait, so that they do not hold up the workers.
    resting_until: Mapped[datetime | None]
    # Of the latest try, until one succeeds.
    error: Mapped[str | None] = mapped_column(WordedText)
    error_code: Mapped[str | None]
    # It answered 410, and hears nothing more until somebody tests it or resends.
    is_gone: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)

    owner: Mapped[User] = relationship()


class Announcement(Job):
    """One announcement to one address. It is deleted with whatever it names."""

    __tablename__ = "announcements"
    max_attempts: ClassVar[int] = 12

    webhook_id: Mapped[int] = mapped_column(
        ForeignKey("webhooks.id", ondelete="CASCADE"), index=True
    )
    # The same in every attempt, so that a receiver can tell a repeat.
    message_id: Mapped[str] = mapped_column(default=lambda: f"msg_{uuid4().hex}")
    event: Mapped[str]
    data: Mapped[dict[str, Any]]
    check_id: Mapped[int | None] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), index=True
    )
    story_id: Mapped[int | None] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), index=True
    )
    source_id: Mapped[int | None] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), index=True
    )

    webhook: Mapped[Webhook] = relationship()
