"""Kruti Dev, mojibake and HTML's entities as the letters that they stand for."""

import re
from functools import lru_cache
from itertools import islice, product

from milaan_engine.reading import legacy
from milaan_engine.text import spelling

# ftfy is slow, so it gets only lines with an entity, or with UTF-8's first bytes for Devanagari,
# quotation marks and accents as Windows, macOS or DOS would show them.
_MENDABLE = re.compile(r"à[¤¥]|‡[§•]|α[ñÑ]|â[€\x80]|‚Ä|Ã[\x80-\xbf]|&#?\w{1,30};")
# Windows-1252 has no letter for five bytes. These signs then differ only in the byte that is lost.
_LOST = re.compile("à([¤¥])[\ufffd?]")
_ALIKE = {"्": "्ु", "ए": "एऐँझ"}


def mended(text: str) -> str:
    text = legacy.convert_unmarked(text)
    return "\n".join(map(_mended_line, text.split("\n"))) if _MENDABLE.search(text) else text


def _mended_line(line: str) -> str:
    if not _MENDABLE.search(line):
        return line
    from ftfy import fix_encoding
    from ftfy.fixes import unescape_html

    line, lost = _LOST.subn(lambda found: "à¥\x8d" if found[1] == "¥" else "à¤\x8f", line)
    line = fix_encoding(unescape_html(line))
    return re.sub("[ँ-ॣ]{1,30}", lambda word: _likeliest(word[0]), line) if lost else line


@lru_cache(1 << 14)
def _likeliest(word: str) -> str:
    spellings = map("".join, islice(product(*(_ALIKE.get(sign, sign) for sign in word)), 64))
    return min(spellings, key=lambda one: spelling.bits(one, spelling.HINDI))
