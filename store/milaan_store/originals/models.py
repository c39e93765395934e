from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import NEVER_REUSE_IDS, Base
from milaan_store.jobs.models import Job


class Original(Base):
    """A file as it was handed in. It goes with the text that was read from it."""

    __tablename__ = "originals"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    check_id: Mapped[int] = mapped_column(
        ForeignKey("check_contents.check_id", ondelete="CASCADE"), index=True
    )
    name: Mapped[str]
    kind: Mapped[str]
    # SHA-256, in hexadecimal.
    digest: Mapped[str]
    # Of `data`. It is 0 where only the digest is kept.
    size: Mapped[int]
    # Among the check's pages. An office file has none.
    first_page: Mapped[int]
    pages: Mapped[int]
    data: Mapped[bytes | None] = mapped_column(deferred=True)


class PageMap(Job):
    """Finds the words on the pages that have a match, when someone first asks to see them."""

    __tablename__ = "page_maps"

    check_id: Mapped[int] = mapped_column(ForeignKey("checks.id", ondelete="CASCADE"), unique=True)
    wanted: Mapped[list[int]] = mapped_column(default=list)
    mapped: Mapped[list[int]] = mapped_column(default=list)
    # Seven little-endian int32 for each word: its page, start and end, and its box.
    boxes: Mapped[bytes] = mapped_column(default=b"", deferred=True)
