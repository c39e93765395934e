from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Job
from milaan_store.worded import WordedJson


class Import(Job):
    """Reads an upload and deals its documents out in batches; done when they all are.

    `progress` and `total` count documents, or parts of the file while it is being read.
    """

    __tablename__ = "imports"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True
    )
    name: Mapped[str]
    # If set, the upload is fetched from here first.
    url: Mapped[str | None]
    # The harvest whose present run fetched the upload.
    harvest_id: Mapped[int | None] = mapped_column(index=True)
    # If set, the upload's files are one document, with these `details` and this `origin`.
    record: Mapped[dict[str, Any] | None]
    # The sender's yes to replacing documents of the same names.
    replaces: Mapped[bool] = mapped_column(default=False)
    # Set until all of it has been dealt out.
    upload_id: Mapped[int | None] = mapped_column(ForeignKey("uploads.id"), index=True)
    # How many of its documents, readable or not, have been dealt out: where to resume.
    position: Mapped[int] = mapped_column(default=0)
    added: Mapped[int] = mapped_column(default=0)
    replaced: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    failed: Mapped[int] = mapped_column(default=0)
    # The first few, each with name, code and message. Warnings are documents read only in part.
    failures: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)
    warnings: Mapped[list[dict[str, Any]]] = mapped_column(WordedJson, default=list)

    collection: Mapped[Collection] = relationship()


class ImportBatch(Job):
    """About a second's work for one worker. Deleted once its documents are in the collection."""

    __tablename__ = "import_batches"

    import_id: Mapped[int] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), index=True)
    # It repeats a name from an earlier batch, and the later text must win.
    in_order: Mapped[bool]
    # Each has name, text, metadata and origin.
    documents: Mapped[list[dict[str, Any]]] = mapped_column(deferred=True)
