"""Cuts a long passage into parts that can be read, each with its stretch of the source."""

from bisect import bisect_left
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import regex

from milaan_engine.results import Span

# About 800 words.
PART_CHARACTERS = 4000
_SLACK = 1000
_PART = regex.compile(
    rf".{{{PART_CHARACTERS}}}(?:.{{0,{_SLACK}}}?[\n।.?!]\s|.{{0,{_SLACK}}}?\s)(?=.{{{_SLACK}}})",
    regex.DOTALL,
)


class Part(NamedTuple):
    span: Span
    source_span: Span
    # Of the passage's links.
    links: slice


def part_spans(text: str, span: Span) -> list[Span]:
    edges = [span.start, *(cut.end() for cut in _PART.finditer(text, *span)), span.end]
    return list(starmap(Span, pairwise(edges)))


def cut_into_parts(text: str, span: Span, source_span: Span, links: list[Any]) -> list[Part]:
    """`links` are in the order of the text. Parts that follow the source leave none of it out."""
    spans = part_spans(text, span)
    cuts = [0, *(bisect_left(links, [start]) for start, _ in spans[1:]), len(links)]
    parts: list[Part] = []
    following = source_span.end
    for own, (first, last) in reversed([*zip(spans, pairwise(cuts), strict=True)]):
        start = min((link[2] for link in links[first:last]), default=following)
        start = source_span.start if own.start == span.start else start
        end = max([following, *(link[3] for link in links[first:last])])
        parts.append(Part(own, Span(start, end), slice(first, last)))
        following = start
    return parts[::-1]
