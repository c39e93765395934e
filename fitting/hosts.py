"""A text to learn from: which of its stretches were taken, and from where."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from milaan_engine.results import Span


class Part(NamedTuple):
    text: str
    kind: str
    source: int | None
    # What follows it.
    gap: str = "\n\n"
    # Where in the source it comes from, if that is known.
    source_span: Span | None = None


class Stretch(NamedTuple):
    start: int
    end: int
    kind: str
    source: int | None
    source_span: Span | None = None


@dataclass(frozen=True, eq=False)
class Host:
    kind: str
    text: str
    stretches: list[Stretch]

    @classmethod
    def of(cls, kind: str, parts: list[Part]) -> "Host":
        stretches, start = [], 0
        for part in parts:
            end = start + len(part.text)
            stretches.append(Stretch(start, end, part.kind, part.source, part.source_span))
            start = end + len(part.gap)
        return cls(kind, "".join(part.text + part.gap for part in parts), stretches)

    def at(self, offset: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, offset, key=lambda s: s.start) - 1]
