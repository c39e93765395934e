"""Joins pages into one text: wrapped lines are mended and running heads dropped."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.compose import LONGEST_HEAD, finish, hidden_flag
from milaan_engine.reading.indents import SET_OFF
from milaan_engine.reading.mending import is_one_word
from milaan_engine.reading.results import Page, Reading
from milaan_engine.results import Unchecked
from milaan_engine.text.outline import Element

ILLEGIBLE = MilaanError(
    "OCR found no legible print: it may be handwritten, blurred, or a picture without text.",
    "illegible",
)

# Ends the text of a page that holds more than was read.
PARTLY_READ = "\ufffc"
# Stands before a word that OCR was not sure of.
UNSURE = "\ufdd3"

_BLOCK = re.compile(f"{SET_OFF}[^\n{SET_OFF}]*")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_HYPHENATED = re.compile(r"(?<=[a-z])-\n\ufdd3?(?=[a-z])|\xad\n|(?<=\S-)\n")
_HINDI_HYPHEN = re.compile("-\n(?=[क-ह])")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_LIGATURE = re.compile("[ﬀ-ﬄ]")
_PAGE_NUMBER = re.compile(r"[\W_]*(page|पृष्ठ|पेज)?\W*\d{1,4}(\W*(of|/)\W*\d+)?[\W_]*", re.I)
_SENTENCE_END = re.compile(r"[।॥.?!|:][”’\"')\]]*$")
_NOTE = re.compile(r"\d{1,3}[.)]? ?[^\W\d].*\d")
_SHORT_LINE = 6


class PageText(NamedTuple):
    """A page's lines, or the reason why it could not be read."""

    text: str | MilaanError
    ocr: bool = False
    hidden: tuple[str, ...] = ()


def join_pages(name: str, pages: list[PageText]) -> Reading:
    unread = [page.text for page in pages if isinstance(page.text, MilaanError)]
    read = sum(1 for page in pages if isinstance(page.text, str) and page.text)
    if len(unread) > read:
        cause = unread[0].message
        if len(pages) > 1:
            wording = "{count} of {total} pages could not be read. {cause}"
            cause = Worded(wording, count=len(unread), total=len(pages), cause=cause)
        raise MilaanError(cause, unread[0].code)
    reading = Reading(name, "")
    parts: list[str] = []
    length = 0
    bodies = _bodies([page.text if isinstance(page.text, str) else "" for page in pages])
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1):
        blocks = _blocks(body)
        body, doubts = _without_marks(body)
        if body and parts:
            parts.append(" " if _runs_on(parts[-1]) and not _parted(parts[-1], body) else "\n\n")
            length += len(parts[-1])
        start, length = length, length + len(body)
        if body:
            parts.append(body)
        reading.outline += [block.moved(start) for block in blocks]
        reading.pages.append(Page(number, start, length, page.ocr, [start + at for at in doubts]))
        if isinstance(page.text, MilaanError):
            reason = Worded(
                "Page {number} was not read. {cause}", number=number, cause=page.text.message
            )
            reading.unchecked.append(Unchecked(start, start, "unread-page", reason, number))
        elif page.text.endswith(PARTLY_READ):
            reading.unchecked.append(partly_read(length, number, is_page=True))
        if page.hidden:
            reading.flags.append(hidden_flag((start, length), page.hidden))
    reading.text = "".join(parts)
    return finish(reading)


def add_page(reading: Reading, number: int, text: str | MilaanError) -> Page:
    """Put a picture's text at the end, or say there why it was not read."""
    end = len(reading.text)
    if isinstance(text, MilaanError):
        reason = Worded("Picture {number} was not read. {cause}", number=number, cause=text.message)
        reading.unchecked.append(Unchecked(end, end, "unread-page", reason, number))
        return Page(number, end, end)
    text, doubts = _without_marks(text)
    if end:
        reading.text += " " if reading.pages and _runs_on(reading.text) else "\n\n"
    start = len(reading.text)
    reading.text += text
    reading.pages.append(Page(number, start, len(reading.text), True, [start + d for d in doubts]))
    return reading.pages[-1]


def _blocks(body: str) -> list[Element]:
    found = _BLOCK.finditer(body.replace(UNSURE, ""))
    return [Element(one.start() - n, one.end() - n - 1, "quote") for n, one in enumerate(found)]


def _without_marks(text: str) -> tuple[str, list[int]]:
    """The text, and where in it the words start that OCR was not sure of."""
    pieces = text.replace(SET_OFF, "").split(UNSURE)
    return "".join(pieces), list(accumulate(map(len, pieces[:-1])))


def partly_read(place: int, number: int, *, is_page: bool = False) -> Unchecked:
    wording = (
        "Page {number} was read only in part. The rest is handwritten, blurred or a picture."
        if is_page
        else "Picture {number} was read only in part. "
        "The rest is handwritten, blurred or a picture."
    )
    return Unchecked(place, place, "partly-read-page", Worded(wording, number=number), number)


def unwrap(text: str) -> str:
    text = text.removesuffix(PARTLY_READ)
    text = _LIGATURE.sub(lambda ligature: _LIGATURES[ligature[0]], text)
    text = _HINDI_HYPHEN.sub(lambda cut: "" if is_one_word(cut.string, cut) else cut[0], text)
    paragraphs = (" ".join(_HYPHENATED.sub("", p).split()) for p in _PARAGRAPH_BREAK.split(text))
    return "\n\n".join(filter(None, paragraphs))


def ocr_result(results: Mapping[int, str | None], number: int) -> str | MilaanError:
    if number not in results:
        return MilaanError("The reader crashed or ran out of time on it.", "crashed")
    text = results[number]
    return ILLEGIBLE if text is None else text


def _bodies(texts: list[str]) -> list[str]:
    """A line at a page's edge is a running head if a page close by has it too."""
    pages = [text.removesuffix(PARTLY_READ).strip().split("\n") for text in texts]
    edges = [_edge_lines(lines) for lines in pages]
    bodies = []
    for index, lines in enumerate(pages):
        close_by = edges[max(index - 2, 0) : index] + edges[index + 1 : index + 3]
        heads = {key for edge in close_by for key in edge.values()}
        dropped = {
            place
            for place, key in edges[index].items()
            if key in heads
            or (_PAGE_NUMBER.fullmatch(lines[place]) and _stands_alone(lines, place))
        }
        body = unwrap("\n".join(line for place, line in enumerate(lines) if place not in dropped))
        bodies.append(body or unwrap("\n".join(x for x in lines if not _PAGE_NUMBER.fullmatch(x))))
    return bodies


def _edge_lines(lines: list[str]) -> dict[int, str]:
    """The first and last two lines that could be heads, by place, with their numbers masked."""
    filled = [place for place, line in enumerate(lines) if line.strip()]
    edges = {}
    for place in filled[:2] + filled[-2:]:
        line, words = lines[place].strip(), len(lines[place].split())
        is_outermost = place in (filled[0], filled[-1])
        longest = LONGEST_HEAD if _stands_alone(lines, place) else _SHORT_LINE * is_outermost
        is_prose = line.endswith("।") or (words > _SHORT_LINE and line.endswith("."))
        if words <= longest and not is_prose:
            edges[place] = re.sub(r"\d+", "#", _without_marks(line)[0].replace(" ", ""))
    return edges


def _stands_alone(lines: list[str], place: int) -> bool:
    return not "".join(lines[place - 1 : place] + lines[place + 1 : place + 2]).strip()


def _parted(above: str, below: str) -> bool:
    """A page's last footnote does not go on overleaf, nor does a sentence go on in a heading."""
    first, more, _ = below.partition("\n")
    is_heading = more and len(first.split()) <= _SHORT_LINE and not _SENTENCE_END.search(first)
    return bool(
        _NOTE.fullmatch(above.rpartition("\n")[2]) or (is_heading and not first[0].islower())
    )


def _runs_on(body: str) -> bool:
    """Whether a page ends in mid-sentence."""
    last_paragraph = body.rpartition("\n")[2]
    return len(last_paragraph.split()) > 5 and not _SENTENCE_END.search(last_paragraph[-10:])
