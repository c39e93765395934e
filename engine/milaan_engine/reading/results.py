"""What reading a file gives. Offsets count code points in `Reading.text`; ends are exclusive."""

from dataclasses import dataclass, field
from typing import Any, Literal

from milaan_engine.results import Unchecked
from milaan_engine.text.outline import Element

FlagCode = Literal["hidden-text", "invisible-characters", "look-alike-letters"]


@dataclass(frozen=True, slots=True)
class Page:
    """Where a page, counted from 1, lies in the text, and whether OCR read it."""

    number: int
    start: int
    end: int
    ocr: bool = False
    # Where the words start that OCR was not sure of.
    unsure: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Flag:
    """A passage that looks meant to fool a checker. `code` is stable; `reason` is not."""

    start: int
    end: int
    code: FlagCode
    reason: str


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row as it stood in its table, so that a person can choose other columns."""

    table: str
    number: int
    # By heading, in the table's order. No two headings are equal.
    cells: dict[str, str]
    # The headings of the cells that were taken as its text.
    answers: list[str]


@dataclass(slots=True)
class Reading:
    """One document. `metadata` holds JSON values: author, title, outlet, published, url…"""

    name: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    pages: list[Page] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    row: TableRow | None = None
    # The file that held it, if it is a record and `name` is its own id.
    file: str | None = field(default=None, compare=False)
    # Set by whoever sent it and means one document by it, such as its full path or its address.
    origin: str | None = None
    outline: list[Element] = field(default_factory=list, compare=False)


@dataclass(frozen=True, slots=True)
class Failure:
    """A file, entry or record that could not be read. `code` is stable; `message` is not."""

    name: str
    code: str
    message: str
    # Holds the author where the path or row names one, so that a class list can show who failed.
    metadata: dict[str, Any] = field(default_factory=dict)
    row: TableRow | None = None
