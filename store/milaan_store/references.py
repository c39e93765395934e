"""What a match points to. The index, the `matches` table and the API know it by one integer key.

Only this module knows how a key tells its kind.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import ColumnElement, SQLColumnExpression, case


class SourceKind(Enum):
    # A text of the corpus, by its `Content.key`.
    CONTENT = auto()
    # Another check of the same group, by its `Check.id`.
    CHECK = auto()


@dataclass(frozen=True, slots=True)
class Reference:
    kind: SourceKind
    id: int

    @classmethod
    def from_key(cls, key: int) -> "Reference":
        return cls(SourceKind.CHECK if key < 0 else SourceKind.CONTENT, abs(int(key)))

    @property
    def key(self) -> int:
        return -self.id if self.kind is SourceKind.CHECK else self.id


def key_of_check(check_id: int) -> int:
    return Reference(SourceKind.CHECK, check_id).key


def ids_of(kind: SourceKind, keys: Iterable[int]) -> list[int]:
    """Of the sources of one kind among these."""
    return [source.id for source in map(Reference.from_key, keys) if source.kind is kind]


def check_id_in(keys: SQLColumnExpression[int]) -> ColumnElement[int]:
    """In SQL: the check that a column of keys points to, or null."""
    return case((keys < 0, -keys))
