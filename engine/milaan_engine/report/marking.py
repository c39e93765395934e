"""Cuts a text into plain and marked pieces, never inside a cluster of letters."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import regex

T = TypeVar("T")

# Before a vowel sign or a joiner, or after the halant of a conjunct.
_INSIDE_CLUSTER = regex.compile(r"(?=[\p{M}\u200c\u200d])|(?<=\u094d\u200d?)(?=\p{Lo})")
_MAX_CLUSTER = 32
# A browser lays out a long document one block at a time.
BLOCK_CHARACTERS = 3000
_BLOCK = regex.compile(
    rf".{{{BLOCK_CHARACTERS}}}(?:.{{0,{BLOCK_CHARACTERS}}}?\n|.{{0,{BLOCK_CHARACTERS}}}?\s)",
    regex.DOTALL,
)


class Piece(NamedTuple, Generic[T]):
    text: str
    mark: T | None
    # False where a mark goes on from an earlier piece.
    opens: bool = False


def whole_clusters(text: str, start: int, end: int) -> tuple[int, int]:
    """The span, widened until neither edge parts a letter from its signs."""
    lowest, highest = max(0, start - _MAX_CLUSTER), min(len(text), end + _MAX_CLUSTER)
    while start > lowest and _INSIDE_CLUSTER.match(text, start):
        start -= 1
    while end < highest and _INSIDE_CLUSTER.match(text, end):
        end += 1
    return start, end


def mark_up(text: str, marks: Sequence[tuple[int, int, T]]) -> list[Piece[T]]:
    """Where marks overlap, the later lies on top. The pieces add up to the text."""
    return [piece for block in _blocks(text, marks, [0, len(text)]) for piece in block]


def mark_up_in_blocks(
    text: str, marks: Sequence[tuple[int, int, T]], cuts: Iterable[int] = ()
) -> list[list[Piece[T]]]:
    """The same, in blocks that end at the cuts, and with a paragraph where there is one."""
    edges = {
        0,
        len(text),
        *(min(cut, len(text)) for cut in cuts),
        *(block.end() for block in _BLOCK.finditer(text)),
    }
    return list(_blocks(text, marks, sorted(edges)))


def _blocks(
    text: str, marks: Sequence[tuple[int, int, T]], edges: list[int]
) -> Iterator[list[Piece[T]]]:
    on_top = np.full(len(text), -1, dtype=np.int32)
    for at, (start, end, _) in enumerate(marks):
        if max(start, 0) < end:
            on_top[slice(*whole_clusters(text, max(start, 0), end))] = at
    opened = set()
    for first, last in pairwise(edges):
        changes = (np.flatnonzero(np.diff(on_top[first:last])) + first + 1).tolist()
        block: list[Piece[T]] = []
        for start, end in pairwise([first, *changes, last] if first < last else []):
            at = int(on_top[start])
            block.append(
                Piece(text[start:end], marks[at][2] if at >= 0 else None, at not in opened)
            )
            opened.add(at)
        yield block
