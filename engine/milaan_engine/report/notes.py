"""Footnotes and endnotes, with the places that refer to them.

A word processor's file says where they are. In a PDF or plain text they are typed numbers.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from unicodedata import normalize

import regex

from milaan_engine.report.quotations import find_quotations
from milaan_engine.report.sections import MAX_ENTRY_WORDS, is_entry, names_a_work
from milaan_engine.results import Span
from milaan_engine.text.outline import Element
from milaan_engine.text.words import count_words

IBID = (
    r"(?i:ibid|idem|id(?=\. at|\.$)|supra|op\.? ?cit|loc\.? ?cit)\b"
    r"|(?:वही|वहीं|त[दथ][ेै]व|उपर्युक्त|उपरोक्त|उपरिवत्?|पूर्वोक्त|पूर्वोद्धृत)\u200c?+(?!\w| \p{L})"
)
_IBID = regex.compile(rf"(?<![\p{{L}}\p{{M}}])(?:{IBID})")
PAGE = r"(?<![\p{L}\p{M}])(?:pp?\.|pages?|पृ[.०]?|पृष्ठ)(?: ?(?:सं[.०]?|संख्या))?[ :-]{0,3}\d"
_PAGE = regex.compile(PAGE)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Word numbers its endnotes i, ii, iii.
_ROMAN = r"(?=[ivxlc])c?(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
_ROMANS = 1000
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_NUMBER = rf"(?:[\d{_RAISED}]{{1,3}}+|{_ROMAN}(?= ?[\p{{Lu}}\p{{Lo}}(‘“\"']| www| http))"
_OPENS_A_NOTE = r"(?=[\p{L}‘“\"']|\(\d{4})"
_NUMBERED_LINE = regex.compile(
    rf"(?m)^[ \t]*\[?\^?({_NUMBER})(?:[.)\]:]{{1,2}}[ \t]*|[ \t]*)"
    rf"{_OPENS_A_NOTE}[^\n]+"
)
_FURTHER_NOTE = regex.compile(rf"(?<= )\[?({_NUMBER})[.)\]]? ?{_OPENS_A_NOTE}")
_BEFORE_A_NUMBER = r"(?i:pp?|no|vol|fig|eq|art|sec|ch|rs)\.|(?:पृ|सं|रु|क्र)\.|(?:कि|से)?मी(?:टर)?"
_MARK = regex.compile(
    rf"(?=[\d{_RAISED}\[])(?:(?<=[^\s\d{_RAISED}] ?)(?P<number>[{_RAISED}]{{1,3}})"
    rf"|\[\^(?P<number>\d{{1,3}})\]"
    # A raised number that has lost its size: after a stop, a quotation mark, or right on a word.
    r"|(?:(?<=[^\d\s][.,;?!]|[।॥”’\"')]|[”’\"] |[a-z]{3}|[\u0904-\u0963])"
    rf"(?<!\b(?:{_BEFORE_A_NUMBER}))"
    r"(?P<number>\d{1,3})(?:[,–-]\d{1,2}(?!\d))*(?=[.।,;]?(?:\s|$))"
    r"|(?<=\b(?:1[5-9]|20)\d\d\.)(?P<number>\d{1,3})(?= \p{Lu}|\n|$)"
    r"|(?<=[।.] )(?P<number>\d{1,3})(?=\n|$)))"
    rf"|(?=[ivxlc])(?<=\w\w[.,]|\S[”’\"]|[।॥]|[\u0904-\u0963])(?P<number>{_ROMAN})(?=[.।]?(?:\s|$))"
)
_MISREAD = regex.compile(r"(?:(?<=[।॥]|\w\w\.)[*?°®%^']|(?<=[”’\"])[*°®%^])[*°]?(?=\s)")
_PAGE_CHARACTERS = 3500
# As in "he left in 1967", which dates an event and not a work.
_DATED = regex.compile(
    r"(?i)\b(?:in|since|by|until|till|from|of|after|before|to|on|around) (?:\d\d? )?(?:\w+ )?\d{4}"
    r"|\d{4}(?: ई[.०]?)? (?:में|से|तक|के|की|का|को)(?!\w)"
)
_REFERS = regex.compile(
    r"\b(?:[Ss]ee(?: also)?|[Cc]f\.|(?:[Qq]uoted|[Cc]ited) in),? "
    r"(?!Chapter|Table|Fig|Appendix)\p{Lu}"
    r"|\p{L} \(\d{4}[a-z]?[,:)]|^\W*\w*\W*(?:Interview|Personal communication|साक्षात्कार)"
)
_SMALL_WORD = regex.compile(r"\b[a-z]{4,}")
_GLOSS = regex.compile(
    r"(?i)\b(?:i\.e|that is|literally|emphasis|italics|translation)\b|अर्थात|यानी"
)
_UNFINISHED = regex.compile(r"(?r)(?<=[\p{L}\p{M},;])\n\s*")
_GOES_ON = regex.compile(r"\s+(?=[\p{L}\d])")


@dataclass(slots=True)
class Note:
    span: Span
    # Whether it names a work. A note that only explains is no citation.
    cites: bool
    marks: list[Span] = field(default_factory=list)


def find_notes(text: str, outline: Sequence[Element]) -> list[Note]:
    """Only those that something refers to."""
    declared = {
        one.label: _note(text, Span(one.start, one.end)) for one in outline if one.role == "note"
    }
    for one in outline:
        if one.role == "mark" and one.label in declared:
            declared[one.label].marks.append(Span(one.start, one.end))
    return [note for note in (*declared.values(), *_typed_notes(text)) if note.marks]


def interruptions(text: str, notes: Sequence[Note]) -> list[Span]:
    """A page's footnotes with the breaks around them, where they stand in a sentence's middle."""
    blocks: list[Span] = []
    for start, end in sorted(note.span for note in notes):
        if blocks and not text[blocks[-1].end : start].strip():
            start = blocks.pop().start
        blocks.append(Span(start, end))
    return [
        Span(before.start(), after.end())
        for start, end in blocks
        if (before := _UNFINISHED.match(text, 0, start)) and (after := _GOES_ON.match(text, end))
    ]


def numbered_notes(text: str) -> dict[int, list[Note]]:
    """Every line that may be a note or a numbered reference, by its number."""
    notes = defaultdict(list)
    for line in _NUMBERED_LINE.finditer(text, concurrent=False):
        for number, span in _notes_in(text, line):
            if count_words(text[slice(*span)]) <= 2 * MAX_ENTRY_WORDS:
                notes[number].append(_note(text, span))
    return notes


def _typed_notes(text: str) -> Iterator[Note]:
    """Numbers start again on each page or in each chapter, so a mark means the next such note."""
    notes = numbered_notes(text)
    for mark in _MARK.finditer(text, concurrent=False) if notes else ():
        same = notes.get(_value(mark["number"]), [])
        at = bisect_left(same, mark.end(), key=lambda note: note.span.start)
        if at < len(same):
            same[at].marks.append(Span(*mark.span()))
    numbered = [(number, note) for number, same in notes.items() for note in same]
    numbered.sort(key=lambda one: one[1].span)
    _add_misread_marks(text, numbered)
    yield from (note for _, note in numbered)


def _add_misread_marks(text: str, numbered: list[tuple[int, Note]]) -> None:
    """OCR takes a raised number for a sign. A page's signs go to its notes in order."""
    pages: list[list[Note]] = []
    for at, (number, note) in enumerate(numbered):
        earlier, above = numbered[at - 1]
        if not at or number != earlier + 1 or text[above.span.end : note.span.start].strip():
            pages.append([])
        pages[-1].append(note)
    reached = 0
    for page in pages:
        end = page[0].span.start
        start, reached = max(reached, end - _PAGE_CHARACTERS), page[-1].span.end
        signs = [Span(*one.span()) for one in _MISREAD.finditer(text, start, end)]
        if signs and (unmarked := [note for note in page if not note.marks]):
            closing = {start + one.end for one in find_quotations(text[start:end])}
            signs = [sign for sign in signs if sign.end not in closing]
            # Where some were lost, it matters which is which only if not all notes cite.
            is_alike = all(note.cites for note in unmarked) and len(signs) < len(unmarked)
            if is_alike or len(signs) == len(unmarked):
                for note, sign in zip(unmarked, signs, strict=False):
                    note.marks.append(sign)


def _notes_in(text: str, line: regex.Match[str]) -> Iterator[tuple[int, Span]]:
    """A page's notes come out of a PDF as one line."""
    first, starts = _value(line[1]), [line.start()]
    for further in _FURTHER_NOTE.finditer(text, line.end(1), line.end()):
        # In "pp. 2 and 3", the 2 begins no note.
        is_page = _PAGE.search(text, max(line.start(), further.start() - 12), further.start() + 1)
        if _value(further[1]) == first + len(starts) and not (
            is_page and is_page.end() > further.start()
        ):
            starts.append(further.start())
    for number, (start, end) in enumerate(pairwise([*starts, line.end()]), first):
        yield number, Span(start, end)


def _note(text: str, span: Span) -> Note:
    words = text[slice(*span)]
    is_sure = _IBID.search(words[:80]) or _PAGE.search(words) or _REFERS.search(words)
    return Note(span, bool(is_sure) or _is_reference(_DATED.sub("", words)))


def _is_reference(words: str) -> bool:
    """A work with its year or publisher, or else only an author and a title."""
    if names_a_work(words):
        return is_entry(words)
    is_titled = len(_SMALL_WORD.findall(words)) <= 1 and not _GLOSS.search(words)
    return "," in words and is_titled and is_entry(words.partition(",")[2])


def _value(number: str) -> int:
    """A Roman number is another note than the Arabic one."""
    if number[0] not in _ROMAN_VALUES:
        return int(normalize("NFKC", number))
    values = [_ROMAN_VALUES[letter] for letter in number]
    return _ROMANS + sum(-a if a < b else a for a, b in pairwise([*values, 0]))
