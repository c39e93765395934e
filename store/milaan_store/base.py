"""The base of all models, and column types that act alike on SQLite and PostgreSQL."""

import importlib
import struct
from datetime import UTC, datetime
from itertools import chain
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, LargeBinary, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from milaan_engine.results import Span
from milaan_engine.text.storable import storable

# SQLite gives a deleted row's id to the next row unless told not to.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
LARGEST_ID = 2**31 - 1
# The packages here that have a `models` module.
FEATURES = [
    "accounts",
    "audit",
    "certificates",
    "chat",
    "checks",
    "classes",
    "college",
    "corpus",
    "hand_in",
    "harvests",
    "imports",
    "jobs",
    "lti",
    "newsroom",
    "originals",
    "reports",
    "uploads",
    "users",
    "webhooks",
    "websearch",
]


def now() -> datetime:
    return datetime.now(UTC)


def byte_size(text: str) -> int:
    return len(storable(text).encode())


class StorableText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else storable(value)


class UtcTime(TypeDecorator[datetime]):
    """Times go in with any zone and come out in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)


class Spans(TypeDecorator[list[Span]]):
    """The sentences of one text, at eight bytes each. They are only ever read together."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: list[Span] | None, dialect: Dialect) -> bytes | None:
        return None if value is None else struct.pack(f"<{2 * len(value)}I", *chain(*value))

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> list[Span] | None:
        return None if value is None else list(map(Span._make, struct.iter_unpack("<II", value)))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: StorableText,
        datetime: UtcTime,
        dict[str, Any]: JSON(none_as_null=True),
        list[dict[str, Any]]: JSON(none_as_null=True),
        list[int]: JSON(none_as_null=True),
        list[str]: JSON(none_as_null=True),
    }


def all_tables() -> MetaData:
    for feature in FEATURES:
        importlib.import_module(f"milaan_store.{feature}.models")
    return Base.metadata
