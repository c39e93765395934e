"""The binary tables of a DOC file, as Microsoft's [MS-DOC] specification lays them out."""

import re
import struct
from collections.abc import Iterator
from itertools import pairwise

# By property code ("sprm"), its operand.
Properties = dict[int, bytes]

_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_TABLE_DEFINITION = 0xD608
# The header of a picture's record: an EMF, a WMF, a JPEG, a PNG or a bitmap, with one id or two.
_PICTURE = re.compile(
    rb"[\x40\x50]\x3d\x1a\xf0|[\x60\x70]\x21\x1b\xf0|(?:[\xa0\xb0]\x46|[\x20\x30]\x6e)\x1d\xf0"
    rb"|[\x00\x10]\x6e\x1e\xf0|[\x80\x90]\x7a\x1f\xf0"
)


def pictures(stream: bytes) -> Iterator[bytes]:
    at = 0
    while found := _PICTURE.search(stream, at):
        at = found.end()
        end = at + 4 + int.from_bytes(stream[at : at + 4], "little")
        if end <= len(stream):
            yield stream[at + 4 + (33 if found[0][0] & 0x10 else 17) : end]
            at = end


def formatted_ranges(
    main: bytes, directory: bytes, paragraphs: bool
) -> Iterator[tuple[int, bytes]]:
    """Each range's end, as an offset into the main stream, and its packed properties."""
    pages = (len(directory) - 4) // 8
    for page_number in struct.unpack_from(f"<{pages}I", directory, 4 * (pages + 1)):
        start = (page_number & 0x3FFFFF) * 512
        page = main[start : start + 512]
        count = page[511]
        for index, end in enumerate(struct.unpack_from(f"<{count}I", page, 4)):
            at = 2 * page[4 * (count + 1) + index * (13 if paragraphs else 1)]
            if at == 0:
                yield end, b""
            elif not paragraphs:
                yield end, page[at + 1 : at + 1 + page[at]]
            elif page[at]:
                yield end, page[at + 1 : at + 2 * page[at]]
            else:
                yield end, page[at + 2 : at + 2 + 2 * page[at + 1]]


def pieces(part: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Each piece's first and last character, its offset in the stream, and bytes a character."""
    at = 0
    while part[at] == 1:
        at += 3 + number_at(part, at + 1, "H")
    count = (number_at(part, at + 1, "I") - 4) // 12
    edges = struct.unpack_from(f"<{count + 1}I", part, at + 5)
    for index, (start, end) in enumerate(pairwise(edges)):
        offset = number_at(part, at + 5 + 4 * (count + 1) + 8 * index + 2, "I")
        yield (
            (start, end, (offset & 0x3FFFFFFF) // 2, 1) if offset >> 30 else (start, end, offset, 2)
        )


def font_names(part: bytes) -> Iterator[str]:
    at = 4
    while at < len(part):
        yield part[at + 40 : at + 1 + part[at]].decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + part[at]


def styles(part: bytes) -> Iterator[tuple[int, Properties]]:
    """Each style's base style and its own properties."""
    header, count, fixed = struct.unpack_from("<3H", part)
    at = 2 + header
    for _ in range(count):
        style = part[at + 2 : at + 2 + number_at(part, at, "H")]
        at += 2 + len(style)
        if not style:
            yield count, {}
            continue
        base, kind = divmod(number_at(style, 2, "H"), 16)
        inner = fixed + 4 + 2 * number_at(style, fixed, "H")
        properties: Properties = {}
        # A paragraph style holds paragraph properties after a style number, then character ones.
        for skip in {1: (2, 0), 2: (0,)}.get(kind, ()):
            length = int.from_bytes(style[inner : inner + 2], "little")
            properties |= parse_properties(style[inner + 2 + skip : inner + 2 + length])
            inner += 2 + length + length % 2
        yield base, properties


def parse_properties(packed: bytes) -> Properties:
    properties = {}
    at = 0
    while at + 2 < len(packed):
        code = number_at(packed, at, "H")
        length = _OPERAND_BYTES[code >> 13]
        at += 2
        if code == _TABLE_DEFINITION:
            length, at = int.from_bytes(packed[at : at + 2], "little") - 1, at + 2
        elif length is None:
            length, at = packed[at], at + 1
        if at + length <= len(packed):
            properties[code] = packed[at : at + length]
        at += max(length, 0)
    return properties


def number_at(data: bytes, offset: int, kind: str) -> int:
    return int(struct.unpack_from("<" + kind, data, offset)[0])
