"""Finds references, acknowledgements and contents, by their heading and by what follows it.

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
MAX_TITLE_WORDS = 20
MAX_CONTENTS_CHARACTERS = 20_000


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
_CONTENTS = _heading(
    r"(?:table of )?contents|index|list of (?:tables|figures|abbreviations|illustrations)"
    r"|(?:विषय|तालिका|सारणी|चित्र)[ -]?सूची|(?:विषया|अ)नुक्रम(?:णिका)?"
)
PREFACE = _heading(
    r"preface|foreword|प्राक्कथन|आमुख|पुरोवाक्?|पूर्वकथन|दो शब्द|अपनी बात|(?:आत्म[ -]?)?निवेदन|भूमिका"
)
_OWN_CLAIMS = _heading(
    r"abstract|summary|conclusions?|appendix(?: \w{1,4})?|appendices"
    r"|(?:शोध[ -]?)?सार(?:ांश)?|उपसंहार|परिशिष्ट"
)
# What stands beside a thesis's chapters.
SECTION_HEADINGS = (_CONTENTS, PREFACE, _ACKNOWLEDGEMENTS, _OWN_CLAIMS, _REFERENCES)
# Leading dots, or a page's number at the end.
_PAGE_REFERENCE = regex.compile(r"[.…]{4,}|\s(?:\d{1,3}|[ivx]{1,5})(?:\s?[-–]\s?\d{1,3})?\s*$")
_PROSE = regex.compile(r"।|(?<!\.)\.\s*$|[a-z]{3}\. \p{Lu}|^[a-z]{2,} ")
_EQUATION = regex.compile(r"(?m)^[^\n=≈≤≥]{1,60}[=≈≤≥][^\n]{1,200}$")
_PROSE_WORD = regex.compile(r"[\p{L}\p{M}]{4,}|\p{Devanagari}{2,}|\b(?:the|is|of|and|to|in)\b")
_MOST_WORDS_IN_AN_EQUATION = 3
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
    return list(_sections(text, _REFERENCES, is_entry, len(text)))


def find_acknowledgements(text: str) -> list[Span]:
    """The headings of acknowledgements, with the text under them for as long as it thanks."""
    spans: list[Span] = []
    for start, end in _sections(text, _ACKNOWLEDGEMENTS, _is_thanks, MAX_THANKS_CHARACTERS):
        # Wrapped lines between two lines of thanks are part of the same paragraph.
        if spans and count_words(text[spans[-1][1] : start]) <= MAX_STRAY_WORDS:
            start = spans.pop()[0]
        spans.append(Span(start, end))
    return spans


def find_contents(text: str) -> list[Span]:
    """Tables of contents and lists of figures: titles, until the prose begins."""
    return list(_sections(text, _CONTENTS, _is_title, MAX_CONTENTS_CHARACTERS, most_stray=0))


def find_equations(text: str) -> list[Span]:
    """Lines that are an equation and next to nothing else."""
    found = _EQUATION.finditer(text) if any(sign in text for sign in "=≈≤≥") else ()
    return [
        Span(*line.span())
        for line in found
        if len(_PROSE_WORD.findall(line[0])) <= _MOST_WORDS_IN_AN_EQUATION
    ]


def names_a_work(line: str) -> bool:
    """Whether it has a year, a page, a publisher or an address."""
    return _CITATION.search(line) is not None


def _is_title(line: str) -> bool:
    if count_words(line) <= MAX_TITLE_WORDS:
        return not (_PROSE.search(line) and count_words(line) > MAX_TITLE_WORDS // 4)
    # A PDF's lines come joined, each with its page.
    return _PAGE_REFERENCE.search(line) is not None and not _HINDI_SENTENCE_END.search(line)


def is_entry(line: str) -> bool:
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
    text: str,
    heading: regex.Pattern[str],
    belongs: Callable[[str], bool],
    reach: int,
    most_stray: int = MAX_STRAY_WORDS,
) -> Iterator[Span]:
    headings = [found.span() for found in heading.finditer(text)]
    limits = [start for start, _ in headings[1:]] + [len(text)]
    for (start, end), limit in zip(headings, limits, strict=False):
        lines = list(_lines_that_belong(text, end, limit, belongs, end + reach, most_stray))
        if lines:
            yield Span(start, end)
            yield from lines


def _lines_that_belong(
    text: str, start: int, end: int, belongs: Callable[[str], bool], last: int, most_stray: int
) -> Iterator[Span]:
    stray = 0
    for line in _LINE.finditer(text, start, end):
        if stray > most_stray or line.end() > last:
            return
        if not line.group().strip():
            continue
        if belongs(line.group()):
            stray = 0
            yield Span(*line.span())
        else:
            stray += count_words(line.group())
