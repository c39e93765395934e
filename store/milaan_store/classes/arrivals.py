"""The documents of an upload, ready to be taken in. Making them holds no lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import regex

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure, Reading
from milaan_engine.reading.compose import read_field
from milaan_engine.reading.results import TableRow
from milaan_store.base import storable
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import new_content
from milaan_store.corpus.documents import text_digest

# The ZIP in which several uploaded files travel together.
PACKED = "files.zip"

_RECORD = regex.compile(r"(?i)(.*\.(?:jsonl?|ndjson|[ct]sv|xlsx?|ods|gz|xz)\b[^:]*):(\d+)(?::\d+)*")
_HOLDS_MANY = regex.compile(r"(?i)\.(?:zip|rar|7z|tar|gz|xz|[ct]sv|xlsx?|ods|jsonl?)(?:$|:\d+$)")


@dataclass
class Arrival:
    path: str
    details: dict[str, Any]
    content: CheckContent | MilaanError
    row: TableRow | None = None
    # A digest of its full path on the command line.
    origin: str | None = None

    @cached_property
    def digest(self) -> str | None:
        return text_digest(self.content.text) if isinstance(self.content, CheckContent) else None

    @property
    def is_a_broken_bundle(self) -> bool:
        """A ZIP or a table that would not open, and may hold many students' work."""
        return bool(_HOLDS_MANY.search(self.path)) and self.digest is None and self.row is None

    @property
    def further_photos(self) -> list[str]:
        photos = [] if self.row else self.details.get("photos") or []
        return [str(PurePosixPath(self.path).with_name(str(name))) for name in photos[1:]]


def prepare(outcomes: Sequence[Reading | Failure]) -> list[Arrival]:
    if not outcomes:
        raise MilaanError("There is no document in it.", "empty")
    refuse_too_many(len(outcomes))
    return [_arrival(outcome, number) for number, outcome in enumerate(outcomes, 1)]


def refuse_too_many(count: int) -> None:
    if count > MAX_DOCUMENTS:
        raise MilaanError(
            Worded("An assignment takes at most {most:,} files.", most=MAX_DOCUMENTS), "too-large"
        )


def outcome_of(check: Check) -> Reading | Failure:
    """What was read for a check that was made outside any assignment."""
    if (content := check.content) is None:
        return Failure(check.name, check.error_code or "unread", check.error or "")
    return content.reading(check.name)


def with_answers(arrival: Arrival, answers: Sequence[str]) -> Arrival:
    """The same row, with other cells as its text."""
    row = arrival.row
    if row is None or not row.answers or row.answers == list(answers):
        return arrival
    row = replace(row, answers=list(answers))
    try:
        text = "\n\n".join(filter(None, (row.cells.get(heading) for heading in answers)))
        content = _content(read_field(arrival.path, text))
    except MilaanError as error:
        content = error
    return replace(arrival, content=content, row=row)


def _arrival(outcome: Reading | Failure, number: int) -> Arrival:
    row = outcome.row or _as_row(outcome, number)
    name = f"{row.table}:{row.number}" if outcome.row and row else outcome.name
    origin = outcome.origin if isinstance(outcome, Reading) else None
    return Arrival(
        storable(name).removeprefix(f"{PACKED}/"),
        outcome.metadata,
        _content(outcome),
        row and replace(row, table=row.table.removeprefix(f"{PACKED}/")),
        origin and text_digest(origin),
    )


def _as_row(outcome: Reading | Failure, number: int) -> TableRow | None:
    """A record's other keys are its columns. A file's own metadata may name whoever set it up."""
    table = outcome.file if isinstance(outcome, Reading) else None
    if found := _RECORD.fullmatch(outcome.name):
        table, number = found[1], int(found[2])
    if table is None or (isinstance(outcome, Failure) and not outcome.metadata):
        return None
    cells = {key: str(value) for key, value in outcome.metadata.items() if value is not None}
    return TableRow(table, number, cells, [])


def _content(outcome: Reading | Failure) -> CheckContent | MilaanError:
    if isinstance(outcome, Failure):
        return MilaanError(outcome.message, outcome.code)
    try:
        # A report shows its metadata, and with it a name that may be hidden.
        return new_content(replace(outcome, metadata={}))
    except MilaanError as error:
        return error
