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

from milaan_engine.report.sections import MAX_ENTRY_WORDS, is_entry, names_a_work
from milaan_engine.results import Span
from milaan_engine.text.outline import Element
from milaan_engine.text.words import count_words

IBID = (
    r"(?i:ibid|idem|id(?=\. at|\.$)|supra|op\.? ?cit|loc\.? ?cit)\b"
    r"|(?:वही|वहीं|तदेव|तथैव|उपर्युक्त|उपरोक्त|पूर्वोक्त)(?!\w| \p{L})"
)
_IBID = regex.compile(rf"(?<![\p{{L}}\p{{M}}])(?:{IBID})")
PAGE = r"(?<![\p{L}\p{M}])(?:pp?\.|pages?|पृ[.०]?|पृष्ठ)(?: ?(?:सं[.०]?|संख्या))?[ :-]{0,3}\d"
_PAGE = regex.compile(PAGE)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBER = rf"[\d{_RAISED}]{{1,3}}+"
_NUMBERED_LINE = regex.compile(
    rf"(?m)^[ \t]*\[?\^?({_NUMBER})(?:[.)\]:]{{1,2}}[ \t]*|[ \t]*)"
    rf"(?=[\p{{L}}‘“\"'])[^\n]+"
)
_FURTHER_NOTE = regex.compile(rf"(?<=[\d.।)] )\[?({_NUMBER})[.)\]]? ?(?=[\p{{L}}‘“\"'])")
_MARK = regex.compile(
    rf"(?=[\d{_RAISED}\[])(?:(?<=[^\s\d{_RAISED}] ?)(?P<number>[{_RAISED}]{{1,3}})"
    rf"|\[\^(?P<number>\d{{1,3}})\]"
    # A raised number that has lost its size: after a stop, a quotation mark, or right on a word.
    r"|(?:(?<=[^\d\s][.,;?!]|[।”’\"')]|[”’\"] |[a-z]{3}|[\u0904-\u0963])(?<!\b(?:pp?|no|vol|पृ|सं)\.)"
    r"(?P<number>\d{1,3})(?=[.।]?(?:\s|$))|(?<=[।.] )(?P<number>\d{1,3})(?=\n|$)))"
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
    for same in notes.values():
        yield from same


def _notes_in(text: str, line: regex.Match[str]) -> Iterator[tuple[int, Span]]:
    """A page's notes come out of a PDF as one line."""
    first, starts = _value(line[1]), [line.start()]
    for further in _FURTHER_NOTE.finditer(text, line.end(1), line.end()):
        if _value(further[1]) == first + len(starts):
            starts.append(further.start())
    for number, (start, end) in enumerate(pairwise([*starts, line.end()]), first):
        yield number, Span(start, end)


def _note(text: str, span: Span) -> Note:
    words = text[slice(*span)]
    is_reference = is_entry(words) and (names_a_work(words) or words.count(",") > 1)
    return Note(span, is_reference or bool(_IBID.search(words[:80]) or _PAGE.search(words)))


def _value(digits: str) -> int:
    return int(normalize("NFKC", digits))
