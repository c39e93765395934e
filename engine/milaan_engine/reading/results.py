"""What reading a file gives. Offsets count code points in `Reading.text`; ends are exclusive."""

from dataclasses import dataclass, field
from typing import Any, Literal

from milaan_engine.results import Unchecked

FlagCode = Literal["hidden-text", "invisible-characters", "look-alike-letters"]


@dataclass(frozen=True, slots=True)
class Page:
    """Where a page, counted from 1, lies in the text, and whether OCR read it."""

    number: int
    start: int
    end: int
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class Flag:
    """A passage that looks meant to fool a checker. `code` is stable; `reason` is not."""

    start: int
    end: int
    code: FlagCode
    reason: str


@dataclass(slots=True)
class Reading:
    """One document. `metadata` holds JSON values: author, title, outlet, published, url…"""

    name: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    pages: list[Page] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Failure:
    """A file, entry or record that could not be read. `code` is stable; `message` is not."""

    name: str
    code: str
    message: str
    # Holds the author where the path or row names one, so that a class list can show who failed.
    metadata: dict[str, Any] = field(default_factory=dict)
