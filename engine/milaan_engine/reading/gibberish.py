"""The test that ends every reader: are these words of any language?"""

import re
from collections.abc import Iterator

from milaan_engine.reading.garbling import impossible_share
from milaan_engine.results import Span, Unchecked
from milaan_engine.text import spelling
from milaan_engine.text.language import english_share, is_legacy, is_romanised

LEGACY_FONT = (
    "legacy-font",
    "Typed in a legacy Hindi font, such as Shree-Lipi, Chanakya or Walkman, that Milaan cannot "
    "convert with certainty. Send it as a PDF, which OCR can read.",
)
_LOST = (
    "garbled",
    "Its letters were lost when it was saved, and question marks or boxes stand in their place. "
    "Save the original again as XLSX, DOCX or UTF-8 text.",
)
_ENCODED = (
    "garbled",
    "It holds encoded data or a file's markup in place of words. Send the document itself.",
)
_SCRAMBLED = (
    "garbled",
    "Its letters make no words. It may be in a legacy Hindi font, or copied out of a PDF. "
    "Send it as a PDF, which OCR can read.",
)

# Three words or more of stand-ins for letters. U+F020 is a symbol font's space.
_STAND_IN = "[?\ufffd□\ue000-\uf01f\uf021-\uf8ff]"
_LOST_WORDS = re.compile(
    rf"(?<!{_STAND_IN}){_STAND_IN}{{2,}}+(?:[\W\d]{{1,12}}?{_STAND_IN}{{2,}}+){{3,}}+"
)
# Hints run over every record of a corpus. `re` is fastest if they start with a letter or a class.
_LOST_HINT = re.compile(_STAND_IN * 2)
_CODE_HINT = re.compile(r"[%=\\<\d]")
_RUN_TOGETHER_HINT = re.compile("है(?:[ँ-ॣ]{9}|(?<=[ँ-ॣ]{11}))")
_CODE = re.compile(
    # Base64, in one line or wrapped; then %E0%A4, =E0=A4, \u0939 and \'e0; glyphs' numbers; XML.
    r"(?<![\w+/])(?:[A-Za-z\d+/]{60,}+={0,2}\s*+)++(?:[A-Za-z\d+/]*+={1,2})?"
    r"|(?<!\S)(?:(?:[%=][\dA-F]{2}|\\u[\da-fA-F]{4}|\\['x][\da-f]{2})"
    r"(?:=\n|[\s\d+.,?-]){0,8}+){20,}+"
    r"|(?:\(cid:\d{1,5}\)[\s\d.,:-]{0,8}+){12,}+"
    r"|(?:</?[a-z]\w*+:\w++[^<>]{0,2000}+>\s*+){6,}+"
)
# Legacy fonts and broken PDFs give no Devanagari, and none of English's little words.
_WITHOUT_DEVANAGARI = re.compile("[^ऀ-ॿ]{30,}")
_ENGLISH = re.compile(r" (?:the|and|of|to|that|with|was|for|from|this|have|are|which) |\n\s*\n")
_ADDRESS = re.compile(r"://|www\.|@\w+\.\w")
_CHECKSUM = re.compile(r"[\da-fA-F]{60,128}\s*")
_LETTER = re.compile("[A-Za-zÀ-ÿ]")
# Inside a word: a capital after a small letter, or a sign that no spelling has.
_ODD = re.compile(
    r"[a-zß-ÿ][A-ZÀ-Þ]|[A-Za-z][$@`~^|;{}<>¡-¿×÷][A-Za-z]|[A-Za-z][$`¡-¬]|[{`~¡-¨·×][A-Za-zÀ-ÿ]"
    r"|[À-ÿ]{2}[¡-ÿ]|[¡-¿][¡-ÿ]|^[^\[{]*[a-z][\]}]"
)
_ODD_HINT = re.compile(r"[$@`~^|{}<>\]¡-ÿ]|[a-z](?:[A-Z]|;\w)")
# A newspaper's font from a Mac is mostly these, and looks like a formula.
_MAC_SIGNS = re.compile("[À-ÖØ-Þ⁄∑‚„‡◊Ÿ‹›Œ§¥]")
_COMPOUND = re.compile(r"(?:[\d(),.]*+[A-Z][a-z]?+)++[\d(),.]*")
_FORMULA = re.compile(r"\\[a-z]{3}|[=_^]\{| [=+] |[−≤≥≡∑∫]")
_FEWEST_WORDS, _FEWEST_SCRAMBLED = 6, 10
_ENGLISH_ENOUGH = 0.15
# Such as 2J8H, B12 or xmlNodePtr.
_CODE_NAME = re.compile(r"\W*+(?:(?=\w*\d)[A-Z\d]++|[a-z]{3,}+(?:[A-Z]++[a-z]{2,}+){2,}+)\W*")
# Old keyboards build आ, ऐ, ो and ौ from two signs, which look right and match.
_TYPED_APART = re.compile("(?<=अ)[ा-ौ]+|(?<=[ाआए])[ेै]")
_RUN_TOGETHER = re.compile("(?<![ँ-ॣ])[ँ-ॣ]{20,}")
_DEVANAGARI_SLIP = re.compile("[ ा-ौ][ा-्]")


def gibberish_in(text: str) -> list[Unchecked]:
    """The passages that are words of no language, in order and apart."""
    found = [(span, _LOST) for span in _lost(text)] + list(_misspelt(text))
    for stretch in _WITHOUT_DEVANAGARI.finditer(text):
        found += [(span, _ENCODED) for span in _encoded(text, *stretch.span())]
        found += _latin_junk(text, *stretch.span())
    passages: list[Unchecked] = []
    for (start, end), cause in sorted(found):
        last = passages[-1] if passages else None
        if last and (start <= last.end or not _has_words(text[last.end : start])):
            passages[-1] = Unchecked(last.start, max(end, last.end), last.code, last.reason)
        else:
            passages.append(Unchecked(start, end, *cause))
    return passages


def is_misspelt_hindi(text: str) -> bool:
    """Devanagari with the wrong letters, well-formed or not. Marathi and Sanskrit pass."""
    words = spelling.HINDI.words(text)
    if _lacks_spaces(text):
        return True
    # A sample clears nearly every paragraph.
    sample = words[:: 1 + len(words) // 12]
    return (
        len(words) >= _FEWEST_WORDS
        and spelling.bits_a_letter(sample, spelling.HINDI) > 5
        and spelling.bits_a_letter(words, spelling.HINDI) > 6.5
    )


def _encoded(text: str, start: int, end: int) -> Iterator[Span]:
    if _CODE_HINT.search(text, start, end):
        for code in _CODE.finditer(text, start, end):
            # Not a long number, a checksum, words run together or the end of a web address.
            is_code = re.search("[A-Za-z]", code[0]) and re.search(r"[\d<]", code[0])
            before = re.split(r"\s", text[max(code.start() - 500, 0) : code.start()])[-1]
            if is_code and not (_CHECKSUM.fullmatch(code[0]) or _ADDRESS.search(before)):
                yield _trimmed(text, *code.span())


def _lacks_spaces(text: str) -> bool:
    long = _RUN_TOGETHER.findall(text) if _RUN_TOGETHER_HINT.search(text) else []
    return len(long) >= 3 and sum(map(len, long)) > len(text) / 3 and "है" in "".join(long)


def _has_words(gap: str) -> bool:
    return len(gap) > 20 or bool(re.search("[ऀ-ॣ]", gap))


def _lost(text: str) -> Iterator[Span]:
    if _LOST_HINT.search(text):
        yield from (Span(*found.span()) for found in _LOST_WORDS.finditer(text))


def _misspelt(text: str) -> Iterator[tuple[Span, tuple[str, str]]]:
    """Hindi copied out of a PDF, without spaces, or with its signs in the order of drawing."""
    if text.isascii():
        return
    for paragraph in re.finditer(r"\S.*(?:\n.+)*", text):
        if _lacks_spaces(paragraph[0]) or _has_signs_astray(paragraph[0]):
            yield Span(*paragraph.span()), _SCRAMBLED


def _has_signs_astray(paragraph: str) -> bool:
    return (
        len(_DEVANAGARI_SLIP.findall(paragraph)) >= max(4, len(paragraph) / 200)
        and len(spelling.HINDI.words(paragraph)) >= 20
        and impossible_share(_TYPED_APART.sub("", paragraph)) > 0.15
    )


def _latin_junk(text: str, start: int, end: int) -> Iterator[tuple[Span, tuple[str, str]]]:
    edges = [start, *(at for cut in _ENGLISH.finditer(text, start, end) for at in cut.span()), end]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if right - left >= 30 and (cause := _cause(text[left:right])):
            yield _trimmed(text, left, right), cause


def _trimmed(text: str, start: int, end: int) -> Span:
    rest = text[start:end].lstrip(" \n.,")
    return Span(end - len(rest), end - len(rest) + len(rest.rstrip()))


def _may_be_word(token: str) -> bool:
    return bool(_LETTER.search(token)) and not (
        _ADDRESS.search(token) or _CODE_NAME.fullmatch(token)
    )


def _cause(piece: str) -> tuple[str, str] | None:
    if len(tokens := piece.split()) < _FEWEST_WORDS or english_share(piece) >= _ENGLISH_ENOUGH:
        return None
    signs = _MAC_SIGNS.findall(piece)
    if is_legacy(piece) or (len(signs) > len(piece) / 3 and len(set(signs)) >= 10):
        return LEGACY_FONT
    if len(tokens) < _FEWEST_SCRAMBLED and not _ODD_HINT.search(piece):
        return None
    fewest_scrambled = max(_FEWEST_SCRAMBLED, len(tokens) / 2)
    fewest_odd = 0.3 * len(set(filter(_LETTER.search, tokens)))
    tokens = list(filter(_may_be_word, tokens))
    # A few abbreviations, joined in several ways, are no passage.
    if len({part for token in tokens for part in token.split("-") if part}) < _FEWEST_WORDS:
        return None
    # Short words and repeated ones are initials, units and the names of variables.
    words = {word for word in spelling.ENGLISH.words(" ".join(tokens)) if len(word) > 2}
    surprise = spelling.bits_a_letter(words, spelling.ENGLISH)
    odd = sum(1 for t in set(tokens) if _ODD.search(t) and not _COMPOUND.fullmatch(t))
    if _FORMULA.search(piece) or is_romanised(tokens):
        return None
    if odd >= fewest_odd and (surprise > 5 or len(words) < len(set(tokens)) / 2):
        has_signs = sum(not token.isascii() or "$" in token for token in tokens) > len(tokens) / 8
        return LEGACY_FONT if has_signs else _SCRAMBLED
    return _SCRAMBLED if len(words) >= fewest_scrambled and surprise > 6 else None
