from datetime import datetime, timedelta, timezone
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.checks.models import Check
from milaan_store.corpus.models import KEY, Collection, Document
from milaan_store.jobs.models import Job, Status
from milaan_store.worded import WordedText


def _owned_by(column: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), **options)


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
    url: Mapped[str | None]
    # If no time was given, this is when it arrived, and there is no offset.
    published_at: Mapped[datetime]
    utc_offset_seconds: Mapped[int | None]
    # Tags, each between commas, so that both databases can filter by one.
    agency_tags: Mapped[str]

    # new, then checking once its boilerplate is known, then placed.
    stage: Mapped[str] = mapped_column(default="new")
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
    # The source's outlet, if the source came first.
    source_outlet: Mapped[str | None]

    document: Mapped[Document] = relationship(viewonly=True)
    check: Mapped[Check | None] = relationship(viewonly=True)
    source: Mapped["Story | None"] = relationship(remote_side="Story.id", viewonly=True)

    @property
    def published(self) -> datetime | None:
        """In the zone that it was given in."""
        if self.utc_offset_seconds is None:
            return None
        return self.published_at.astimezone(timezone(timedelta(seconds=self.utc_offset_seconds)))

    @property
    def agencies(self) -> list[str]:
        return [tag for tag in self.agency_tags.split(",") if tag]

    @property
    def rank(self) -> tuple[datetime, int]:
        return self.published_at, self.id

    @property
    def status(self) -> str:
        if self.stage == "checking" and (self.check is None or self.check.status == Status.FAILED):
            return "failed"
        return "done" if self.stage == "placed" else "checking"


class StoryPair(Base):
    """Two related stories. It holds offsets, never their words."""

    __tablename__ = "story_pairs"

    earlier_id: Mapped[int] = _owned_by("stories.id", primary_key=True)
    later_id: Mapped[int] = _owned_by("stories.id", primary_key=True, index=True)
    kind: Mapped[str]
    earlier_share: Mapped[float]
    later_share: Mapped[float]
    changes: Mapped[list[str]]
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


class Placing(Job):
    """Compares a story with its check's sources, and finds its cluster. Deleted when it is done."""

    __tablename__ = "placings"

    story_id: Mapped[int] = _owned_by("stories.id", index=True)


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
    # Digests of the latest entries, so that a deleted story does not come back with the next poll.
    seen: Mapped[list[str]] = mapped_column(default=list)

    collection: Mapped[Collection] = relationship()


class FeedPoll(Job):
    """Deleted when it is done: the feed keeps the outcome."""

    __tablename__ = "feed_polls"

    feed_id: Mapped[int] = _owned_by("feeds.id", index=True)
