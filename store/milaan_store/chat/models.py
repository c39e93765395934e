from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.jobs.models import Job
from milaan_store.worded import WordedJson


class Conversation(Base):
    __tablename__ = "conversations"
    __table_args__ = (Index(None, "owner_id", "updated_at"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    # The one collection that its texts are checked against; None is all of them.
    collection_id: Mapped[int | None] = mapped_column(
        ForeignKey("collections.id", ondelete="SET NULL"), index=True
    )
    updated_at: Mapped[datetime] = mapped_column(default=now)

    turns: Mapped[list["Turn"]] = relationship(
        order_by="Turn.id", cascade="all, delete-orphan", passive_deletes=True
    )


class Turn(Base):
    """A message and its answer.

    It holds no document's text. The answer is made when it is shown, from the checks
    that the turn refers to, so whatever is deleted or unshared leaves the chat by itself.
    """

    __tablename__ = "turns"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[int] = mapped_column(
        ForeignKey("conversations.id", ondelete="CASCADE"), index=True
    )
    # The typed words of a request. None for a button, a text or a file.
    said: Mapped[str | None]
    request: Mapped[str]
    # Ids and numbers that the answer needs.
    arguments: Mapped[dict[str, Any]] = mapped_column(WordedJson, default=dict)
    # The request is still to be carried out, once its checks have finished.
    waiting: Mapped[bool] = mapped_column(default=False)
    idempotency_key: Mapped[str | None] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    subjects: Mapped[list["Subject"]] = relationship(
        order_by="Subject.check_id", cascade="all, delete-orphan", passive_deletes=True
    )


class Subject(Base):
    """A check that a turn is about."""

    __tablename__ = "turn_subjects"

    turn_id: Mapped[int] = mapped_column(
        ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True
    )
    check_id: Mapped[int] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # Also the further documents that came out of its upload.
    with_siblings: Mapped[bool] = mapped_column(default=True)


class Comparison(Job):
    """What checks that were not made together share. Their own reports stay as they are."""

    __tablename__ = "comparisons"

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    # Each a `StoredMatch` as a dictionary: offsets and ids, never words.
    matches: Mapped[list[dict[str, Any]] | None] = mapped_column(deferred=True)
