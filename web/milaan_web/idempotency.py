"""Tells a repeated request from another one that has the same idempotency key."""

import hashlib
from collections.abc import Mapping
from typing import Any

from werkzeug.datastructures import FileStorage

from milaan_engine.errors import MilaanError


def request_digest(fields: Mapping[str, Any]) -> str:
    described = sorted((name, _described(value)) for name, value in fields.items())
    return hashlib.sha256(ascii(described).encode()).hexdigest()


def _described(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_described, value))
    if not isinstance(value, FileStorage):
        return value
    stream: Any = value.stream
    digest = hashlib.file_digest(stream, "sha256").digest()
    stream.seek(0)
    return value.filename, digest


def require_same_request(earlier: str | None, digest: str | None) -> None:
    if earlier not in (None, digest):
        raise MilaanError("This idempotency key was used for another request.", "conflict")
