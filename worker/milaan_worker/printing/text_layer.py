"""Makes the Hindi in Typst's PDFs come out right when it is copied, in any viewer.

Typst lets a syllable's first glyph stand for all of it, and a raised or lowered sign for all of it
again, so कि is copied as किकी and हूँ as हूँहूँहूँ. Here each glyph of a syllable gets a code of its
own, which draws the same shape and stands for its share of the letters.
"""

import io
import re
import struct
import zlib
from dataclasses import dataclass, field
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
_FONT = re.compile(rb" \d Tr(/\w+) [\d.]+ Tf")
# A string cannot hold the operator: no glyph's code is that high.
_SHOWN = re.compile(
    rb"(?:<FEFF(\w+)>>>BDC)? \d Tr/\w+ [\d.]+ Tf([-\d. ]+Tm)(.+?[\])>]T[jJ])", re.DOTALL
)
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


class _Shown(NamedTuple):
    """An operator that shows glyphs. Of several that part a syllable, the first has the letters."""

    written: bytes
    syllables: tuple[_Syllable, ...]
    letters: str
    recoded: bytes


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
        # A thesis has a million operators, and few different ones.
        self.shown = lru_cache(None)(self._shown)
        self.codes_of = lru_cache(None)(self._codes_of)

    def _shown(self, text: bytes, operator: bytes) -> _Shown:
        glyphs = [glyph for string in _STRING.findall(operator) for glyph in _glyphs(string)]
        alone = (_Syllable(self.meanings.get(glyph, _NOTHING), (glyph,)) for glyph in glyphs)
        syllables = (_Syllable(_letters(text), tuple(glyphs)),) if text else tuple(alone)
        return self._coded([operator], syllables)[0]

    def rejoin(self, operators: list[tuple[list[_Shown], int]]) -> None:
        """The last of these begins with the rest of the syllable before it."""
        *earlier, rest = (shown[at] for shown, at in operators)
        *whole, begun = (syllable for one in earlier for syllable in one.syllables)
        joined = _Syllable(begun.letters, begun.glyphs + rest.syllables[0].glyphs)
        written = [one.written for one in (*earlier, rest)]
        coded = self._coded(written, (*whole, joined, *rest.syllables[1:]))
        for (shown, at), one in zip(operators, coded, strict=True):
            shown[at] = one

    def _coded(self, operators: list[bytes], syllables: tuple[_Syllable, ...]) -> list[_Shown]:
        codes = (code for syllable in syllables for code in self.codes_of(syllable))

        def recoded(string: re.Match[bytes]) -> bytes:
            return b"<%b>" % b"".join(islice(codes, len(_glyphs(string[0]))))

        first, *others = (_Shown(one, (), "", _STRING.sub(recoded, one)) for one in operators)
        letters = "".join(syllable.letters for syllable in syllables)
        return [first._replace(syllables=syllables, letters=letters), *others]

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
        # `set_data` would compress it thoroughly, which takes as long as all the rest.
        contents._data = zlib.compress(_recoded(contents.get_data(), own), 3)
        contents.decoded_self = None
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


@dataclass(slots=True)
class _Text:
    """A text object, with what is drawn after it. The lists have an item for each operator."""

    written: bytes
    after: bytes
    font: _Font | None = None
    setting: bytes = b""
    places: list[bytes] = field(default_factory=list)
    shown: list[_Shown] = field(default_factory=list)

    @classmethod
    def of(cls, drawn: bytes, fonts: dict[bytes, _Font]) -> "_Text":
        written, _, after = drawn.partition(b"\nET")
        named = _FONT.search(written)
        if not (named and (font := fonts.get(named[1]))):
            return cls(written, after)
        found = _SHOWN.findall(written)
        shown = [font.shown(text, operator) for text, _, operator in found]
        return cls(written, after, font, named[0], [place for _, place, _ in found], shown)

    def recode(self) -> None:
        operators = (
            place + one.recoded for place, one in zip(self.places, self.shown, strict=True)
        )
        self.written = self.setting + b" ".join(operators)


def _recoded(page: bytes, fonts: dict[bytes, _Font]) -> bytes:
    head, *objects = page.split(b"\nBT")
    texts = [_Text.of(drawn, fonts) for drawn in objects]
    before, after = [b""] * len(texts), [b""] * len(texts)
    for run in _runs(head, texts):
        letters = "".join([one.letters for at in run for one in texts[at].shown])
        if _DEVANAGARI.search(letters):
            for at in run:
                texts[at].recode()
            # Viewers that guess spaces and order from places take this instead.
            spelt = letters.encode("utf-16-be").hex().encode()
            before[run[0]], after[run[-1]] = b"\n/Span<</ActualText<FEFF%b>>>BDC" % spelt, b"\nEMC"
    parts = zip(before, texts, after, strict=True)
    return head + b"".join(b"%b\nBT%b\nET%b%b" % (a, t.written, b, t.after) for a, t, b in parts)


def _runs(head: bytes, texts: list[_Text]) -> list[list[int]]:
    """The places of the text objects. Those that part a syllable or a word are taken together."""
    leads = [head, *(text.after for text in texts)]
    runs: list[list[int]] = []
    # The operators that show the last syllable.
    last: list[tuple[list[_Shown], int]] = []
    for at, text in enumerate(texts):
        if not (text.font and text.shown):
            continue
        is_beside = bool(runs) and runs[-1][-1] == at - 1 and texts[at - 1].font is text.font
        is_parted = is_beside and _goes_on(_last_syllable(last), text.shown[0].syllables[0])
        if is_parted:
            last.append((text.shown, 0))
            text.font.rejoin(last)
        elif not (is_beside and _is_on_the_spot(leads[at - 1], leads[at])):
            runs.append([])
        runs[-1].append(at)
        if not is_parted or len(text.shown) > 1:
            last = [(text.shown, -1)]
    return runs


def _last_syllable(operators: list[tuple[list[_Shown], int]]) -> _Syllable:
    return [syllable for shown, at in operators for syllable in shown[at].syllables][-1]


def _goes_on(before: _Syllable, after: _Syllable) -> bool:
    """A syllable that is truly repeated begins with the same glyph again."""
    return (
        len(after.letters) > 1
        and before.letters == after.letters
        and before.glyphs[0] != after.glyphs[0]
    )


def _is_on_the_spot(*leads: bytes) -> bool:
    """After a raised or lowered sign, which has no width, the word goes on from where it was."""
    one, other = (lead.rpartition(b" cm")[0].rsplit(b" ", 2)[1:] for lead in leads)
    pairs = zip(one, other, strict=True) if one and other else None
    return pairs is not None and all(abs(float(a) - float(b)) < _NEAR_POINTS for a, b in pairs)
