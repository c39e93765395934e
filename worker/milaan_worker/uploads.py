"""Reading a stored upload. A ZIP, or a PDF that needs much OCR, is read by all the workers."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from sqlalchemy import delete, func, select

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Flag, Page, Reading, parts, read_bytes
from milaan_engine.reading.archive import is_junk
from milaan_engine.reading.causes import DAMAGE
from milaan_engine.reading.originals import Finder, in_upload
from milaan_engine.reading.results import TableRow
from milaan_engine.results import Unchecked
from milaan_engine.text.outline import Element
from milaan_store import settings
from milaan_store.db import chunks, transaction
from milaan_store.jobs.lanes import priority_of_batch
from milaan_store.jobs.models import Priority, Status
from milaan_store.jobs.operations import enqueue, retry_all
from milaan_store.uploads.models import Piece, Upload
from milaan_store.uploads.operations import report_pieces, upload_bytes
from milaan_worker.attempt import Attempt
from milaan_worker.batches import batched

Outcomes = Iterator[Reading | Failure]

# A chat check waits for the piece in hand, and OCR takes a second or more a page.
PAGES_A_PIECE = 2
# Small files share a piece, since a job costs more than reading one of them.
ZIP_PIECE_BYTES = 64_000
ZIP_PIECE_ENTRIES = 25
# A larger ZIP has larger pieces: about this many by their bytes, and as many by their entries.
MOST_ZIP_PIECES = 400
WAIT_SECONDS = 5
MOST_SKIPPED = 5000
# Entries with more text than this are streamed instead of being stored as read.
MOST_PIECE_CHARACTERS = 3_000_000


def read_upload(attempt: Attempt[Any], upload_id: int) -> Outcomes | None:
    """None while its pieces are being read; the attempt has then been deferred."""
    own = Piece.upload_id == upload_id
    with transaction() as session:
        cancelled = own & (Piece.error_code == "cancelled")
        if session.scalar(select(Piece.id).where(cancelled).limit(1)):
            retry_all(session, Piece, cancelled)
        pieces = session.scalars(select(Piece).where(own).order_by(Piece.id)).all()
    if pieces and all(piece.is_finished for piece in pieces):
        return _joined(upload_id, pieces)
    if not pieces:
        name, data = _load(upload_id)
        descriptions = _split(data)
        if len(descriptions) < 2:
            return read_bytes(name, data)
        priority = priority_of_batch(max(attempt.job.priority, Priority.NORMAL), len(descriptions))
        with attempt.step() as (session, _):
            pieces = [
                enqueue(session, Piece(upload_id=upload_id, description=one, priority=priority))
                for one in descriptions
            ]
    # The last piece ends the wait; the time is for one that fails.
    attempt.defer(
        WAIT_SECONDS, progress=sum(piece.is_finished for piece in pieces), total=len(pieces)
    )
    return None


def files_in(upload_id: int) -> Finder:
    return in_upload(*_load(upload_id))


def skipped_in_upload(upload_id: int) -> list[str]:
    name, data = _load(upload_id)
    return skipped_in(name, io.BytesIO(data))


def skipped_in(name: str, file: Path | IO[bytes]) -> list[str]:
    """The paths in a folder or a ZIP that reading passes over as by-products."""
    inside: list[str] = []
    if isinstance(file, Path) and file.is_dir():
        inside = [one.relative_to(file).as_posix() for one in file.rglob("*") if one.is_file()]
    elif name.lower().endswith(".zip"):
        with suppress(MilaanError, *DAMAGE), zipfile.ZipFile(file) as archive:
            inside = [one.filename for one in archive.infolist() if not one.is_dir()]
    return [f"{name}/{path}" for path in sorted(inside) if is_junk(path)][:MOST_SKIPPED]


def _split(data: bytes) -> list[dict[str, Any]]:
    if entries := parts.zip_entries(data):
        size = max(ZIP_PIECE_BYTES, sum(entries.values()) // MOST_ZIP_PIECES)
        count = max(ZIP_PIECE_ENTRIES, len(entries) // MOST_ZIP_PIECES)
        return [{"entries": some} for some in batched(entries, entries.__getitem__, size, count)]
    return [{"pages": some} for some in chunks(parts.pages_to_ocr(data), PAGES_A_PIECE)]


def _load(upload_id: int) -> tuple[str, bytes]:
    with transaction() as session:
        return session.get_one(Upload, upload_id).name, upload_bytes(session, upload_id)


@lru_cache(maxsize=1)
def _load_once(_database: str, upload_id: int) -> tuple[str, bytes]:
    return _load(upload_id)


def read_piece(attempt: Attempt[Piece]) -> None:
    name, data = _load_once(settings.database_url(), attempt.job.upload_id)
    description = attempt.job.description
    outcome: list[dict[str, Any]] | None
    if pages := description.get("pages"):
        outcome = [{"page": n, "text": text} for n, text in parts.ocr_pages(data, pages).items()]
    else:
        outcome = _encoded(read_bytes(name, data, entries=description["entries"]))
    with attempt.finish() as (_, piece):
        piece.outcome = outcome
    with transaction() as session:
        report_pieces(session, piece.upload_id)
        waiting = select(Piece.id).filter_by(upload_id=piece.upload_id, status=Status.QUEUED)
        if session.scalar(waiting.limit(1)) is None:
            # It may be hundreds of megabytes.
            _load_once.cache_clear()


def _encoded(outcomes: Outcomes) -> list[dict[str, Any]] | None:
    encoded, characters = [], 0
    for outcome in outcomes:
        encoded.append(asdict(outcome))
        characters += 100 + len(encoded[-1].get("text", ""))
        if characters > MOST_PIECE_CHARACTERS:
            return None
    return encoded


def _decoded(fields: dict[str, Any]) -> Reading | Failure:
    fields = fields | {"row": TableRow(**row) if (row := fields.get("row")) else None}
    if "text" not in fields:
        return Failure(**fields)
    kinds = {"pages": Page, "flags": Flag, "unchecked": Unchecked}
    nested = {name: [kind(**one) for one in fields[name]] for name, kind in kinds.items()}
    outline = [Element(*one) for one in fields.get("outline", ())]
    return Reading(**{**fields, **nested, "outline": outline})


def _outcome(piece: Piece) -> list[dict[str, Any]]:
    with transaction() as session:
        return session.scalar(select(Piece.outcome).where(Piece.id == piece.id)) or []


def _joined(upload_id: int, pieces: Sequence[Piece]) -> Outcomes:
    if "pages" in pieces[0].description:
        yield from _joined_pages(upload_id, pieces)
        return
    with transaction() as session:
        name = session.get_one(Upload, upload_id).name
        done = select(func.count()).where(Piece.upload_id == upload_id, Piece.status == Status.DONE)
        too_long = session.scalar(done.where(Piece.outcome.is_(None)))
    if too_long:
        yield from read_bytes(*_load(upload_id))
        return
    for piece in pieces:
        if piece.error:
            for entry in piece.description["entries"]:
                yield Failure(f"{name}/{entry}", piece.error_code or "error", piece.error)
        yield from map(_decoded, _outcome(piece))


def _joined_pages(upload_id: int, pieces: Sequence[Piece]) -> Outcomes:
    name, data = _load(upload_id)
    if all(piece.error for piece in pieces):
        # So that a retry, once the cause is mended, reads the pages afresh.
        with transaction() as session:
            session.execute(delete(Piece).where(Piece.upload_id == upload_id))
        yield Failure(name, pieces[0].error_code or "error", pieces[0].error or "")
        return
    # A page without a text is listed in the report as unread.
    texts = dict.fromkeys(page for piece in pieces for page in piece.description["pages"])
    texts |= {one["page"]: one["text"] for piece in pieces for one in _outcome(piece)}
    yield from read_bytes(name, data, ocr=texts)
