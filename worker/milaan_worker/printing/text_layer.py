"""Makes the Hindi in Typst's PDFs come out right when it is copied, in any viewer.

Typst lets a syllable's first glyph stand for all of it, and a raised or lowered sign for all of it
again, so कि is copied as किकी and हूँ as हूँहूँहूँ. Here each glyph of a syllable gets a code of its
own, which draws the same shape and stands for its share of the letters.
"""

import io
import re
import struct
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import islice
from typing import Any, NamedTuple

from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    NameObject,
    NumberObject,
    read_object,
)

# Brackets that pair up within a string are not escaped.
_LITERAL = reduce(lambda inner, _: rb"\((?:[^\\()]++|\\.|%b)*+\)" % inner, range(16), rb"\(\)")
_STRING = re.compile(_LITERAL + rb"|<[0-9A-Fa-f]*>", re.DOTALL)
_TEXT = re.compile(rb"\nBT(.*?)\nET(?=\n)", re.DOTALL)
_FONT = re.compile(rb"(/\w+) [\d.]+ Tf")
_SHOWN = re.compile(
    rb"(?:ActualText<FEFF(\w+)>[^\n]*?)? Tm(\[?(?:%b|[-\d. ])*\]?)T[jJ]" % _STRING.pattern,
    re.DOTALL,
)
_TAG = re.compile(rb"/\w+ ?(?:<<[^\n]*?>>BDC|BMC)|(?<![\w<])EMC")
_ACTUAL_TEXT = re.compile(rb"/Span<</ActualText<\w+>>>BDC|\nEMC")
_PLACE = re.compile(rb"([-\d.]+) ([-\d.]+) cm")
_NEAR_POINTS = 4
_MEANING = re.compile(rb"<(\w{4})> <(\w+)>")
_DEVANAGARI = re.compile("[ऀ-ॿ]")
# For a glyph that is left over when the letters run out.
_NOTHING = "\u2060"
_MOST_CODES = 0xFF00
_ENTRIES_A_BLOCK = 100


class _Syllable(NamedTuple):
    letters: str
    glyphs: tuple[int, ...]


class _Font:
    def __init__(self, font: Any) -> None:
        self.font, self.glyphs = font, font["/DescendantFonts"][0].get_object()
        # Typst lists them as first code, last code and width.
        runs = zip(*[iter(self.glyphs["/W"])] * 3, strict=True)
        self.widths = {code: width for a, b, width in runs for code in range(a, b + 1)}
        listed = font["/ToUnicode"].get_data().partition(b"endcodespacerange")[2]
        self.meanings = {int(code, 16): _letters(text) for code, text in _MEANING.findall(listed)}
        shapes = self.glyphs["/FontDescriptor"]["/FontFile2"].get_data()
        # The number of glyphs, from the font's "maxp" table.
        (table,) = struct.unpack_from(">I", shapes, shapes.index(b"maxp") + 8)
        (self.first,) = struct.unpack_from(">H", shapes, table + 4)
        self.codes: dict[tuple[int, str], int] = {}
        self.syllables_in = lru_cache(None)(self._syllables_in)
        self.codes_of = lru_cache(None)(self._codes_of)

    def _syllables_in(self, text: bytes, shown: bytes) -> list[_Syllable]:
        glyphs = [glyph for string in _STRING.findall(shown) for glyph in _glyphs(string)]
        if text:
            return [_Syllable(_letters(text), tuple(glyphs))]
        return [_Syllable(self.meanings.get(glyph, _NOTHING), (glyph,)) for glyph in glyphs]

    def _codes_of(self, syllable: _Syllable) -> list[bytes]:
        letters, glyphs = syllable
        spare = max(len(letters) - len(glyphs), 0)
        shares = [letters[: spare + 1], *letters[spare + 1 :], *_NOTHING * len(glyphs)]
        return [b"%04X" % self._code(*pair) for pair in zip(glyphs, shares, strict=False)]

    def _code(self, glyph: int, letters: str) -> int:
        if self.first + len(self.codes) > _MOST_CODES:
            return self.codes.get((glyph, letters), glyph)
        return self.codes.setdefault((glyph, letters), self.first + len(self.codes))

    def save(self, writer: PdfWriter) -> None:
        shapes = [*range(self.first), *(glyph for glyph, _ in self.codes)]
        table = DecodedStreamObject()
        table.set_data(struct.pack(f">{len(shapes)}H", *shapes))
        self.glyphs[NameObject("/CIDToGIDMap")] = writer._add_object(table)
        widths = ArrayObject(self.widths.get(glyph, NumberObject(0)) for glyph, _ in self.codes)
        self.glyphs["/W"].extend([NumberObject(self.first), widths])
        entries = [
            f"<{code:04X}> <{letters.encode('utf-16-be').hex().upper()}>\n"
            for (_, letters), code in self.codes.items()
        ]
        blocks = (
            entries[at : at + _ENTRIES_A_BLOCK] for at in range(0, len(entries), _ENTRIES_A_BLOCK)
        )
        added = "".join(f"{len(some)} beginbfchar\n{''.join(some)}endbfchar\n" for some in blocks)
        meanings = self.font["/ToUnicode"]
        meanings.set_data(meanings.get_data().replace(b"endcmap", added.encode() + b"endcmap"))


def _letters(hexadecimal: bytes) -> str:
    return bytes.fromhex(hexadecimal.decode()).decode("utf-16-be")


@lru_cache(1 << 14)
def _glyphs(string: bytes) -> tuple[int, ...]:
    parsed: Any = read_object(io.BytesIO(string + b" "), None)
    data = parsed.original_bytes
    return struct.unpack(f">{len(data) // 2}H", data)


def with_true_text(pdf: bytes) -> bytes:
    writer = PdfWriter()
    writer.append(reader := PdfReader(io.BytesIO(pdf)))
    writer.add_metadata(reader.metadata or {})
    fonts: dict[int, _Font] = {}
    for page in writer.pages:
        named: Any = page["/Resources"].get("/Font", {})  # type: ignore[attr-defined]
        own = {}
        for name, reference in named.get_object().items() if named else ():
            if _is_true_type(reference.get_object()):
                if reference.idnum not in fonts:
                    fonts[reference.idnum] = _Font(reference.get_object())
                own[name.encode()] = fonts[reference.idnum]
        contents: Any = page["/Contents"]
        contents.set_data(_recoded(contents.get_data(), own))
    for font in fonts.values():
        if font.codes:
            font.save(writer)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _is_true_type(font: Any) -> bool:
    """Only such a font can give one glyph several codes."""
    return any(
        one.get_object()["/Subtype"] == "/CIDFontType2" for one in font.get("/DescendantFonts", ())
    )


def _recoded(page: bytes, fonts: dict[bytes, _Font]) -> bytes:
    """Text objects stand at the odd places. Those that part a syllable are taken together."""
    parts = _TEXT.split(page)
    runs: list[tuple[_Font, list[int], list[_Syllable]]] = []
    for at in range(1, len(parts), 2):
        named = _FONT.search(parts[at])
        if font := fonts.get(named[1] if named else b""):
            found = [
                one for shown in _SHOWN.findall(parts[at]) for one in font.syllables_in(*shown)
            ]
            if not found:
                continue
            is_beside = runs and runs[-1][0] is font and runs[-1][1][-1] == at - 2
            if is_beside and _goes_on(runs[-1][2][-1], found[0]):
                found[0] = _Syllable(found[0].letters, runs[-1][2].pop().glyphs + found[0].glyphs)
            elif not (is_beside and _is_on_the_spot(parts[at - 3], parts[at - 1])):
                runs.append((font, [], []))
            runs[-1][1].append(at)
            runs[-1][2].extend(found)
    parts = [
        b"\nBT%b\nET" % part if at % 2 else _TAG.sub(b"\n", part) for at, part in enumerate(parts)
    ]
    for font, places, syllables in runs:
        if _DEVANAGARI.search(letters := "".join(syllable.letters for syllable in syllables)):
            codes = (code for syllable in syllables for code in font.codes_of(syllable))
            for at in places:
                parts[at] = _with_codes(parts[at], codes)
            # Viewers that guess spaces and order from places take this instead.
            text = letters.encode("utf-16-be").hex().encode()
            parts[places[0]] = b"\n/Span<</ActualText<FEFF%b>>>BDC%b" % (text, parts[places[0]])
            parts[places[-1]] += b"\nEMC"
    return b"".join(parts)


def _goes_on(before: _Syllable, after: _Syllable) -> bool:
    """A syllable that is truly repeated begins with the same glyph again."""
    return (
        len(after.letters) > 1
        and before.letters == after.letters
        and before.glyphs[0] != after.glyphs[0]
    )


def _is_on_the_spot(*leads: bytes) -> bool:
    """After a raised or lowered sign, which has no width, the word goes on from where it was."""
    one, other = (_PLACE.findall(lead)[-1:] for lead in leads)
    pairs = zip(one[0], other[0], strict=True) if one and other else None
    return pairs is not None and all(abs(float(a) - float(b)) < _NEAR_POINTS for a, b in pairs)


def _with_codes(text: bytes, codes: Iterator[bytes]) -> bytes:
    bare = _ACTUAL_TEXT.sub(b"\n", text)
    return _STRING.sub(
        lambda string: b"<%b>" % b"".join(islice(codes, len(_glyphs(string[0])))), bare
    )
