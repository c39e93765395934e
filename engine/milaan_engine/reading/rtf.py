"""Rich Text Format. Libraries drop the font, hidden and deleted marks that matter here."""

import codecs
import re
from dataclasses import dataclass, field, replace
from typing import Any

from milaan_engine.errors import MilaanError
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

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    r"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_LEFT_OUT = re.compile(
    r"stylesheet|info|objdata|fldinst|annotation|sn|shprslt|nonshppict"
    r"|listtext|pntext|xe|tc"
)
# Groups marked \* are skipped by readers that do not know them; these hold text.
_KEPT = {"shpinst", "footnote", "shppict"}
_MARGIN = re.compile("(header|footer)[lrf]?")
_APART = ("fonttbl", "colortbl", "footnote", "pict", "sv")
_BREAKS = {"par", "sect", "page", "cell", "nestcell", "row", "shptxt"}
_CHARACTERS = {
    "line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘",
    "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ",
    "zwj": "\u200d", "zwnj": "\u200c",
}  # fmt: skip
_SYMBOLS = {"\\": "\\", "{": "{", "}": "}", "~": "\xa0", "_": "-", "\n": "\n", "\r": "\n"}
_SHADING = {"cb", "chcbpat", "highlight"}


@dataclass(slots=True)
class _Group:
    look: Look = field(default_factory=Look)
    # "body", "margin", "skipped" or one of _APART
    destination: str = "body"
    deleted: bool = False
    # Whether \afs now sizes complex scripts, and not East Asian ones.
    is_complex: bool = True
    paragraph_ground: Colour | None = PAPER
    run_ground: Colour | None = None
    fallback_length: int = 1


def rtf_body(data: bytes) -> Body:
    parser = _Parser()
    runs = without_echoes(parser.parse(data.decode("latin-1")))
    return Body(runs, [picture for picture in map(b"".join, parser.pictures) if picture])


class _Parser:
    def __init__(self) -> None:
        self.group = _Group()
        self.runs: dict[str, list[Run]] = {"body": [], "footnote": [], "margin": []}
        self.pictures: list[list[bytes]] = []
        self.half_a_byte = ""
        self.cells: list[Colour | None] = []
        self.fonts: dict[int, str] = {}
        self.font_number = self.default_font = 0
        self.colours: list[Colour | None] = []
        self.channels: dict[str, int] = {}
        self.code_page = "cp1252"
        self.starred = False
        self.fallback_left = 0

    def parse(self, source: str) -> list[Run]:
        outer: list[_Group] = []
        position = 0
        while token := _TOKEN.search(source, position):
            position = token.end()
            if token["brace"] == "{":
                outer.append(self.group)
                self.group, self.fallback_left = replace(self.group), 0
            elif token["brace"]:
                self.group, self.fallback_left = outer.pop(), 0
                if not outer:
                    return [run for part in self.runs.values() for run in [*part, PARAGRAPH_BREAK]]
            elif token["word"] == "bin":
                position += max(int(token["number"] or 0), 0)
                if self.group.destination == "pict":
                    self.pictures[-1].append(source[token.end() : position].encode("latin-1"))
            elif self.group.destination != "skipped":
                self._content(token)
        raise MilaanError("It is cut off: the RTF ends in mid-document.", "damaged")

    def _content(self, token: re.Match[str]) -> None:
        if token["word"]:
            self._control(token["word"], int(token["number"] or 1))
        elif token["symbol"] == "*":
            self.starred = True
        elif token["symbol"]:
            self._write(_SYMBOLS.get(token["symbol"], ""))
        else:
            raw = bytes.fromhex(token["byte"]) if token["byte"] else token["text"].encode("latin-1")
            self._write(raw[self.fallback_left :].decode(self.code_page, "replace"))
            self.fallback_left = max(self.fallback_left - len(raw), 0)

    def _control(self, word: str, number: int) -> None:
        group = self.group
        starred, self.starred = self.starred, False
        if word == "u":
            self._write(chr(number % 0x10000).replace("\r", "\n"))
            self.fallback_left = group.fallback_length
        elif (starred and word not in _KEPT) or _LEFT_OUT.fullmatch(word):
            group.destination = "skipped"
        elif _MARGIN.fullmatch(word):
            group.destination = "margin"
            self.runs["margin"].append(PARAGRAPH_BREAK)
        elif word == "pict":
            group.destination = "skipped" if group.destination == "margin" else word
            self.pictures.append([])
            self.half_a_byte = ""
        elif word in _APART:
            group.destination = word
            self._write("\n\n" if word == "footnote" else "")
        elif word in _BREAKS or word in _CHARACTERS:
            self._write(_CHARACTERS.get(word, "\n\n"))
        elif word == "uc":
            group.fallback_length = number
        elif word == "ansicpg" and 1250 <= number <= 1258:
            self.code_page = codecs.lookup(f"cp{number}").name
        elif word in ("red", "green", "blue"):
            self.channels[word] = number
        elif word == "deff":
            self.default_font = number
        elif word == "f" and group.destination == "fonttbl":
            self.font_number = number
        else:
            self._format(word, number)

    def _format(self, word: str, number: int) -> None:
        group = self.group
        changes: dict[str, Any] = {}
        if word == "plain":
            group.look, group.deleted, group.run_ground = Look(), False, None
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "f":
            changes["font"] = self.fonts.get(number, "")
        elif word == "fldrslt":
            changes["in_field"] = True
        elif word == "v":
            changes["hidden"] = number != 0
        elif word == "fs":
            changes["points"] = number / 2
        elif word in ("rtlch", "ltrch", "loch", "hich", "dbch"):
            group.is_complex = word.endswith(("rtlch", "ltrch"))
        elif word == "afs" and group.is_complex:
            changes["complex_points"] = number / 2
        elif word == "cf":
            changes["colour"] = self._colour(number)
        elif word in _SHADING:
            group.run_ground = self._colour(number)
        elif word == "pard":
            group.paragraph_ground = PAPER
        elif word == "cbpat":
            group.paragraph_ground = self._colour(number) or group.paragraph_ground
        elif word == "trowd":
            self.cells = []
        elif word == "clcbpat":
            self.cells.append(self._colour(number) or PAPER)
        elif word == "intbl" and group.paragraph_ground == PAPER:
            group.paragraph_ground = one_colour([*self.cells, PAPER])
        if changes:
            group.look = replace(group.look, **changes)

    def _colour(self, number: int) -> Colour | None:
        return self.colours[number] if 0 <= number < len(self.colours) else None

    def _write(self, text: str) -> None:
        group = self.group
        if not text or group.deleted:
            return
        if group.destination == "fonttbl":
            self.fonts[self.font_number] = self.fonts.get(self.font_number, "") + text
        elif group.destination == "colortbl":
            for _ in range(text.count(";")):
                red, green, blue = (self.channels.get(c, 0) for c in ("red", "green", "blue"))
                self.colours.append((red, green, blue) if self.channels else None)
                self.channels = {}
        elif group.destination == "pict":
            digits = self.half_a_byte + re.sub("[^0-9a-fA-F]", "", text)
            whole = len(digits) // 2 * 2
            self.pictures[-1].append(bytes.fromhex(digits[:whole]))
            self.half_a_byte = digits[whole:]
        elif group.destination in self.runs:
            self._append(self.runs[group.destination], text)

    def _append(self, runs: list[Run], text: str) -> None:
        group = self.group
        look = replace(
            group.look,
            font=group.look.font or self.fonts.get(self.default_font, ""),
            ground=group.run_ground or group.paragraph_ground,
            in_margin=group.destination == "margin",
        )
        # A character beyond 16 bits comes as two \u words.
        if runs and "\udc00" <= text[0] <= "\udfff":
            pair = runs.pop().text + text
            text = pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        runs.append(Run(text, look))
