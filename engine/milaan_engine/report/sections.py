"""Finds lists of references and acknowledgements, by their heading and by what follows it.

A heading alone proves nothing: prose under "References" is still prose, and in Hindi
literature answers संदर्भ heads an ordinary paragraph.
"""

from collections.abc import Callable, Iterator

import regex

from milaan_engine.results import Span
from milaan_engine.text.words import count_words

# A section ends after this many words in a row that do not belong in it.
MAX_STRAY_WORDS = 50
MAX_ENTRY_WORDS = 70
MAX_BARE_ENTRY_WORDS = 12
MAX_THANKS_CHARACTERS = 5000


def _heading(names: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"^[ \t#*_]{{0,12}}(?:[\p{{N}}ivx.]{{1,6}}[.)]?[ \t]+)?(?:{names})"
        r"[ \t\r:ः*_।.–—-]{0,12}$",
        regex.IGNORECASE | regex.MULTILINE,
    )


_LIST = r"(?:[ -]?सूची)?"
_REFERENCES = _heading(
    r"references?(?: list)?|(?:select(?:ed)? )?bibliography|works (?:cited|consulted)|sources"
    rf"|स(?:ं|न्)दर्भ(?:[ -]?ग्र(?:ं|न्)थ)?{_LIST}|(?:सहायक |आधार )?ग्र(?:ं|न्)थ{_LIST}"
    rf"|सहायक पुस्तकें|पुस्तक[ -]?सूची|स्रोत{_LIST}|ग्र(?:ं|न्)थानुक्रमणिका"
)
_ACKNOWLEDGEMENTS = _heading(
    r"acknowledge?ments?|(?:आभार|कृतज्ञता|धन्यवाद)(?:[ -]?(?:ज्ञापन|प्रदर्शन))?|आभारोक्ति|अभिस्वीकृति"
)
_LINE = regex.compile(r"[^\n]+")
_CITATION = regex.compile(
    r"\b(?:1[5-9]|20|१[५-९]|२०)\d\d[a-z]?\b|https?://|www\.|\b(?:doi|isbn|pp?\.|vol\.|press\b)"
    r"|पृ[.०ष]|प्रकाशन|संस्करण",
    regex.IGNORECASE,
)
_HINDI_SENTENCE_END = regex.compile(
    r"\b(?:है|हैं|था|थी|थे|थीं|गया|गई|गए|किया|हुआ|हुई|हुए|होगा|चाहिए)\s*(?:[।|.]|$)"
)
_ENGLISH_VERB = regex.compile(r"\b(?:is|are|was|were|has|have|had|will|would|can|could)\b")
_THANKS = regex.compile(
    r"thank|grateful|gratitude|indebted|acknowledg|आभार|धन्यवाद|कृतज्ञ|ऋणी|शुक्रिया",
    regex.IGNORECASE,
)


def find_references(text: str) -> list[Span]:
    """The headings of reference lists, and the lines under them that read as entries."""
    return list(_sections(text, _REFERENCES, _is_entry, len(text)))


def find_acknowledgements(text: str) -> list[Span]:
    """The headings of acknowledgements, with the text under them for as long as it thanks."""
    spans: list[Span] = []
    for start, end in _sections(text, _ACKNOWLEDGEMENTS, _is_thanks, MAX_THANKS_CHARACTERS):
        # Wrapped lines between two lines of thanks are part of the same paragraph.
        if spans and count_words(text[spans[-1][1] : start]) <= MAX_STRAY_WORDS:
            start = spans.pop()[0]
        spans.append(Span(start, end))
    return spans


def _is_entry(line: str) -> bool:
    words = count_words(line)
    if words > MAX_ENTRY_WORDS or _HINDI_SENTENCE_END.search(line):
        return False
    verbs = len(_ENGLISH_VERB.findall(line))
    if _CITATION.search(line):
        # A title may hold one verb.
        return verbs <= 1
    return words <= MAX_BARE_ENTRY_WORDS and verbs == 0


def _is_thanks(line: str) -> bool:
    return _THANKS.search(line) is not None


def _sections(
    text: str, heading: regex.Pattern[str], belongs: Callable[[str], bool], reach: int
) -> Iterator[Span]:
    headings = [found.span() for found in heading.finditer(text)]
    limits = [start for start, _ in headings[1:]] + [len(text)]
    for (start, end), limit in zip(headings, limits, strict=False):
        lines = list(_lines_that_belong(text, end, limit, belongs, end + reach))
        if lines:
            yield Span(start, end)
            yield from lines


def _lines_that_belong(
    text: str, start: int, end: int, belongs: Callable[[str], bool], last: int
) -> Iterator[Span]:
    stray = 0
    for line in _LINE.finditer(text, start, end):
        if stray > MAX_STRAY_WORDS or line.end() > last:
            return
        if not line.group().strip():
            continue
        if belongs(line.group()):
            stray = 0
            yield Span(*line.span())
        else:
            stray += count_words(line.group())
