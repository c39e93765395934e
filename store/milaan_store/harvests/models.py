from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import Base
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Job
from milaan_store.worded import WordedJson


class Kind(StrEnum):
    SITE = "site"
    OAI = "oai"


class Harvest(Job):
    """Fetches, and hands each page or record to an `Import`. Every run queues this row again.

    `progress` counts the pages or records of the present run.
    """

    __tablename__ = "harvests"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True
    )
    kind: Mapped[str]
    url: Mapped[str]
    set_spec: Mapped[str]
    # For one run.
    max_pages: Mapped[int]
    max_minutes: Mapped[int]
    # None runs it only when asked.
    refresh_days: Mapped[int | None]
    # Where its kind of harvester stands.
    cursor: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # False while something is left, as after a limit. The next run then goes on from there.
    is_complete: Mapped[bool] = mapped_column(default=False)

    # The rest is of the present run. Each robots.txt, by its address.
    robots: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    seconds: Mapped[float] = mapped_column(default=0.0)
    # How often in a row it was told to wait, and how many items in a row got no answer.
    waits: Mapped[int] = mapped_column(default=0)
    silences: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    deleted: Mapped[int] = mapped_column(default=0)
    failed: Mapped[int] = mapped_column(default=0)
    # The first few, each with name, code and message.
    failures: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)

    collection: Mapped[Collection] = relationship()


class HarvestItem(Base):
    """A page, a sitemap or a record that is known."""

    __tablename__ = "harvest_items"
    __table_args__ = (
        UniqueConstraint("harvest_id", "address"),
        Index(None, "harvest_id", "is_due", "id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    harvest_id: Mapped[int] = mapped_column(ForeignKey("harvests.id", ondelete="CASCADE"))
    # Or a record's identifier.
    address: Mapped[str]
    is_due: Mapped[bool] = mapped_column(default=True)
    # What the listing said of it.
    listed: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # What was fetched last: a page's validators, a record's datestamp. None unless that went well.
    version: Mapped[dict[str, Any] | None]
