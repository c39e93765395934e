"""Word 97-2003's binary DOC, after Microsoft's [MS-DOC] specification.

Libraries give the text without the font, hidden and deleted marks, so this reads the piece table
and the character formatting itself.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.runs import Look, Run, is_white

# Places in the file information block's list of (offset, length) pairs.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 1, 12, 13, 15, 33
# Property codes ("sprms").
_DELETED, _HIDDEN, _FONT, _SIZE, _STYLE = 0x0800, 0x083C, 0x4A4F, 0x4A43, 0x4A30
_COLOUR, _PALETTE_COLOUR, _PALETTE_WHITE = 0x6870, 0x2A42, 8
_HIGHLIGHT, _IN_TABLE, _SHADINGS = 0x2A0C, 0x2416, (0xCA71, 0xC64D)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)

_FIELD_BEGIN, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
_FIELD_MARK = re.compile("([\x13-\x15])")
_CHARACTERS = str.maketrans(
    {"\r": "\n\n", "\x07": "\n\n", "\x0c": "\n\n", "\x0b": "\n", "\x0e": "\n", "\x1e": "-"}
)

Properties = dict[int, bytes]


def doc_runs(data: bytes) -> list[Run]:
    import olefile

    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as container:
        main = container.openstream("WordDocument").read()
        version, flags = _number(main, 2, "H"), _number(main, 10, "H")
        if flags & 0x0100:
            raise encrypted()
        if version < 0xC0:
            raise MilaanError("It is from Word 95 or older. Save it as DOCX.", "unsupported")
        table = container.openstream("1Table" if flags & 0x0200 else "0Table").read()
    return list(_without_field_codes(_Document(main, table).runs()))


class _Document:
    def __init__(self, main: bytes, table: bytes) -> None:
        self.main, self.table = main, table
        self.fonts = list(_font_names(self._part(_FONTS)))
        self.styles = list(_styles(self._part(_STYLES)))
        self.characters = list(self._formatted_ranges(_CHARACTER_PAGES))
        self.paragraphs = list(self._formatted_ranges(_PARAGRAPH_PAGES))
        ranges = self.characters + self.paragraphs
        self.edges = sorted({end for end, _ in ranges})

    def runs(self) -> Iterator[Run]:
        body, notes, heads, _, comments, endnotes, boxes = struct.unpack_from("<7I", self.main, 76)
        after_comments = body + notes + heads + comments
        yield from self._runs_between(0, body + notes)
        yield from self._runs_between(after_comments, after_comments + endnotes + boxes)

    def _runs_between(self, first: int, last: int) -> Iterator[Run]:
        for start, end, offset, width in _pieces(self._part(_PIECES)):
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
        direct = _parse_properties(_covering(self.characters, offset))
        properties = self._style(int.from_bytes(paragraph[:2], "little"))
        properties |= _parse_properties(paragraph[2:])
        if _STYLE in direct:
            properties |= self._style(_number(direct[_STYLE], 0, "H"))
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
        if _FONT in properties and (font := _number(properties[_FONT], 0, "H")) < len(self.fonts):
            changes["font"] = self.fonts[font]
        if _SIZE in properties:
            changes["points"] = _number(properties[_SIZE], 0, "H") / 2
        if _COLOUR in properties:
            red, green, blue, automatic = properties[_COLOUR]
            changes["white"] = not automatic and is_white((red, green, blue))
        else:
            changes["white"] = properties.get(_PALETTE_COLOUR) == bytes([_PALETTE_WHITE])
        # A cell's shading is stored with the end of its row; any table is taken to have some.
        changes["shaded"] = (
            _is_on(properties.get(_IN_TABLE))
            or properties.get(_HIGHLIGHT, b"\0")[0] not in (0, _PALETTE_WHITE)
            or any(_shades(properties.get(code, b"")) for code in _SHADINGS)
        )
        return Look(**changes)

    def _part(self, place: int) -> bytes:
        offset, length = struct.unpack_from("<II", self.main, 154 + 8 * place)
        return self.table[offset : offset + length]

    def _formatted_ranges(self, place: int) -> Iterator[tuple[int, bytes]]:
        """Each range's end, as an offset into the main stream, and its packed properties."""
        directory = self._part(place)
        pages = (len(directory) - 4) // 8
        for number in struct.unpack_from(f"<{pages}I", directory, 4 * (pages + 1)):
            start = (number & 0x3FFFFF) * 512
            page = self.main[start : start + 512]
            count = page[511]
            for index, end in enumerate(struct.unpack_from(f"<{count}I", page, 4)):
                at = 2 * page[4 * (count + 1) + index * (13 if place == _PARAGRAPH_PAGES else 1)]
                if at == 0:
                    yield end, b""
                elif place == _CHARACTER_PAGES:
                    yield end, page[at + 1 : at + 1 + page[at]]
                elif page[at]:
                    yield end, page[at + 1 : at + 2 * page[at]]
                else:
                    yield end, page[at + 2 : at + 2 + 2 * page[at + 1]]


def _pieces(part: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Each piece's first and last character, its offset in the stream, and bytes a character."""
    at = 0
    while part[at] == 1:
        at += 3 + _number(part, at + 1, "H")
    count = (_number(part, at + 1, "I") - 4) // 12
    edges = struct.unpack_from(f"<{count + 1}I", part, at + 5)
    for index, (start, end) in enumerate(pairwise(edges)):
        offset = _number(part, at + 5 + 4 * (count + 1) + 8 * index + 2, "I")
        yield (
            (start, end, (offset & 0x3FFFFFFF) // 2, 1) if offset >> 30 else (start, end, offset, 2)
        )


def _font_names(part: bytes) -> Iterator[str]:
    at = 4
    while at < len(part):
        yield part[at + 40 : at + 1 + part[at]].decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + part[at]


def _styles(part: bytes) -> Iterator[tuple[int, Properties]]:
    """Each style's base style and its own properties."""
    header, count, fixed = struct.unpack_from("<3H", part)
    at = 2 + header
    for _ in range(count):
        style = part[at + 2 : at + 2 + _number(part, at, "H")]
        at += 2 + len(style)
        if not style:
            yield count, {}
            continue
        base, kind = divmod(_number(style, 2, "H"), 16)
        inner = fixed + 4 + 2 * _number(style, fixed, "H")
        properties: Properties = {}
        # A paragraph style holds paragraph properties after a style number, then character ones.
        for skip in {1: (2, 0), 2: (0,)}.get(kind, ()):
            length = int.from_bytes(style[inner : inner + 2], "little")
            properties |= _parse_properties(style[inner + 2 + skip : inner + 2 + length])
            inner += 2 + length + length % 2
        yield base, properties


def _parse_properties(packed: bytes) -> Properties:
    properties = {}
    at = 0
    while at + 2 < len(packed):
        code = _number(packed, at, "H")
        length = _OPERAND_BYTES[code >> 13]
        at += 2
        if length is None:
            length, at = packed[at], at + 1
        if at + length <= len(packed):
            properties[code] = packed[at : at + length]
        at += length
    return properties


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
            elif not any(in_code):
                yield Run(part, run.look)


def _covering(ranges: list[tuple[int, bytes]], offset: int) -> bytes:
    index = bisect_right(ranges, offset, key=lambda item: item[0])
    return ranges[index][1] if index < len(ranges) else b""


def _is_on(operand: bytes | None) -> bool:
    # 0x81 means "the opposite of the style", whose own value is nearly always off.
    return operand in (b"\x01", b"\x81")


def _shades(shading: bytes) -> bool:
    return (
        len(shading) >= 8 and not shading[7] and not is_white((shading[4], shading[5], shading[6]))
    )


def _number(data: bytes, offset: int, kind: str) -> int:
    return int(struct.unpack_from("<" + kind, data, offset)[0])
