from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_engine.report import percent
from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.checks.models import Check
from milaan_store.jobs.models import Job
from milaan_store.users.models import User


class Verdict(StrEnum):
    FINE = "fine"
    DISCUSS = "discuss"
    PLAGIARISM = "plagiarism"


# What is shown as over 10%.
NEEDS_VERDICT_ABOVE = 0.105


def awaits_verdict(similarity: float | None) -> bool:
    return similarity is not None and similarity > NEEDS_VERDICT_ABOVE


class Review(Base):
    """What a person made of a check."""

    __tablename__ = "reviews"

    check_id: Mapped[int] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True
    )
    # A `Choices`, as a dictionary.
    choices: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # By `choices.entry_keys`: when each exclusion was made, by whom and why.
    record: Mapped[dict[str, Any] | None]
    verdict: Mapped[str | None] = mapped_column(index=True)
    note: Mapped[str] = mapped_column(default="")
    reviewed_at: Mapped[datetime | None]
    # The check's, when the verdict was given.
    similarity: Mapped[float | None]

    def moved_from(self, similarity: float | None) -> float | None:
        """The similarity at the verdict, if another is shown by now."""
        if self.verdict is None or self.similarity is None or similarity is None:
            return None
        return None if percent(self.similarity) == percent(similarity) else self.similarity


class ShareLink(Base):
    """Shows a report as it stood when the link was made, less what has been withdrawn since."""

    __tablename__ = "share_links"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    check_id: Mapped[int] = mapped_column(ForeignKey("checks.id", ondelete="CASCADE"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]
    # Offsets, keys and counts, never words.
    snapshot: Mapped[dict[str, Any]] = mapped_column(deferred=True)

    check: Mapped[Check] = relationship()


class Export(Job):
    """A PDF. It quotes sources, so it lives for minutes, and no longer than any of them."""

    __tablename__ = "exports"

    check_id: Mapped[int] = mapped_column(ForeignKey("checks.id", ondelete="CASCADE"), index=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    # What to typeset, in the reader's language. The PDF takes its place.
    printout: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    pdf: Mapped[bytes | None] = mapped_column(deferred=True)

    owner: Mapped[User] = relationship()
    check: Mapped[Check] = relationship()
    sources: Mapped[list["ExportedSource"]] = relationship(passive_deletes=True)


class ExportedSource(Base):
    __tablename__ = "exported_sources"

    export_id: Mapped[int] = mapped_column(
        ForeignKey("exports.id", ondelete="CASCADE"), primary_key=True
    )
    # As in `StoredMatch.source`.
    source: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    # Only its course and date are told.
    is_pooled: Mapped[bool] = mapped_column(default=False, server_default=false())
