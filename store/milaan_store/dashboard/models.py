from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import Base
from milaan_store.checks.models import Check

# The most similar reports that await a verdict are found without reading the others.
Index("ix_checks_status_similarity", Check.status, Check.similarity)


class Reuse(Base):
    """One check's words that count for one document of the corpus.

    It repeats what the dashboard filters by, so that one index answers for all the sources.
    """

    __tablename__ = "reuses"
    __table_args__ = (
        Index("ix_reuses_tally", "source", "owner_id", "collection_id", "created_at", "words"),
        Index(None, "source_collection_id", "check_id"),
    )

    check_id: Mapped[int] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True
    )
    # A `Content.key`, which may be gone by now.
    source: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    source_collection_id: Mapped[int]
    words: Mapped[int]
    # The check's.
    owner_id: Mapped[int]
    collection_id: Mapped[int | None]
    created_at: Mapped[datetime]
