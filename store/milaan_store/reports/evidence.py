"""A passage next to its source, with the shared details marked on both sides."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from milaan_engine.report import Passage
from milaan_engine.report.details import DETAIL, FUNCTION_WORD, most_telling, weights
from milaan_engine.report.excerpts import Excerpt, LinkMark, Marks, excerpt, private_excerpt
from milaan_engine.report.parts import Part, cut_into_parts
from milaan_engine.results import LONE_SENTENCE, Span
from milaan_engine.text.words import count_words
from milaan_store.checks.models import CLASS_TEXT, StoredMatch, StoredPair
from milaan_store.checks.reports import source_texts
from milaan_store.errors import not_found
from milaan_store.reports.building import Report

# A copied run is one pair, however long.
PAIR_CHARACTERS = 600
# Beyond this, a stretch of the source is shown without its long unmatched runs.
WHOLE_SOURCE_CHARACTERS = 10_000


class Sides(NamedTuple):
    """`theirs` is None when the source is gone, or the viewer may not read it."""

    ours: Excerpt
    theirs: Excerpt | None


@dataclass
class WholeMatch:
    """What the passages of one match share. Exclusions may cut a match into thousands."""

    match: StoredMatch
    source_text: str | None

    @cached_property
    def source_words(self) -> int | None:
        """The length of its stretch of the source."""
        start, end = self.match.source_start, self.match.source_end
        return count_words(self.source_text[start:end]) if self.source_text else None

    @cached_property
    def copied_links(self) -> set[int]:
        """Where the links of copied runs begin. There a function word is evidence too."""
        links = self.match.links
        if self.match.kind == "copied" and not self.match.sentence_pairs:
            return {link[0] for link in links}
        pairs = [pair for pair in self.match.pairs if pair.kind == "copied"]
        return {links[at][0] for pair in pairs for at in pair.links}


@dataclass
class Evidence:
    """A passage may be a whole thesis, so nothing is marked until it is asked for."""

    report: Report
    number: int
    whole_match: WholeMatch

    @property
    def passage(self) -> Passage:
        return self.report.shown[self.number - 1]

    @property
    def match(self) -> StoredMatch:
        return self.whole_match.match

    @property
    def source_text(self) -> str | None:
        return self.whole_match.source_text

    @property
    def words(self) -> int:
        return self.passage.words

    @property
    def page(self) -> int | None:
        return self.report.page_at(self.passage.start)

    @property
    def is_counted(self) -> bool:
        return self.number <= len(self.report.result.passages)

    @property
    def group(self) -> str:
        """Of a passage that is counted."""
        return self.report.grouping.groups[self.number - 1]

    @property
    def is_lone(self) -> bool:
        return self.match.excluded == LONE_SENTENCE

    @property
    def is_class_text(self) -> bool:
        """Most of the writer's class has some of these words too."""
        start, end, flags = self.passage.start, self.passage.end, self.report.content.flags
        return any(f["code"] == CLASS_TEXT and f["start"] < end and f["end"] > start for f in flags)

    @property
    def details(self) -> list[str]:
        """The most telling of the shared words, as this document writes them and in its order."""
        text, links = self.report.content.text, self._links[self.parts[0].links]
        words = [
            (Span(link[0], link[1]), weight)
            for link, weight in zip(links, self._weights(links), strict=True)
            if link[4] != "synonym"
        ]
        return most_telling(text, words)

    @cached_property
    def parts(self) -> list[Part]:
        span = source_span(self.report, self.number)
        return cut_into_parts(self.report.content.text, self._span, span, self._links)

    def whole(self) -> Sides:
        part = Part(self._span, source_span(self.report, self.number), slice(0, len(self._links)))
        return self._sides(part, before=True, after=True)

    def sides(self, part: Part) -> Sides:
        first, last = part is self.parts[0], part is self.parts[-1]
        ours, theirs = self._sides(part, before=first, after=last)
        is_long = part.source_span.end - part.source_span.start > WHOLE_SOURCE_CHARACTERS
        return Sides(ours, theirs.folded() if theirs and is_long else theirs)

    def pairs(self, part: Part) -> list[tuple[StoredPair, Sides]]:
        """Those that begin in this part. None where the one pair is the match itself."""
        if [pair[:4] for pair in self._pairs[:2]] == [_offsets(self.match)]:
            return []
        found = []
        for pair in self._pairs:
            start = max(pair.start, self.passage.start)
            if part.span.start <= start < part.span.end:
                end = min(pair.end, self.passage.end, start + 2 * PAIR_CHARACTERS)
                links = slice(*(bisect_left(self._links, [edge]) for edge in (start, end)))
                source = Span(pair.source_start, pair.source_end)
                if 0 < links.stop - links.start < len(pair.links):
                    source = _reach(self._links[links])
                ours, theirs = self._sides(Part(Span(start, end), source, links))
                theirs = theirs and theirs.shortened(PAIR_CHARACTERS)
                found.append((pair, Sides(ours.shortened(PAIR_CHARACTERS), theirs)))
        return found

    @property
    def _span(self) -> Span:
        return Span(self.passage.start, self.passage.end)

    @property
    def _links(self) -> list[Any]:
        return self.report.passage_links[self.number - 1]

    @cached_property
    def _pairs(self) -> list[StoredPair]:
        return self.report.pairs_in(self.passage)

    def _weights(self, links: list[Any]) -> list[float]:
        """The commoner word of a link decides, since a romanised word always looks rare."""
        ours = weights([self.report.content.text[link[0] : link[1]] for link in links])
        if self.source_text is None:
            return ours
        theirs = weights([self.source_text[link[2] : link[3]] for link in links])
        return list(map(min, ours, theirs))

    def _sides(self, part: Part, *, before: bool = False, after: bool = False) -> Sides:
        text, links = self.report.content.text, self._links[part.links]
        ours: Marks = []
        theirs: Marks = []
        for at, (link, weight) in enumerate(zip(links, self._weights(links), strict=True)):
            is_marked = weight > FUNCTION_WORD or link[0] in self.whole_match.copied_links
            mark = LinkMark(part.links.start + at, link[4], weight >= DETAIL) if is_marked else None
            ours.append((link[0], link[1], mark))
            theirs.append((link[2], link[3], mark))
        own = excerpt(text, part.span, ours, before=before, after=after)
        if self.source_text is None:
            return Sides(own, None)
        if self.match.source in self.report.withheld:
            return Sides(own, private_excerpt(self.source_text, theirs, own.text))
        source = excerpt(self.source_text, part.source_span, theirs, before=before, after=after)
        return Sides(own, source)


def evidence_for(session: Session, report: Report, numbers: Iterable[int]) -> list[Evidence]:
    """They are numbered from 1, in the order of `Report.shown`."""
    numbers = list(numbers)
    if not all(0 < number <= len(report.shown) for number in numbers):
        raise not_found("such passage")
    places = [report.shown[number - 1].match for number in numbers]
    matches = {at: report.matches[at] for at in places}
    texts = source_texts(session, report.sources.keys() & {m.source for m in matches.values()})
    wholes = {at: WholeMatch(match, texts.get(match.source)) for at, match in matches.items()}
    return [Evidence(report, n, wholes[at]) for n, at in zip(numbers, places, strict=True)]


def all_evidence(session: Session, report: Report) -> list[Evidence]:
    return evidence_for(session, report, range(1, len(report.shown) + 1))


def source_span(report: Report, number: int) -> Span:
    """Where part of the match went to a better source or an exclusion, the part that is left."""
    match, links = report.matches[report.shown[number - 1].match], report.passage_links[number - 1]
    if links and len(links) < len(match.links):
        return _reach(links)
    return Span(match.source_start, match.source_end)


def _reach(links: list[Any]) -> Span:
    return Span(min(link[2] for link in links), max(link[3] for link in links))


def _offsets(match: StoredMatch) -> tuple[int, int, int, int]:
    return match.start, match.end, match.source_start, match.source_end
