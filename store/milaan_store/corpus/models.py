from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, Integer, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_engine.results import Span
from milaan_store.base import NEVER_REUSE_IDS, Base, Spans, now
from milaan_store.users.models import User

# In SQLite only a column declared INTEGER is the row id, and it holds 64 bits.
KEY = BigInteger().with_variant(Integer, "sqlite")
# The kind of collection that holds a class's submissions.
ASSIGNMENT = "assignment"
NEWSROOM = "newsroom"
# Pages that were fetched for checks. A check searches only those that were found for it.
WEB = "web"


class Collection(Base):
    __tablename__ = "collections"
    __table_args__ = (UniqueConstraint("owner_id", "name"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    name: Mapped[str]
    # Features that keep their documents in a collection name themselves here.
    kind: Mapped[str] = mapped_column(default="corpus")
    shared_with_everyone: Mapped[bool] = mapped_column(default=False)
    # Texts that anyone may reuse: a match with one is excluded.
    allowed_texts: Mapped[bool] = mapped_column(default=False)
    scorer: Mapped[str] = mapped_column(default="default")
    # Documents older than this are erased. None keeps them.
    retention_days: Mapped[int | None]
    # Set while it is in the institution's pool: the course that other members are shown.
    pool_course: Mapped[str | None]
    # The change counter: it grows whenever a text is added or removed.
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)

    owner: Mapped[User] = relationship()


class Share(Base):
    """Lets one member read one collection."""

    __tablename__ = "shares"

    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Document(Base):
    """Its name is unique in its collection. Its id outlives a change of text."""

    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("collection_id", "name"),
        Index(None, "collection_id", "identity"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"))
    name: Mapped[str]
    # A digest of its origin, or else of its name and text. None if stored before origins were.
    identity: Mapped[str | None]
    author: Mapped[str | None]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    digest: Mapped[str]
    sentence_count: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(default=now)
    updated_at: Mapped[datetime] = mapped_column(default=now)

    collection: Mapped[Collection] = relationship()
    content: Mapped["Content"] = relationship(viewonly=True)


class Content(Base):
    """A document's present text. It never changes: new text gets a new row and a new key."""

    __tablename__ = "contents"
    __table_args__ = (Index(None, "collection_id", "size"),)

    # Names the text in the search index and in matches.
    key: Mapped[int] = mapped_column(KEY, primary_key=True, autoincrement=False)
    document_id: Mapped[int] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), unique=True
    )
    # Repeats the document's, so that a collection's keys come from one index.
    collection_id: Mapped[int] = mapped_column(index=True)
    sentences: Mapped[list[Span]] = mapped_column(Spans, deferred=True)
    text: Mapped[str]
    # Of the text, in bytes. The index lets it be summed without reading any text.
    size: Mapped[int] = mapped_column(default=0)
    # While its class hides names, the words that are blanked out of `text`: see `veils`.
    veiled: Mapped[list[dict[str, Any]] | None]


class StoredAnalysis(Base):
    """What the search needs of a text. Made again when `version` is not the engine's."""

    __tablename__ = "analyses"

    key: Mapped[int] = mapped_column(
        KEY, ForeignKey("contents.key", ondelete="CASCADE"), primary_key=True
    )
    version: Mapped[str]
    data: Mapped[bytes]


class OpeningState(StrEnum):
    ASKED = "asked"
    OPENED = "opened"
    REFUSED = "refused"


class Opening(Base):
    """A member's request to see one pooled document, and its owner's answer."""

    __tablename__ = "openings"
    __table_args__ = (UniqueConstraint("document_id", "asker_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))
    asker_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    state: Mapped[str] = mapped_column(default=OpeningState.ASKED)
    created_at: Mapped[datetime] = mapped_column(default=now)

    document: Mapped[Document] = relationship()
    asker: Mapped[User] = relationship()
