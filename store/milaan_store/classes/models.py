from typing import Any

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Job


class Assignment(Job):
    """Its collection holds its name, its texts and who may read them.

    As a job, it brings the reports up to date with the class. Every change queues it again.
    """

    __tablename__ = "assignments"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), unique=True
    )
    names_hidden: Mapped[bool] = mapped_column(default=False)
    # The documents that hold the question paper.
    template_ids: Mapped[list[int]] = mapped_column(default=list)
    # The collection's revision and keys when the job last looked, to tell what has gone since.
    revision: Mapped[int] = mapped_column(default=0)
    keys: Mapped[list[int]] = mapped_column(default=list, deferred=True)

    collection: Mapped[Collection] = relationship(lazy="joined", innerjoin=True)

    @property
    def name(self) -> str:
        return self.collection.name


class Submission(Base):
    """One file of one student. A file that could not be read has a failed check and no document."""

    __tablename__ = "submissions"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), index=True
    )
    document_id: Mapped[int | None] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), index=True
    )
    # None once someone has deleted the check; the assignment's job then removes the rest.
    check_id: Mapped[int | None] = mapped_column(
        ForeignKey("checks.id", ondelete="SET NULL"), index=True
    )
    # The same for all of one student's files, and random: it stands for a hidden name.
    code: Mapped[int]
    student: Mapped[str]
    # Who the upload said that it was from. Corrections leave it, so they outlive a new upload.
    identity: Mapped[str]
    file: Mapped[str]
    # What else the upload said, such as a form's roll number.
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # The report allows for every classmate's text up to this key.
    knows_key: Mapped[int] = mapped_column(BigInteger, default=0)
    # A `Summary` as a dictionary, once it has been checked.
    summary: Mapped[dict[str, Any] | None]

    check: Mapped[Check] = relationship()


class HandIn(Job):
    """An upload on its way into an assignment."""

    __tablename__ = "hand_ins"

    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), index=True
    )
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("uploads.id"), index=True)
    is_template: Mapped[bool] = mapped_column(default=False)
    # Whose files these are, if the teacher said.
    student: Mapped[str | None]
    added: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    unreadable: Mapped[int] = mapped_column(default=0)
