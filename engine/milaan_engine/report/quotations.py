"""Finds quoted passages."""

import regex

from milaan_engine.results import Span

# About 200 words. Anything longer is an essay in quotation marks, not a quotation.
MAX_CHARACTERS = 1200
# About 500 words. A longer quotation needs a surer sign of where it begins.
LONG_CHARACTERS = 3000

_LETTER = r"[\p{L}\p{M}\p{N}]"
# A quotation may be wrapped over lines, but a blank line ends it.
_SAME_PARAGRAPH = r"(?!\n[ \t\r]*\n)"
_APOSTROPHE = rf"(?<={_LETTER})['’](?={_LETTER})"


def _between(opening: str, closing: str, inside: str) -> str:
    body = rf"(?:{_SAME_PARAGRAPH}(?:{inside}))++"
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
_OF_PARAGRAPHS = regex.compile(r'“(?:[^“”"]|(?<=\n)“)++(?P<end>”)?')
_UNMARKED_PARAGRAPH = regex.compile(r"\n\s*\n\s*+[^“\d]")


def find_long_quotations(text: str) -> list[Span]:
    """Those of any length, which may go on over paragraphs and pages."""
    several = (one for one in _OF_PARAGRAPHS.finditer(text) if one["end"] and _is_one(one[0]))
    return sorted({*find_quotations(text, len(text)), *(Span(*one.span()) for one in several)})


def _is_one(words: str) -> bool:
    """A mark that was never closed must not reach to the next quotation's end."""
    is_even = "“" not in words[1:] or not _UNMARKED_PARAGRAPH.search(words)
    return "\n" in words and (len(words) <= LONG_CHARACTERS or is_even)


def find_quotations(text: str, longest: int = MAX_CHARACTERS) -> list[Span]:
    """The spans of paired quotation marks, with what lies between them."""
    found = _QUOTATION.finditer(text, concurrent=False)
    return [Span(*one.span()) for one in found if len(one[0]) <= longest + len("“”")]
