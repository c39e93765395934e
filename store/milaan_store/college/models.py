from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.checks.models import Check
from milaan_store.users.models import User


class Decision(StrEnum):
    UPHELD = "upheld"
    DISMISSED = "dismissed"


class Case(Base):
    """A report that its owner has referred to an integrity officer. It is erased with its check."""

    __tablename__ = "cases"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    check_id: Mapped[int] = mapped_column(ForeignKey("checks.id", ondelete="CASCADE"), unique=True)
    officer_id: Mapped[int | None] = mapped_column(
        ForeignKey("users.id", ondelete="SET NULL"), index=True
    )
    reason: Mapped[str]
    # The report as it was referred, as a share link keeps it.
    snapshot: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # Of the student's link.
    digest: Mapped[str | None] = mapped_column(unique=True)
    link_expires_at: Mapped[datetime | None]
    reply: Mapped[str | None]
    replied_at: Mapped[datetime | None]
    decision: Mapped[str | None]
    grounds: Mapped[str | None]
    decided_at: Mapped[datetime | None]

    check: Mapped[Check] = relationship()
    officer: Mapped[User | None] = relationship()
