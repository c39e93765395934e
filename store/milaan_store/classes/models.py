from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Job
from milaan_store.worded import WordedText


def _owned_by(column: str) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), index=True)


class Basis(StrEnum):
    """Why a document was taken for its student. Only the first four are certain."""

    PLATFORM = "platform"
    COLUMNS = "columns"
    TEACHER = "teacher"
    LINK = "link"
    # A row that has only a name, a number or an address.
    ROW = "row"
    FOLDER = "folder"
    FILE_NAME = "file-name"
    NOTHING = "nothing"


class Outcome(StrEnum):
    ADDED = "added"
    REPEATED = "repeated"
    # A further photo of an essay that was photographed page by page.
    PAGE = "page"
    # A student's file that has no text. It stands in the table.
    UNREADABLE = "unreadable"
    # A ZIP or a table that would not open, and that nothing gives to a student.
    REFUSED = "refused"
    # A by-product of an operating system.
    SKIPPED = "skipped"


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
    # The collection's revision, and the `state_of_sources`, when every report was last queued.
    revision: Mapped[int] = mapped_column(default=0)
    sources: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # When its provisional reports are made again, unless a further file comes first.
    waits_until: Mapped[datetime | None]
    # When the class was last summed up. Reports made since then lack its common text.
    summed_at: Mapped[datetime | None]
    # The other collections that it searches. None is all that its owner may read.
    collection_ids: Mapped[list[int] | None]
    web: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Each is a `Listed`, as a dictionary.
    class_list: Mapped[list[dict[str, Any]]] = mapped_column(default=list, deferred=True)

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
    # These six are its `Signature`. Corrections leave them, and so outlive a new upload.
    signed_as: Mapped[str]
    basis: Mapped[str]
    identity: Mapped[str]
    number: Mapped[str]
    mark: Mapped[str]
    # Empty once the teacher has taken it out of its group.
    team: Mapped[str | None]
    # An earlier release gave it to this student on a guess, which the teacher has yet to confirm.
    is_guessed: Mapped[bool] = mapped_column(default=False)
    hand_in_id: Mapped[int | None]
    path: Mapped[str]
    file: Mapped[str]
    origin: Mapped[str | None]
    # What else the upload said, such as a form's roll number.
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # A classmate's file has come or gone since its check was queued.
    is_provisional: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Its check is to be queued again, as soon as there is room.
    is_behind: Mapped[bool] = mapped_column(default=False)
    # A `Summary` as a dictionary, once it has been checked.
    summary: Mapped[dict[str, Any] | None]

    check: Mapped[Check] = relationship()

    @property
    def is_named(self) -> bool:
        is_corrected = self.student != self.signed_as
        return is_corrected or self.basis not in (Basis.FILE_NAME, Basis.NOTHING)


# Begins the identity of a student who came through a platform's launch.
LAUNCHED = "lti:"


def identity_of_sender(sender_id: int) -> str:
    return f"link:{sender_id}"


class HandIn(Job):
    """An upload on its way into an assignment."""

    __tablename__ = "hand_ins"

    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), index=True
    )
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("uploads.id"), index=True)
    is_template: Mapped[bool] = mapped_column(default=False)
    # Whose files these are, if the teacher said: a new student's name, or a student's code.
    student: Mapped[str | None]
    student_code: Mapped[int | None]
    # If a student sent it herself: her `Sender`, her roll number, and a digest of the files.
    sender_id: Mapped[int | None] = mapped_column(index=True)
    number: Mapped[str | None]
    digest: Mapped[str | None]
    # Who she is, if a platform vouched for her.
    identity: Mapped[str | None]
    # Each has its name, its headings, its `Columns`, and whether the teacher chose them.
    tables: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    added: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    unreadable: Mapped[int] = mapped_column(default=0)


class ReceiptLine(Base):
    """One file or row of an upload. It goes with its submission, whose text it may hold."""

    __tablename__ = "receipt_lines"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    hand_in_id: Mapped[int] = _owned_by("hand_ins.id")
    # For a repeat, the submission that it repeats.
    submission_id: Mapped[int | None] = _owned_by("submissions.id")
    path: Mapped[str]
    outcome: Mapped[str]
    error_code: Mapped[str | None]
    error: Mapped[str | None] = mapped_column(WordedText)
    # A `TableRow`, as a dictionary.
    row: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)

    submission: Mapped[Submission | None] = relationship()


class Change(Base):
    """One correction by the teacher: rename, join, split, or the answer same or different."""

    __tablename__ = "class_changes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = _owned_by("assignments.id")
    kind: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)

    moves: Mapped[list["Move"]] = relationship(order_by="Move.id", passive_deletes=True)
    answers: Mapped[list["Answer"]] = relationship(order_by="Answer.id", passive_deletes=True)


class Move(Base):
    """Whose a submission was before a change."""

    __tablename__ = "class_moves"

    id: Mapped[int] = mapped_column(primary_key=True)
    change_id: Mapped[int] = _owned_by("class_changes.id")
    submission_id: Mapped[int] = _owned_by("submissions.id")
    code: Mapped[int]
    student: Mapped[str]
    is_guessed: Mapped[bool]
    team: Mapped[str | None]


class Answer(Base):
    """Whether two submissions are one student's. The second may be another assignment's."""

    __tablename__ = "class_answers"

    id: Mapped[int] = mapped_column(primary_key=True)
    change_id: Mapped[int] = _owned_by("class_changes.id")
    first_id: Mapped[int] = _owned_by("submissions.id")
    second_id: Mapped[int] = _owned_by("submissions.id")
    is_same: Mapped[bool]
