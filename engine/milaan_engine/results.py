"""What a comparison and a check find. Offsets count code points; ends are exclusive."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Label = Literal["P", "SP", "NP"]
LinkKind = Literal["same", "spelling", "inflection", "synonym", "translation"]
MatchKind = Literal["copied", "reworded", "translated"]
Change = Literal["number", "negation", "roles", "name"]
# Why a match is evidence: an unbroken run of the source's words; several sentences that retell one
# stretch; one of many scattered sentences from one source; or a single sentence.
Basis = Literal["copy", "passage", "mosaic", "sentence"]

# Why a match is shown but not counted.
STOCK_PHRASE = "stock phrase"
LONE_SENTENCE = "lone sentence"


class Span(NamedTuple):
    """A stretch of a text. It is stored, and sent as JSON, as a plain pair."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Whether they share a code point, which spans that only touch do not."""
        return max(self.start, other.start) < min(self.end, other.end)

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def moved(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)


@dataclass(frozen=True, slots=True)
class Link:
    """Two aligned words. In a match, `a` lies in the checked text and `b` in the source."""

    a: Span
    b: Span
    kind: LinkKind

    @property
    def is_verbatim(self) -> bool:
        return self.kind in ("same", "spelling")


@dataclass(slots=True)
class Comparison:
    """A scorer's view of one sentence pair."""

    score: float
    label: Label
    links: list[Link]
    changes: list[Change] = field(default_factory=list)


class _Placed:
    start: int
    end: int
    source_start: int
    source_end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def source_span(self) -> Span:
        return Span(self.source_start, self.source_end)


@dataclass(slots=True)
class SentencePair(_Placed):
    """A part of a passage beside its counterpart: two aligned sentences, or a copied run."""

    start: int
    end: int
    source_start: int
    source_end: int
    kind: MatchKind
    label: Label
    score: float
    links: list[Link]
    changes: list[Change] = field(default_factory=list)


@dataclass(slots=True)
class Match(_Placed):
    """A reused passage. `source` is the key under which the source was indexed.

    `pairs` are in the order of the text and do not overlap there; a sentence with no one
    counterpart has none. The label, score, links and changes sum them up.
    """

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
    pairs: list[SentencePair] = field(default_factory=list)
    basis: Basis = "copy"
    # The share of the passage's details that its stretch of the source has, and the reverse.
    cover: float = 1.0
    source_cover: float = 1.0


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
