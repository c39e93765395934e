"""Finds quoted passages."""

import regex

from milaan_engine.results import Span

# About 200 words. Anything longer is an essay in quotation marks, not a quotation.
MAX_CHARACTERS = 1200
# About 500 words, for one that names its source.
MAX_CITED_CHARACTERS = 3000

_LETTER = r"[\p{L}\p{M}\p{N}]"
# A quotation may be wrapped over lines, but a blank line ends it.
_SAME_PARAGRAPH = r"(?!\n[ \t\r]*\n)"
_APOSTROPHE = rf"(?<={_LETTER})['’](?={_LETTER})"


def _between(opening: str, closing: str, inside: str) -> str:
    body = rf"(?:{_SAME_PARAGRAPH}(?:{inside})){{1,{MAX_CITED_CHARACTERS}}}+"
    return rf"(?<!{_LETTER}){opening}{body}{closing}"


_QUOTATION = regex.compile(
    # Looking for a mark first saves trying each pair at every letter.
    "(?=[“\"«‘'])(?:"
    + "|".join(
        [
            _between("“", '[”"]', '[^“”"]'),
            # A straight mark opens only before a word, so a stray one cannot invert the pairs.
            _between(r'"(?![\s,.।])', '["”]', '[^“”"]'),
            _between("«", "»", "[^«»]"),
            # Hindi typists often make a double mark from two single ones.
            _between("(?:‘‘|'')", "(?:’’|'')", rf"[^‘’']|{_APOSTROPHE}"),
            _between(r"[‘'](?![\s\d,.।])", "[’']", rf"[^‘’']|{_APOSTROPHE}"),
        ]
    )
    + ")"
)


# Each further paragraph may open with a mark again. Straight marks do not show which way they face.
_OF_PARAGRAPHS = regex.compile(rf'“(?:[^“”"]|(?<=\n)“){{1,{MAX_CITED_CHARACTERS}}}+”')


def find_long_quotations(text: str) -> list[Span]:
    """Those that may be long if they are cited, and may go on over paragraphs and pages."""
    several = (one for one in _OF_PARAGRAPHS.finditer(text) if "\n" in one[0])
    found = {*find_quotations(text, MAX_CITED_CHARACTERS), *(Span(*one.span()) for one in several)}
    return sorted(found)


def find_quotations(text: str, longest: int = MAX_CHARACTERS) -> list[Span]:
    """The spans of paired quotation marks, with what lies between them."""
    found = _QUOTATION.finditer(text, concurrent=False)
    return [Span(*one.span()) for one in found if len(one[0]) <= longest + len("“”")]
