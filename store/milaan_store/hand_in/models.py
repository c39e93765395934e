from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.classes.models import Assignment


class ClassLink(Base):
    """The link at which a class hands in, with the teacher's terms."""

    __tablename__ = "class_links"

    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True
    )
    # Stored as it is, since the teacher shows it again and again. It opens nobody's work.
    secret: Mapped[str] = mapped_column(unique=True)
    is_open: Mapped[bool] = mapped_column(default=True)
    closes_at: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=3)
    shows_reports: Mapped[bool] = mapped_column(default=False)
    shows_class_list: Mapped[bool] = mapped_column(default=False)

    assignment: Mapped[Assignment] = relationship()

    @property
    def has_run_out(self) -> bool:
        return self.closes_at is not None and self.closes_at <= now()

    @property
    def takes_work(self) -> bool:
        return self.is_open and not self.has_run_out


class Sender(Base):
    """Whoever holds one private link, or one identity at a platform.

    Her name is only in her submissions, and goes with them.
    """

    __tablename__ = "senders"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("class_links.assignment_id", ondelete="CASCADE"), index=True
    )
    digest: Mapped[str] = mapped_column(unique=True)
    identity: Mapped[str | None]

    link: Mapped[ClassLink] = relationship()
