"""The marked text in the form that its file gave it: headings, block quotations and tables."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from milaan_engine.report.groups import GROUPS
from milaan_engine.report.marking import Piece
from milaan_engine.text.outline import Element
from milaan_store.reports.building import Report
from milaan_web.reports.presenting import Mark, block_html, document_blocks

Pieces = list[Piece[Mark]]
MAP_WIDTH = 1000
_TAGS = {"text": "div", "note": "div", "quote": "blockquote", "chapter": "h2", "heading": "h3"}
_ROLES = {"heading": "heading", "bookmark": "heading", "quote": "quote", "note": "note"}


class Section(NamedTuple):
    """Running text has one row of one cell."""

    role: str
    start: int
    rows: list[list[Pieces]]


def sections_of(report: Report) -> list[Section]:
    outline, text = _outermost(report), report.content.text
    starts = {chapter.start for chapter in report.layout.chapters}
    edges = {edge for one in outline for edge in (one.start, one.end)} | starts
    blocks = document_blocks(report, edges)
    places = [0, *accumulate(sum(len(piece.text) for piece in block) for block in blocks)]

    def within(start: int, end: int) -> range:
        return range(bisect_left(places, start), min(bisect_left(places, end), len(blocks)))

    def joined(one: Element) -> Pieces:
        return _trimmed([piece for at in within(one.start, one.end) for piece in blocks[at]])

    def prose(start: int, end: int) -> Iterator[Section]:
        for at in within(start, end):
            if pieces := _trimmed(blocks[at]) if outline else blocks[at]:
                yield Section("text", places[at], [[pieces]])

    sections: list[Section] = []
    reached = 0
    for one in outline:
        if one.role == "cell":
            sections[-1].rows[-1].append(joined(one))
        elif one.role == "row":
            sections[-1].rows.append([])
        else:
            sections += prose(reached, one.start)
            reached, role = one.end, _ROLES.get(one.role, one.role)
            role = "chapter" if role == "heading" and one.start in starts else role
            sections.append(Section(role, one.start, [] if role == "table" else [[joined(one)]]))
    return [*sections, *prose(reached, len(text))]


def _outermost(report: Report) -> list[Element]:
    """What lies within a cell, a note or a heading is shown as its plain text."""
    kept: list[Element] = []
    reached = cell_end = 0
    table: Element | None = None
    for one in report.layout.outline:
        if one.role in ("row", "cell"):
            has_row = bool(kept) and kept[-1].role != "table"
            if (
                table
                and cell_end <= one.start
                and one.end <= table.end
                and (one.role == "row" or has_row)
            ):
                kept.append(one)
                cell_end = one.end if one.role == "cell" else cell_end
        elif (one.role == "table" or one.role in _ROLES) and one.start >= reached:
            kept.append(one)
            reached, table = one.end, one if one.role == "table" else None
    return kept


def _trimmed(pieces: Pieces) -> Pieces:
    """Its form parts it from its neighbours, so it needs no blank lines."""
    pieces = list(pieces)
    for at, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while pieces and not (text := strip(pieces[at].text)):
            del pieces[at]
        if pieces:
            pieces[at] = pieces[at]._replace(text=text)
    return pieces


def document_html(report: Report, href: str) -> Markup:
    """A chapter's anchor is "c" and its start."""
    starts = {chapter.start for chapter in report.layout.chapters}
    formed = " formed" if report.layout.outline else ""
    parts = []
    for role, start, rows in sections_of(report):
        anchor = f' id="c{start}"' if start in starts else ""
        if role == "table":
            cells = ("".join(f"<td>{block_html(cell, href)}</td>" for cell in row) for row in rows)
            body = "".join(f"<tr>{row}</tr>" for row in cells)
            parts.append(
                f'<div class="table-wrap"{anchor}><table class="prose">{body}</table></div>'
            )
        else:
            tag, words = _TAGS[role], block_html(rows[0][0], href)
            parts.append(f'<{tag} class="prose {role}{formed}"{anchor}>{words}</{tag}>')
    return Markup("".join(parts))


def document_map(report: Report) -> list[tuple[float, float, str]]:
    """Where the matched words lie along the whole text, with their groups: the uncited on top."""
    scale = MAP_WIDTH / max(len(report.content.text), 1)
    found = {
        (round(start * scale), max(1, round((end - start) * scale)), group)
        for stretches in report.grouping.stretches
        for start, end, group in stretches
    }
    return sorted(found, key=lambda one: (-GROUPS.index(one[2]), one[:2]))
