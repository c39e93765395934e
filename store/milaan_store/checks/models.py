from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_engine.reading import Flag, Page, Reading
from milaan_engine.report import Layout
from milaan_engine.results import Match, Span, Unchecked
from milaan_engine.text.outline import Element
from milaan_store.base import NEVER_REUSE_IDS, Base, Spans
from milaan_store.corpus.veils import unveiled
from milaan_store.jobs.models import Job
from milaan_store.references import key_of_check
from milaan_store.users.models import User
from milaan_store.worded import WordedJson

# The code of a flag that is no trick: most of the writer's class has these words.
CLASS_TEXT = "class-text"
# And of one on a file that has next to nothing but the question paper.
NO_ANSWER = "no-answer"


class Check(Job):
    """Its text and matches lie in other tables, which keeps lists and charts of checks quick."""

    __tablename__ = "checks"
    __table_args__ = (
        UniqueConstraint("owner_id", "idempotency_key"),
        Index(None, "owner_id", "created_at"),
        NEVER_REUSE_IDS,
    )

    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    name: Mapped[str]
    idempotency_key: Mapped[str | None]
    # Tells a repeated request from another one that reuses its key.
    request_digest: Mapped[str | None]
    # Set until the file has been read.
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("uploads.id"), index=True)
    # The same text in the corpus: never a source of this check, and deleting it deletes this.
    document_id: Mapped[int | None] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), index=True
    )
    # Whoever may read this collection may read the check.
    collection_id: Mapped[int | None] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True
    )
    # One owner's checks with the same group are also checked against one another.
    group: Mapped[str | None] = mapped_column(index=True)
    # The check of the upload that this one came out of, as a ZIP's second file does.
    parent_id: Mapped[int | None] = mapped_column(index=True)
    # The check whose text this one copied, to compare it afresh. It is deleted with that one.
    origin_id: Mapped[int | None] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), index=True
    )
    # Set for a check that is not to stay, as `milaan check` makes them. No webhook hears of it.
    expires_at: Mapped[datetime | None] = mapped_column(index=True)
    # A `Search`, as a dictionary.
    search: Mapped[dict[str, Any]] = mapped_column(default=dict)
    scorer: Mapped[str] = mapped_column(default="default")

    # The result, under the default exclusions. Shares run from 0 to 1.
    similarity: Mapped[float | None]
    copied: Mapped[float | None]
    reworded: Mapped[float | None]
    translated: Mapped[float | None]
    word_count: Mapped[int | None]
    documents_searched: Mapped[int | None]

    owner: Mapped[User] = relationship()
    content: Mapped["CheckContent | None"] = relationship(
        cascade="all, delete-orphan", passive_deletes=True
    )
    matches: Mapped[list["StoredMatch"]] = relationship(
        order_by="StoredMatch.position", cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def searches_web(self) -> bool:
        return bool(self.search.get("web"))

    @property
    def source_key(self) -> int:
        """Its key as a source of another check."""
        return key_of_check(self.id)


class CheckContent(Base):
    """The checked text, and what reading and judging it left to say."""

    __tablename__ = "check_contents"
    __table_args__ = (Index(None, "check_id", "size"),)

    check_id: Mapped[int] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True
    )
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    pages: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    flags: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)
    # What could not be read, and what could not be judged: each an `Unchecked` as a dictionary.
    unread: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)
    unjudged: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)
    # How many documents were searched, by collection id.
    searched: Mapped[dict[str, Any]] = mapped_column(default=dict)
    sentences: Mapped[list[Span]] = mapped_column(Spans, deferred=True)
    text: Mapped[str]
    # Of the text, in bytes. The index lets it be summed without reading any text.
    size: Mapped[int] = mapped_column(default=0)
    # As in `Content.veiled`.
    veiled: Mapped[list[dict[str, Any]] | None]
    # Each is an `Element`.
    outline: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    # A `WebRecord`, once the web has been searched for it.
    web: Mapped[dict[str, Any] | None] = mapped_column(WordedJson)

    def reading(self, name: str) -> Reading:
        """What it was made from, with any hidden names."""
        pages, flags = [Page(**p) for p in self.pages], [Flag(**f) for f in self.flags]
        parts = (self.full_text, self.details, pages, flags, self.unread_passages)
        return Reading(name, *parts, outline=self._elements)

    @property
    def _elements(self) -> list[Element]:
        return [Element(*element) for element in self.outline or ()]

    def layout(self) -> Layout:
        return Layout(self.text, self._elements)

    @property
    def full_text(self) -> str:
        """With any hidden names. For searching, never for showing."""
        return unveiled(self.text, self.veiled)

    @property
    def unread_passages(self) -> list[Unchecked]:
        return [Unchecked(**passage) for passage in self.unread]

    @property
    def unchecked(self) -> list[Unchecked]:
        return self.unread_passages + [Unchecked(**passage) for passage in self.unjudged]


class StoredPair(NamedTuple):
    """A `SentencePair` whose `links` are positions in its match's, so that each is stored once."""

    start: int
    end: int
    source_start: int
    source_end: int
    kind: str
    label: str
    score: float
    changes: list[str]
    links: list[int]


class StoredMatch(Base):
    """Holds references and offsets, never a source's words."""

    __tablename__ = "matches"

    check_id: Mapped[int] = mapped_column(
        ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    # A `Reference.key`. What it points to may be gone by now.
    source: Mapped[int] = mapped_column(BigInteger, index=True)
    start: Mapped[int]
    end: Mapped[int]
    source_start: Mapped[int]
    source_end: Mapped[int]
    kind: Mapped[str]
    label: Mapped[str]
    score: Mapped[float]
    changes: Mapped[list[str]]
    excluded: Mapped[str | None]
    # Each is [start, end, source start, source end, kind].
    links: Mapped[list[Any]] = mapped_column(JSON)
    # Each is a `StoredPair`. This and the next three are null in a report of release 0.1.0.
    sentence_pairs: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    basis: Mapped[str | None]
    cover: Mapped[float | None]
    source_cover: Mapped[float | None]
    # Whether the source is a classmate's, or another of those that may well share a passage.
    is_with_peer: Mapped[bool | None]

    @property
    def pairs(self) -> list[StoredPair]:
        return [StoredPair(*pair) for pair in self.sentence_pairs or ()]

    @classmethod
    def of(cls, position: int, match: Match) -> "StoredMatch":
        links = dict.fromkeys(chain(match.links, *(pair.links for pair in match.pairs)))
        places = {link: at for at, link in enumerate(links)}
        return cls(
            position=position,
            source=int(match.source),
            links=[[*map(int, link.a), *map(int, link.b), link.kind] for link in links],
            sentence_pairs=[
                [
                    *(int(getattr(pair, name)) for name in _OFFSETS),
                    *(pair.kind, pair.label, round(float(pair.score), 2), pair.changes),
                    [places[link] for link in pair.links],
                ]
                for pair in match.pairs
            ],
            **{name: int(getattr(match, name)) for name in _OFFSETS},
            **{name: float(getattr(match, name)) for name in _FIGURES},
            **{name: getattr(match, name) for name in _LABELS},
        )


_OFFSETS = ("start", "end", "source_start", "source_end")
_FIGURES = ("score", "cover", "source_cover")
_LABELS = ("kind", "label", "changes", "excluded", "basis")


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
