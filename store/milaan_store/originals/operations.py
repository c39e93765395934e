"""Keeping a check's files, and giving them back."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from sqlalchemy import func, insert, literal, select
from sqlalchemy.orm import Session

from milaan_engine.reading import Reading
from milaan_engine.reading.joining import pages_before
from milaan_engine.reading.originals import PAGED, Finder, file_names, holds_others, kind_of
from milaan_store.accounts.storage import room_left
from milaan_store.checks.models import Check, CheckContent
from milaan_store.errors import not_found
from milaan_store.originals.models import Original
from milaan_store.users.models import User


def keep_originals(
    session: Session, owner: User, read: Iterable[tuple[Check, Sequence[Reading]]], find: Finder
) -> None:
    """For each check, the readings that make up its text.

    Only the digest is kept of plain text, of an e-mail with attachments, and of a file that the
    owner has no room for.
    """
    session.flush()
    room = room_left(session, owner)
    for check, parts in read:
        rows = []
        for part, before in zip(parts, pages_before(parts), strict=True):
            names = file_names(part)
            for place, name in enumerate(names):
                if data := find(name):
                    kind = kind_of(name, data)
                    is_kept = kind != "text" and len(data) <= room and not holds_others(kind, data)
                    room -= len(data) * is_kept
                    rows.append(
                        {
                            "check_id": check.id,
                            "name": PurePosixPath(name).name,
                            "kind": kind,
                            "digest": hashlib.sha256(data).hexdigest(),
                            "size": len(data) * is_kept,
                            "first_page": before + place + 1,
                            "pages": len(part.pages) // len(names) * (is_kept and kind in PAGED),
                            "data": data if is_kept else None,
                        }
                    )
        # Some of the files would pass for all of them.
        if rows and len(rows) == sum(max(len(file_names(part)), 1) for part in parts):
            session.execute(insert(Original), rows)


def stored_bytes(session: Session, user: User) -> int:
    kept = select(func.sum(Original.size)).join(Check, Check.id == Original.check_id)
    return int(session.scalar(kept.where(Check.owner_id == user.id)) or 0)


def copy_originals(session: Session, source_id: int, target_id: int, pages_before: int = 0) -> None:
    same = [
        Original.name,
        Original.kind,
        Original.digest,
        Original.size,
        Original.pages,
        Original.data,
    ]
    rows = select(literal(target_id), Original.first_page + pages_before, *same)
    rows = rows.where(Original.check_id == source_id).order_by(Original.id)
    names = ["check_id", "first_page", *(column.key for column in same)]
    session.execute(insert(Original).from_select(names, rows))


def stored_originals(session: Session, check_id: int) -> Sequence[Original]:
    """Whoever may see them or not."""
    return session.scalars(
        select(Original).filter_by(check_id=check_id).order_by(Original.id)
    ).all()


def originals_of(session: Session, content: CheckContent) -> Sequence[Original]:
    """None while its class hides names, which the files still show."""
    return [] if content.veiled is not None else stored_originals(session, content.check_id)


def has_pages(originals: Sequence[Original]) -> bool:
    return bool(originals) and all(original.pages for original in originals)


def original_with_page(originals: Sequence[Original], number: int) -> Original:
    for original in originals:
        if 0 <= number - original.first_page < original.pages:
            return original
    raise not_found("such page")
