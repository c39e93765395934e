"""Rich Text Format. Libraries drop the font, hidden and deleted marks that matter here."""

import codecs
import re
from dataclasses import dataclass, field, replace
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading.runs import (
    PARAGRAPH_BREAK,
    Colour,
    Look,
    Run,
    is_shade,
    is_white,
    without_echoes,
)

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    r"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_LEFT_OUT = re.compile(
    r"stylesheet|info|pict|objdata|fldinst|(header|footer)[lrf]?|annotation|sp|shprslt|nonshppict"
    r"|listtext|pntext|xe|tc"
)
# Groups marked \* are skipped by readers that do not know them; these hold text.
_KEPT = {"shpinst", "footnote"}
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
    # "body", "footnote", "fonttbl", "colortbl" or "skipped"
    destination: str = "body"
    deleted: bool = False
    paragraph_shaded: bool = False
    fallback_length: int = 1


def rtf_runs(data: bytes) -> list[Run]:
    return without_echoes(_Parser().parse(data.decode("latin-1")))


class _Parser:
    def __init__(self) -> None:
        self.group = _Group()
        self.runs: dict[str, list[Run]] = {"body": [], "footnote": []}
        self.fonts: dict[int, str] = {}
        self.font_number = self.default_font = 0
        self.colours: list[Colour | None] = []
        self.channels: dict[str, int] = {}
        self.code_page = "cp1252"
        self.row_shaded = self.starred = False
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
                    return self.runs["body"] + [PARAGRAPH_BREAK] + self.runs["footnote"]
            elif token["word"] == "bin":
                position += max(int(token["number"] or 0), 0)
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
        elif word in ("fonttbl", "colortbl", "footnote"):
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
            group.look, group.deleted = Look(), False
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
        elif word == "cf":
            changes["white"] = is_white(self._colour(number))
        elif word in _SHADING:
            changes["shaded"] = is_shade(self._colour(number))
        elif word in ("cbpat", "pard"):
            group.paragraph_shaded = word == "cbpat" and is_shade(self._colour(number))
        elif word == "clcbpat":
            self.row_shaded |= is_shade(self._colour(number))
        elif word == "trowd":
            self.row_shaded = False
        elif word == "intbl":
            group.paragraph_shaded |= self.row_shaded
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
        else:
            self._append(self.runs[group.destination], text)

    def _append(self, runs: list[Run], text: str) -> None:
        look = self.group.look
        if not look.font or self.group.paragraph_shaded:
            font = look.font or self.fonts.get(self.default_font, "")
            look = replace(look, font=font, shaded=look.shaded or self.group.paragraph_shaded)
        # A character beyond 16 bits comes as two \u words.
        if runs and "\udc00" <= text[0] <= "\udfff":
            pair = runs.pop().text + text
            text = pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        runs.append(Run(text, look))
