from datetime import datetime, timedelta, timezone
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from milaan_engine.stories.times import IST, Published
from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.checks.models import Check
from milaan_store.corpus.models import KEY, Collection, Document
from milaan_store.jobs.models import Job, Status
from milaan_store.users.models import User
from milaan_store.worded import WordedText

# In the details of a feed's story: the first time of change that its entry gave, if it gave no
# time of publication; and that its article could not be fetched.
UPDATED, SUMMARY_ONLY = "updated", "summary_only"
# In the details of a story that is no longer as its outlet gave it.
EDITED = "edited_in_milaan"


def _owned_by(column: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), **options)


class Stage(StrEnum):
    """What a story has been through. A change to it, or to an earlier story, sends it back."""

    NEW = "new"
    # Its sentences have been looked through for boilerplate.
    SIFTED = "sifted"
    SIGNED = "signed"
    # The later stories that it may matter to have been sent back.
    ANNOUNCED = "announced"
    PLACED = "placed"


class Desk(Base):
    """What a newsroom calls its own. It has no row until somebody says."""

    __tablename__ = "desks"

    collection_id: Mapped[int] = _owned_by("collections.id", primary_key=True, autoincrement=False)
    outlets: Mapped[list[str]]
    # The tags of those that it subscribes to.
    agencies: Mapped[list[str]]


class Story(Base):
    """A document of a newsroom, in its present version. New text makes a new row."""

    __tablename__ = "stories"
    __table_args__ = (
        Index(None, "collection_id", "published_at"),
        Index(None, "collection_id", "stage"),
        Index(None, "collection_id", "outlet"),
        # Reuse between outlets is counted from this index alone.
        Index(
            "ix_stories_reuse", "collection_id", "source_outlet", "outlet", "kind", "published_at"
        ),
    )

    id: Mapped[int] = _owned_by("documents.id", primary_key=True, autoincrement=False)
    key: Mapped[int] = mapped_column(
        KEY, ForeignKey("contents.key", ondelete="CASCADE"), unique=True
    )
    collection_id: Mapped[int]
    # The document's `updated_at` when the next columns were taken from its details.
    described_at: Mapped[datetime]
    headline: Mapped[str]
    # Empty if it names none.
    outlet: Mapped[str]
    author: Mapped[str | None]
    url: Mapped[str | None] = mapped_column()
    # It came out between these two, which are equal if its time is known. Without even a day,
    # the first is None and the second is when it was first seen.
    not_before: Mapped[datetime | None] = mapped_column()
    published_at: Mapped[datetime]
    utc_offset_seconds: Mapped[int | None]
    # Orders stories of one moment by what they are, not by their arrival, alike in every database.
    tiebreak: Mapped[bytes] = mapped_column(default=b"")
    # Tags, each between commas, so that both databases can filter by one.
    agency_tags: Mapped[str]

    stage: Mapped[str] = mapped_column(default=Stage.NEW)
    # How often it was sent back. Work that began before the last time is void.
    setbacks: Mapped[int] = mapped_column(default=0)
    check_id: Mapped[int | None] = mapped_column(
        ForeignKey("checks.id", ondelete="SET NULL"), index=True
    )

    # The id of the cluster's earliest story, which may be this one.
    cluster_id: Mapped[int] = mapped_column(index=True)
    # The id of its family's earliest story, the head: a cluster less those that only reuse parts.
    # None says that the cluster must be arranged whole.
    family_id: Mapped[int | None] = mapped_column(index=True)
    # The story that ties it to its cluster, and how. The earliest of a cluster has none.
    source_id: Mapped[int | None] = mapped_column(
        ForeignKey("stories.id", ondelete="SET NULL"), index=True
    )
    kind: Mapped[str | None]
    share: Mapped[float | None]
    changes: Mapped[list[str] | None]
    # The source's outlet, if the source is known to have come first.
    source_outlet: Mapped[str | None]
    # Whether it credits an earlier story that it reuses.
    credited: Mapped[bool] = mapped_column(default=False)

    is_draft: Mapped[bool] = column_property(not_before.is_(None) & url.is_(None))
    document: Mapped[Document] = relationship(viewonly=True)
    check: Mapped[Check | None] = relationship(viewonly=True)
    source: Mapped["Story | None"] = relationship(remote_side="Story.id", viewonly=True)

    @property
    def published(self) -> Published | None:
        """In the zone that it was given in."""
        if self.not_before != self.published_at:
            return self.not_before and self.not_before.astimezone(IST).date()
        offset = timedelta(seconds=self.utc_offset_seconds or 0)
        return self.published_at.astimezone(timezone(offset))

    def is_after(self, other: "Story") -> bool:
        """For certain, by the times that were given."""
        return self.not_before is not None and other.published_at < self.not_before

    def follows(self, other: "Story") -> bool:
        """For certain, or as one with no time at all follows what was there when it came."""
        has_no_time = self.not_before is None and UPDATED not in self.document.details
        return self.is_after(other) or (has_no_time and other.rank < self.rank)

    @property
    def agencies(self) -> list[str]:
        return [tag for tag in self.agency_tags.split(",") if tag]

    @property
    def rank(self) -> tuple[datetime, bytes, int]:
        return self.published_at, self.tiebreak, self.id

    @property
    def status(self) -> str:
        checked = self.check.status if self.check else Status.DONE
        if checked == Status.FAILED:
            return "failed"
        return "done" if (self.stage, checked) == (Stage.PLACED, Status.DONE) else "checking"


IN_TIME = Story.published_at, Story.tiebreak, Story.id


class StoredSignature(Base):
    """A story's `Signature`. Each one that is made has a new id."""

    __tablename__ = "story_signatures"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    story_id: Mapped[int] = _owned_by("stories.id", unique=True)
    version: Mapped[str]
    data: Mapped[bytes]


class Candidate(Base):
    """An earlier story that a story was compared with. None if it has since changed or gone."""

    __tablename__ = "story_candidates"

    id: Mapped[int] = mapped_column(primary_key=True)
    story_id: Mapped[int] = _owned_by("stories.id", index=True)
    earlier_id: Mapped[int | None] = mapped_column(
        ForeignKey("stories.id", ondelete="SET NULL"), index=True
    )
    # The two are related, or have a copied run in common.
    shares_text: Mapped[bool]


class StoryPair(Base):
    """Two related stories. It holds offsets, never their words."""

    __tablename__ = "story_pairs"

    earlier_id: Mapped[int] = _owned_by("stories.id", primary_key=True)
    later_id: Mapped[int] = _owned_by("stories.id", primary_key=True, index=True)
    kind: Mapped[str]
    earlier_share: Mapped[float]
    later_share: Mapped[float]
    changes: Mapped[list[str]]
    credited: Mapped[bool] = mapped_column(default=False)
    # A `Relation`, as a dictionary.
    relation: Mapped[dict[str, Any]] = mapped_column(deferred=True)


class StorySentence(Base):
    """By its print, an outlet's other stories with the same sentence are found."""

    __tablename__ = "story_sentences"

    story_id: Mapped[int] = _owned_by("stories.id", primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int]
    print: Mapped[int] = mapped_column(BigInteger, index=True)


class Boilerplate(Base):
    __tablename__ = "boilerplate"

    collection_id: Mapped[int] = _owned_by("collections.id", primary_key=True)
    outlet: Mapped[str] = mapped_column(primary_key=True)
    print: Mapped[int] = mapped_column(BigInteger, primary_key=True)


class Intake(Job):
    """Brings a newsroom's stories in line with its documents. Deleted when it is done."""

    __tablename__ = "intakes"

    collection_id: Mapped[int] = _owned_by("collections.id", index=True)


class Lift(Base):
    """Another outlet's story was found to reuse one of ours without credit. It is told once."""

    __tablename__ = "lifts"
    __table_args__ = (UniqueConstraint("story_id", "source_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    story_id: Mapped[int] = _owned_by("documents.id")
    source_id: Mapped[int] = _owned_by("documents.id", index=True)


class Alert(Base):
    """An e-mail address that hears of lifted stories, while its owner may read them."""

    __tablename__ = "alerts"
    __table_args__ = (UniqueConstraint("collection_id", "address"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = _owned_by("collections.id")
    owner_id: Mapped[int] = _owned_by("users.id", index=True)
    address: Mapped[str]
    daily: Mapped[bool]
    language: Mapped[str]
    # The id of the last lift that it has heard of.
    told_until: Mapped[int]

    collection: Mapped[Collection] = relationship()
    owner: Mapped[User] = relationship()
    mailings: Mapped[list["Mailing"]] = relationship(order_by="Mailing.id", viewonly=True)

    @property
    def failure(self) -> "Mailing | None":
        """A delivery deletes the failures before it."""
        return next((mailing for mailing in reversed(self.mailings) if mailing.error), None)

    @property
    def sent_at(self) -> datetime | None:
        sent = (one.finished_at for one in self.mailings if one.status == Status.DONE)
        return max(filter(None, sent), default=None)


class Mailing(Job):
    """One e-mail, with all that its alert has not heard of by the time it is sent."""

    __tablename__ = "mailings"
    max_attempts: ClassVar[int] = 12

    alert_id: Mapped[int] = _owned_by("alerts.id", index=True)
    is_test: Mapped[bool] = mapped_column(default=False)


class Feed(Base):
    __tablename__ = "feeds"
    __table_args__ = (UniqueConstraint("collection_id", "url"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = _owned_by("collections.id")
    url: Mapped[str]
    # None takes the feed's own title.
    outlet: Mapped[str | None]
    minutes: Mapped[int]
    due_at: Mapped[datetime] = mapped_column(default=now, index=True)
    polled_at: Mapped[datetime | None]
    error: Mapped[str | None] = mapped_column(WordedText)
    error_code: Mapped[str | None]
    stories: Mapped[int] = mapped_column(default=0)
    # Headers that let the server answer "not modified".
    validators: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # It is not polled again until somebody asks: it is gone, or its adder has lost the right.
    is_stopped: Mapped[bool] = mapped_column(default=False)
    # No foreign key, so that erasing that member stops the feed. None for release 0.1.0's.
    added_by: Mapped[int | None]

    collection: Mapped[Collection] = relationship()


class FeedEntry(Base):
    """It outlives its feed and its story, so that a deleted story never comes back."""

    __tablename__ = "feed_entries"

    collection_id: Mapped[int] = _owned_by("collections.id", primary_key=True)
    # Digests: of what names the entry, and of all that it said when it was last taken whole.
    identity: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str | None]
    document_id: Mapped[int | None] = mapped_column(
        ForeignKey("documents.id", ondelete="SET NULL"), index=True
    )


class FeedPoll(Job):
    """Deleted when it is done: the feed keeps the outcome."""

    __tablename__ = "feed_polls"

    feed_id: Mapped[int] = _owned_by("feeds.id", index=True)
