"""Finds a long document's chapters: by its files, its styles, its bookmarks or its headings."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from milaan_engine.report.sections import MAX_TITLE_WORDS, PREFACE, SECTION_HEADINGS
from milaan_engine.results import Span
from milaan_engine.text.outline import Element

# A heading with less under it is a line of the contents, or the first half of a title.
LEAST_CHARACTERS = 200
# About 2,500 words. What goes on for longer under "Preface" is counted.
MAX_PREFACE_CHARACTERS = 15_000
MAX_CHAPTERS = 60
_TITLE_CHARACTERS = 120

_ENGLISH = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|fourth|fifth"
    "|sixth|seventh|eighth|ninth|tenth"
)
_HINDI = (
    "एक|दो|तीन|चार|पाँच|पांच|छह|छः|सात|आठ|नौ|दस|प्रथम|द्वितीय|तृतीय|चतुर्थ|पंचम|पञ्चम|षष्ठम?|सप्तम|अष्टम|नवम"
    "|दशम|पहला|दूसरा|तीसरा|चौथा|पा[ँं]चवा[ँं]|छठा|छठवा[ँं]|सातवा[ँं]|आठवा[ँं]|नौवा[ँं]|दसवा[ँं]"
)
_ORDINAL = rf"(?P<number>\d{{1,2}}|[ivx]{{1,5}}|{_ENGLISH}|{_HINDI})(?!\w|\.\d)"
_CHAPTER = regex.compile(
    rf"(?im)^[ \t#*]{{0,8}}(?:(?:chapter|अध्याय)[ \t:–—-]{{0,4}}{_ORDINAL}"
    rf"|{_ORDINAL}[ \t]+(?:chapter|अध्याय))"
    r"(?!\w)(?! (?:में|का|के|की|को|से)(?!\w))(?P<title>[^\n]*)"
)
_MARKDOWN = regex.compile(r"(?m)^(#{1,3}) +\S[^\n]*")
# A sentence, or the contents: leading dots, or a PDF's lines joined with their pages.
_NO_TITLE = regex.compile(
    r"।|^ [a-z]|\w{3}\.\s*$|(?:[.…_] ?){4}|\d (?i:(?:\w+ )?(?:chapter|अध्याय))(?!\w)"
)
_NEXT_LINE = regex.compile(rf"\s*([^\n।]{{1,{_TITLE_CHARACTERS}}})(?<!\.)(?=\n)")


class Chapter(NamedTuple):
    """What comes before the first heading has no title."""

    start: int
    end: int
    title: str
    # False for the contents, the preface, the references and the like.
    is_main: bool


def find_chapters(text: str, outline: Sequence[Element], contents: Sequence[Span]) -> list[Chapter]:
    """They cover the whole text. Empty if it has fewer than two."""
    files = [_first_line(text, one.start) for one in outline if one.role == "file"]
    declared = _top_level(text, [one for one in outline if one.role in ("heading", "bookmark")])
    if not (files or declared or _CHAPTER.search(text) or _MARKDOWN.search(text)):
        return []
    beside = {Span(*found.span()) for one in SECTION_HEADINGS for found in one.finditer(text)}
    typed = _numbered(text, contents, beside)
    marked = [Element(*m.span(), "heading", len(m[1])) for m in _MARKDOWN.finditer(text)]
    # Many a thesis has styles only for the headings within its chapters.
    main = typed if len(typed) > 1 or (typed and files) else declared or _top_level(text, marked)
    if len(main) + len(files) < 2:
        return []
    starts = {span.start for span in beside}
    main = [span for span in main if span.start not in starts] or files
    # Within the chapters, "Summary" or भूमिका heads a part of one.
    first, last = (main[0].start, main[-1].start) if main else (0, 0)
    beside = {span for span in beside if not first < span.start < last}
    kept = _with_text(text, sorted({*main, *beside, *files}), {span.start for span in files})
    chapters = [
        Chapter(head.start, following.start, _title(text, head), head.start not in starts)
        for head, following in pairwise([*kept, Span(len(text), len(text))])
    ]
    if chapters and text[: chapters[0].start].strip():
        chapters.insert(0, Chapter(0, chapters[0].start, "", False))
    return chapters if len(kept) > 1 else []


def find_preface(text: str, chapters: Sequence[Chapter]) -> list[Span]:
    """Only before the first of several chapters: in an essay, भूमिका is the introduction."""
    main = [
        chapter.start
        for chapter in chapters
        if chapter.is_main and _CHAPTER.match(text, chapter.start)
    ]
    main = main or [chapter.start for chapter in chapters if chapter.is_main]
    return [
        Span(start, min(end, start + MAX_PREFACE_CHARACTERS))
        for start, end, title, _ in chapters
        if len(main) > 1
        and start < main[0]
        and PREFACE.match(title)
        and (title.strip("#: ") != "भूमिका" or _CHAPTER.match(text, main[0]))
    ]


def _first_line(text: str, start: int) -> Span:
    return Span(start, start + len(text[start : start + _TITLE_CHARACTERS].partition("\n")[0]))


def _top_level(text: str, headings: list[Element]) -> list[Span]:
    """The highest level that divides the text. A lone heading above it is the work's title."""
    for level in sorted({one.label for one in headings}):
        spans = [Span(one.start, one.end) for one in headings if one.label <= level]
        if 1 < len(_with_text(text, spans, set())) <= MAX_CHAPTERS:
            return spans
    return []


def _numbered(text: str, contents: Sequence[Span], sections: set[Span]) -> list[Span]:
    """The contents and a synopsis name a chapter too. It is where most text follows its number."""
    found = [
        one
        for one in _CHAPTER.finditer(text)
        if len(one["title"].split()) <= MAX_TITLE_WORDS and not _NO_TITLE.search(one["title"])
    ]
    # A page's head may repeat the number.
    firsts = [next(same) for _, same in groupby(found, lambda one: one["number"].casefold())]
    listed = {line.start for line in contents}
    best: dict[str, tuple[int, Span]] = {}
    for one, end in zip(firsts, [*(one.start() for one in firsts[1:]), len(text)], strict=False):
        if one.start() in listed:
            after = one.end() + _TITLE_CHARACTERS * (one["number"] == firsts[0]["number"])
            end = min([end, *(span.start for span in sections if span.start > after)])
        if (length := end - one.end()) >= LEAST_CHARACTERS:
            key, rival = one["number"].casefold(), (length, Span(*one.span()))
            best[key] = max(best.get(key, rival), rival)
    return sorted(span for _, span in best.values())[:MAX_CHAPTERS]


def _with_text(text: str, heads: list[Span], fixed: set[int]) -> list[Span]:
    """Of headings that follow one another closely, the first stands for all."""
    return list(_apart(heads, fixed, len(text)))


def _apart(heads: list[Span], fixed: set[int], length: int) -> Iterator[Span]:
    held: Span | None = None
    for head, following in pairwise([*heads, Span(length, length)]):
        is_one_title = held is not None and head.start - held.end <= len("\n\n")
        held = held if held and (is_one_title or held.start in fixed) else head
        if following.start - head.end >= LEAST_CHARACTERS or following.start in fixed - {
            head.start
        }:
            yield held
            held = None


def _title(text: str, head: Span) -> str:
    """A bare "Chapter 2" has its name on the next line."""
    title = text[slice(*head)]
    numbered = _CHAPTER.match(title)
    if (
        numbered
        and not numbered["title"].strip(" :.–—-")
        and (name := _NEXT_LINE.match(text, head.end))
    ):
        title = f"{title.rstrip(' :.–—-')}: {name[1]}"
    return " ".join(title.strip("#* \t").split())[:_TITLE_CHARACTERS]
