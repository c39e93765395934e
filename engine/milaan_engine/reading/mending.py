"""Kruti Dev, mojibake, HTML's entities and cut words as the letters that they stand for."""

import re
from functools import lru_cache
from itertools import islice, product

from milaan_engine.reading import legacy
from milaan_engine.text import spelling

# ftfy is slow, so it gets only lines with an entity, or with UTF-8's first bytes for Devanagari,
# quotation marks and accents as Windows, macOS or DOS would show them.
_MENDABLE = re.compile(r"à[¤¥]|а[¤Ґ]|‡[§•]|α[ñÑ]|â[€\x80]|‚Ä|Ã[\x80-\xbf]|&#?\w{1,30};")
# Windows-1252 has no letter for five bytes. These signs then differ only in the byte that is lost.
# Some programs put a stand-in for it, and others drop it.
_LOST = re.compile("à([¤¥])(?:[\ufffd?]|(?=[\0-\x7fà]|$))")
_ALIKE = {"्": "्ु", "ए": "एऐँझ"}
# A hyphen that ended a line. Copying out of a PDF leaves a space in place of the line's end.
_CUT = re.compile(r"-(?:\n(?<=[ँ-ॣ]-\n)(?=[क-ह])| (?<=[a-z]{2}- )(?=[a-z]{2})(?!(?:and|or|to) ))")
_PART = re.compile("[ँ-ॣa-z]{1,20}")
_FEWEST_CUTS, _CHARACTERS_A_CUT = 2, 1000


def mended(text: str) -> str:
    text = _unhyphenated(legacy.convert_unmarked(text))
    return "\n".join(map(_mended_line, text.split("\n"))) if _MENDABLE.search(text) else text


def is_one_word(text: str, cut: re.Match[str]) -> bool:
    """Whether the letters on both sides of a hyphen are likelier spelt together than apart."""
    before = _PART.match(text[max(cut.start() - 20, 0) : cut.start()][::-1])
    if not (before and (after := _PART.match(text, cut.end()))):
        return False
    left, right = before[0][::-1], after[0]
    alphabet = spelling.ENGLISH if right.isascii() else spelling.HINDI
    apart = spelling.bits(f"{left} {right}", alphabet)
    return left != right and spelling.bits(left + right, alphabet) < apart


def _unhyphenated(text: str) -> str:
    """Hyphens also join Hindi's compounds and stand for dashes, so there must be many cut words."""
    cuts = list(_CUT.finditer(text))
    if len(cuts) < max(_FEWEST_CUTS, len(text) / _CHARACTERS_A_CUT):
        return text
    inside = {cut.start() for cut in cuts if is_one_word(text, cut)}
    if 2 * len(inside) <= len(cuts):
        return text
    return _CUT.sub(lambda cut: "" if cut.start() in inside else cut[0], text)


def _mended_line(line: str) -> str:
    if not _MENDABLE.search(line):
        return line
    from ftfy import fix_encoding
    from ftfy.fixes import unescape_html

    # Alone, "à¤ " is ठ, whose no-break space was made a plain one.
    lost = bool(_LOST.search(line.replace("à¤ ", "")))
    if lost:
        line = _LOST.sub(lambda found: "à¥\x8d" if found[1] == "¥" else "à¤\x8f", line)
    line = fix_encoding(unescape_html(line.replace("&amp;#", "&#")))
    return re.sub("[ँ-ॣ]{1,30}", lambda word: _likeliest(word[0]), line) if lost else line


@lru_cache(1 << 14)
def _likeliest(word: str) -> str:
    spellings = map("".join, islice(product(*(_ALIKE.get(sign, sign) for sign in word)), 64))
    return min(spellings, key=lambda one: spelling.bits(one, spelling.HINDI))
