"""Word 97-2003's binary DOC, after Microsoft's [MS-DOC] specification.

Libraries give the text without the font, hidden and deleted marks, so this reads the piece table
and the character formatting itself.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import doc_tables as tables
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.doc_tables import Properties, number_at, parse_properties
from milaan_engine.reading.runs import (
    PAPER,
    PARAGRAPH_BREAK,
    Body,
    Colour,
    Look,
    Run,
    one_colour,
    without_echoes,
)

# Places in the file information block's list of (offset, length) pairs.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 1, 12, 13, 15, 33
# Property codes ("sprms").
_DELETED, _HIDDEN, _FONT, _SIZE, _STYLE = 0x0800, 0x083C, 0x4A4F, 0x4A43, 0x4A30
_COLOUR, _PALETTE_COLOUR, _COMPLEX_SIZE = 0x6870, 0x2A42, 0x4A61
_PALETTE = {
    1: (0, 0, 0), 2: (0, 0, 255), 3: (0, 255, 255), 4: (0, 255, 0), 5: (255, 0, 255),
    6: (255, 0, 0), 7: (255, 255, 0), 8: PAPER,
}  # fmt: skip
_HIGHLIGHT, _IN_TABLE, _SHADINGS = 0x2A0C, 0x2416, (0xCA71, 0xC64D)
_ROW_END, _CELL_SHADINGS, _STORED_APART = 0x2417, (0xD612, 0xD670), 0x6646
# A row too large to be described in place is taken to be dark, so that it accuses no one.
_UNKNOWN = bytes(10)

_FIELD_BEGIN, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
_FIELD_MARK = re.compile("([\x13-\x15])")
_CHARACTERS = str.maketrans(
    {"\r": "\n\n", "\x07": "\n\n", "\x0c": "\n\n", "\x0b": "\n", "\x0e": "\n", "\x1e": "-"}
)


def doc_body(data: bytes) -> Body:
    import olefile

    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as container:
        main = container.openstream("WordDocument").read()
        version, flags = number_at(main, 2, "H"), number_at(main, 10, "H")
        if flags & 0x0100:
            raise encrypted()
        if version < 0xC0:
            raise MilaanError("It is from Word 95 or older. Save it as DOCX.", "unsupported")
        table = container.openstream("1Table" if flags & 0x0200 else "0Table").read()
        inline = container.openstream("Data").read() if container.exists("Data") else b""
    runs = without_echoes(_without_field_codes(_Document(main, table).runs()))
    return Body(runs, [*tables.pictures(inline), *tables.pictures(main)])


class _Document:
    def __init__(self, main: bytes, table: bytes) -> None:
        self.main, self.table = main, table
        self.fonts = list(tables.font_names(self._part(_FONTS)))
        self.styles = list(tables.styles(self._part(_STYLES)))
        self.characters = list(tables.formatted_ranges(main, self._part(_CHARACTER_PAGES), False))
        self.paragraphs = list(tables.formatted_ranges(main, self._part(_PARAGRAPH_PAGES), True))
        ranges = self.characters + self.paragraphs
        # A cell's shading is stored with the mark that ends its row.
        self.rows = [
            (
                end,
                b"".join(row.get(code, b"") for code in _CELL_SHADINGS)
                if _ROW_END in row
                else _UNKNOWN,
            )
            for end, packed in self.paragraphs
            if _ROW_END in (row := parse_properties(packed[2:])) or _STORED_APART in row
        ]
        self.edges = sorted({end for end, _ in ranges})

    def runs(self) -> Iterator[Run]:
        body, notes, heads, _, comments, endnotes, boxes = struct.unpack_from("<7I", self.main, 76)
        after_comments = body + notes + heads + comments
        yield from self._runs_between(0, body + notes)
        yield from self._runs_between(after_comments, after_comments + endnotes + boxes)
        yield PARAGRAPH_BREAK
        for text, look, _ in self._runs_between(body + notes, body + notes + heads):
            for paragraph in re.split("(\n\n)", text):
                is_break = paragraph == "\n\n"
                yield PARAGRAPH_BREAK if is_break else Run(paragraph, replace(look, in_margin=True))

    def _runs_between(self, first: int, last: int) -> Iterator[Run]:
        for start, end, offset, width in tables.pieces(self._part(_PIECES)):
            begin = offset + (max(start, first) - start) * width
            stop = offset + (min(end, last) - start) * width
            if begin >= stop:
                continue
            inner = self.edges[bisect_right(self.edges, begin) : bisect_right(self.edges, stop - 1)]
            for low, high in pairwise([begin, *inner, stop]):
                properties = self._properties_at(low)
                if not _is_on(properties.get(_DELETED)):
                    text = self.main[low:high].decode(
                        "utf-16-le" if width == 2 else "cp1252", "replace"
                    )
                    yield Run(text.translate(_CHARACTERS), self._look(properties))

    def _properties_at(self, offset: int) -> Properties:
        paragraph = _covering(self.paragraphs, offset)
        direct = parse_properties(_covering(self.characters, offset))
        properties = self._style(int.from_bytes(paragraph[:2], "little"))
        properties |= parse_properties(paragraph[2:])
        if _is_on(properties.get(_IN_TABLE)):
            properties[_CELL_SHADINGS[0]] = _covering(self.rows, offset)
        if _STYLE in direct:
            properties |= self._style(number_at(direct[_STYLE], 0, "H"))
        return properties | direct

    def _style(self, number: int) -> Properties:
        properties: Properties = {}
        seen = set()
        while number < len(self.styles) and number not in seen:
            seen.add(number)
            number, own = self.styles[number]
            properties = own | properties
        return properties

    def _look(self, properties: Properties) -> Look:
        changes: dict[str, Any] = {"hidden": _is_on(properties.get(_HIDDEN))}
        if _FONT in properties and (font := number_at(properties[_FONT], 0, "H")) < len(self.fonts):
            changes["font"] = self.fonts[font]
        if _SIZE in properties:
            changes["points"] = number_at(properties[_SIZE], 0, "H") / 2
        changes["complex_points"] = number_at(properties.get(_COMPLEX_SIZE, b"\x14\0"), 0, "H") / 2
        if _COLOUR in properties:
            red, green, blue, automatic = properties[_COLOUR]
            changes["colour"] = None if automatic else (red, green, blue)
        else:
            changes["colour"] = _PALETTE.get(properties.get(_PALETTE_COLOUR, b"\0")[0])
        changes["ground"] = _ground(properties)
        return Look(**changes)

    def _part(self, place: int) -> bytes:
        offset, length = struct.unpack_from("<II", self.main, 154 + 8 * place)
        return self.table[offset : offset + length]


def _without_field_codes(runs: Iterator[Run]) -> Iterator[Run]:
    """Keep what a field shows, such as a link's text, and drop its instructions."""
    in_code: list[bool] = []
    for run in runs:
        for part in _FIELD_MARK.split(run.text):
            if part == _FIELD_BEGIN:
                in_code.append(True)
            elif part == _FIELD_RESULT:
                in_code[-1:] = [False]
            elif part == _FIELD_END:
                del in_code[-1:]
            elif part and not any(in_code):
                yield Run(part, replace(run.look, in_field=True) if in_code else run.look)


def _covering(ranges: list[tuple[int, bytes]], offset: int) -> bytes:
    index = bisect_right(ranges, offset, key=lambda item: item[0])
    return ranges[index][1] if index < len(ranges) else b""


def _is_on(operand: bytes | None) -> bool:
    # 0x81 means "the opposite of the style", whose own value is nearly always off.
    return operand in (b"\x01", b"\x81")


def _ground(properties: Properties) -> Colour | None:
    if highlight := properties.get(_HIGHLIGHT, b"\0")[0]:
        return _PALETTE.get(highlight)
    for code in _SHADINGS + _CELL_SHADINGS:
        # Each is a pattern's colour, a background (red, green, blue, automatic) and a pattern.
        packed = properties.get(code, b"")
        shadings = struct.iter_unpack("4x4B2x", packed[: len(packed) // 10 * 10])
        colours = [PAPER if automatic else (r, g, b) for r, g, b, automatic in shadings]
        if (ground := one_colour(colours + [PAPER] * (code in _CELL_SHADINGS))) != PAPER:
            return ground
    return PAPER
