"""What a comparison and a check find. Offsets count code points; ends are exclusive."""

from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]
Label = Literal["P", "SP", "NP"]
LinkKind = Literal["same", "spelling", "inflection", "synonym", "translation"]
MatchKind = Literal["copied", "reworded", "translated"]
Change = Literal["number", "negation", "roles", "name"]


@dataclass(frozen=True, slots=True)
class Link:
    """Two aligned words. In a match, `a` lies in the checked text and `b` in the source."""

    a: Span
    b: Span
    kind: LinkKind


@dataclass(slots=True)
class Comparison:
    """A scorer's view of one sentence pair."""

    score: float
    label: Label
    links: list[Link]
    changes: list[Change] = field(default_factory=list)


@dataclass(slots=True)
class Match:
    """A reused passage. `source` is the key under which the source was indexed."""

    start: int
    end: int
    source: int
    source_start: int
    source_end: int
    kind: MatchKind
    label: Label
    score: float
    links: list[Link]
    changes: list[Change] = field(default_factory=list)
    excluded: str | None = None


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A passage or page that was not read, or not judged in full. `code` is stable."""

    start: int
    end: int
    code: str
    reason: str
    page: int | None = None


@dataclass(slots=True)
class Findings:
    """Where matches overlap, the best comes first; the later ones are runner-up sources."""

    matches: list[Match]
    unchecked: list[Unchecked]
