from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.jobs.models import Job
from milaan_store.worded import WordedJson


class Upload(Base):
    """Lives as long as a row that it does not own refers to it by a foreign key."""

    __tablename__ = "uploads"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    # Whose storage it counts against.
    owner_id: Mapped[int | None]
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger, default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)


class UploadPart(Base):
    """Parts keep memory flat however large the file is."""

    __tablename__ = "upload_parts"

    upload_id: Mapped[int] = mapped_column(
        ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True, info={"owned": True}
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Piece(Job):
    """A ZIP entry or a few pages of an upload that is slow to read, for any worker to take."""

    __tablename__ = "pieces"

    upload_id: Mapped[int] = mapped_column(
        ForeignKey("uploads.id", ondelete="CASCADE"), index=True, info={"owned": True}
    )
    # What to read, and afterwards what was read, both as the worker encodes them.
    description: Mapped[dict[str, Any]]
    outcome: Mapped[list[dict[str, Any]] | None] = mapped_column(WordedJson, deferred=True)
