"""A passage next to its source, with the linked words marked on both sides."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex
from sqlalchemy.orm import Session

from milaan_engine.results import Span
from milaan_engine.text.words import split_words
from milaan_store.checks.models import CLASS_TEXT, StoredMatch
from milaan_store.checks.reports import source_texts
from milaan_store.errors import not_found
from milaan_store.reports.building import Report
from milaan_store.reports.marking import Piece, mark_up, whole_clusters

CONTEXT_CHARACTERS = 110
GAP = "…"
_FIRST_PART_WORD = regex.compile(r"\A\S*\s*")
_LAST_PART_WORD = regex.compile(r"(?r)\s*\S*\Z")


class LinkMark(NamedTuple):
    """The two words of a link have the same number."""

    number: int
    kind: str


@dataclass(frozen=True, slots=True)
class Excerpt:
    before: str
    pieces: list[Piece[LinkMark]]
    after: str

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Evidence:
    """`theirs` is None when the source is gone, or the viewer may not read it."""

    number: int
    match: StoredMatch
    words: int
    page: int | None
    ours: Excerpt
    theirs: Excerpt | None
    # Most of the writer's class has some of these words too.
    is_class_text: bool = False


def evidence_for(session: Session, report: Report, numbers: Iterable[int]) -> list[Evidence]:
    """Passages are numbered from 1, in the order of the text."""
    passages = report.result.passages
    numbers = list(numbers)
    if not all(0 < number <= len(passages) for number in numbers):
        raise not_found("such passage")
    keys = {report.matches[passages[number - 1].match].source for number in numbers}
    texts = source_texts(session, keys & report.sources.keys())
    return [_evidence(report, number, texts) for number in numbers]


def source_span(report: Report, number: int) -> Span:
    """Where part of the match went to a better source or an exclusion, the part that is left."""
    match = report.matches[report.result.passages[number - 1].match]
    links = report.passage_links[number - 1]
    if links and len(links) < len(match.links):
        return Span(min(link[2] for link in links), max(link[3] for link in links))
    return Span(match.source_start, match.source_end)


def _evidence(report: Report, number: int, texts: dict[int, str]) -> Evidence:
    passage = report.result.passages[number - 1]
    match = report.matches[passage.match]
    links = report.passage_links[number - 1]
    ours = [(link[0], link[1], LinkMark(at, link[4])) for at, link in enumerate(links)]
    theirs = [(link[2], link[3], LinkMark(at, link[4])) for at, link in enumerate(links)]

    excerpt = None
    if match.source in texts and match.source in report.withheld:
        own_text = report.content.text[match.start : match.end]
        excerpt = Excerpt("", list(_linked_words(texts[match.source], theirs, own_text)), "")
    elif match.source in texts:
        excerpt = _excerpt(texts[match.source], source_span(report, number), theirs)
    own = _excerpt(report.content.text, Span(passage.start, passage.end), ours)
    is_class_text = any(
        flag["code"] == CLASS_TEXT and flag["start"] < passage.end and flag["end"] > passage.start
        for flag in report.content.flags
    )
    page = report.page_at(passage.start)
    return Evidence(number, match, passage.words, page, own, excerpt, is_class_text)


def _excerpt(text: str, span: Span, marks: list[tuple[int, int, LinkMark]]) -> Excerpt:
    start, end = whole_clusters(text, *span)
    before = text[max(0, start - CONTEXT_CHARACTERS) : start]
    after = text[end : end + CONTEXT_CHARACTERS]
    if start > CONTEXT_CHARACTERS:
        before = f"{GAP} {_FIRST_PART_WORD.sub('', before)}"
    if end + CONTEXT_CHARACTERS < len(text):
        after = f"{_LAST_PART_WORD.sub('', after, count=1)} {GAP}"
    inside = [(first - start, last - start, mark) for first, last, mark in marks]
    return Excerpt(before, mark_up(text[start:end], inside), after)


def _linked_words(
    text: str, marks: list[tuple[int, int, LinkMark]], own_text: str
) -> Iterator[Piece[LinkMark]]:
    """Of someone else's work, only words that the reader's own text has, letter for letter.

    Any other word may be private, even a linked one: one name is linked to another.
    """
    own = {own_text[word.start : word.end] for word in split_words(own_text)}
    reached = None
    for first, last, mark in sorted(marks):
        start, end = whole_clusters(text, first, last)
        linked = text[start:end]
        is_own = all(linked[word.start : word.end] in own for word in split_words(linked))
        if not is_own or (reached is not None and start < reached):
            continue
        if reached is not None:
            between = text[reached:start]
            yield Piece(f" {GAP} " if split_words(between) else between, None)
        yield Piece(text[start:end], mark)
        reached = end
