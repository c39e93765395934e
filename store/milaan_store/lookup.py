"""Finding a row by an id that a user gave."""

from typing import TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import Session

from milaan_store.base import LARGEST_ID
from milaan_store.errors import not_found

T = TypeVar("T")


def by_id(session: Session, allowed: Select[T], id_: int, what: str) -> T:
    """One of the rows that `allowed` selects. A database would refuse too large a number."""
    query = allowed.where(allowed.selected_columns.id == id_)
    row = session.scalar(query) if 0 < id_ <= LARGEST_ID else None
    if row is None:
        raise not_found(what)
    return row
