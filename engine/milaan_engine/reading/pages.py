"""Joins pages into one text: wrapped lines are mended and running heads dropped."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from milaan_engine.errors import MilaanError
from milaan_engine.reading.compose import finish, hidden_flag
from milaan_engine.reading.results import Page, Reading
from milaan_engine.results import Unchecked

ILLEGIBLE = MilaanError(
    "OCR found no legible print: it may be handwritten, blurred, or a picture without text.",
    "illegible",
)

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_HYPHENATED = re.compile(r"(?<=[a-z])-\n(?=[a-z])|\xad\n|(?<=\S-)\n")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_LIGATURE = re.compile("[ﬀ-ﬄ]")
_PAGE_NUMBER = re.compile(r"[\W_]*(page|पृष्ठ|पेज)?\W*\d{1,4}(\W*(of|/)\W*\d+)?[\W_]*", re.I)
_SENTENCE_END = re.compile(r"[।॥.?!|:][”’\"')\]]*$")
_LONGEST_HEAD = 20


class PageText(NamedTuple):
    """A page's lines, or the reason why it could not be read."""

    text: str | MilaanError
    ocr: bool = False
    hidden: tuple[str, ...] = ()


def join_pages(name: str, pages: list[PageText]) -> Reading:
    unread = [page.text for page in pages if isinstance(page.text, MilaanError)]
    read = sum(1 for page in pages if isinstance(page.text, str) and page.text)
    if len(unread) > read:
        count = f"{len(unread)} of {len(pages)} pages could not be read. " * (len(pages) > 1)
        raise MilaanError(count + unread[0].message, unread[0].code)
    reading = Reading(name, "")
    parts: list[str] = []
    length = 0
    bodies = _bodies([_paragraphs(p.text) if isinstance(p.text, str) else [] for p in pages])
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1):
        if body and parts:
            parts.append(" " if _runs_on(parts[-1]) else "\n\n")
            length += len(parts[-1])
        start, length = length, length + len(body)
        if body:
            parts.append(body)
        reading.pages.append(Page(number, start, length, page.ocr))
        if isinstance(page.text, MilaanError):
            reason = f"Page {number} was not read. {page.text.message}"
            reading.unchecked.append(Unchecked(start, start, "unread-page", reason, number))
        if page.hidden:
            reading.flags.append(hidden_flag((start, length), page.hidden))
    reading.text = "".join(parts)
    return finish(reading)


def unwrap(text: str) -> str:
    return "\n\n".join(_paragraphs(text))


def ocr_result(results: Mapping[int, str | None], number: int) -> str | MilaanError:
    if number not in results:
        return MilaanError("The reader crashed or ran out of time on it.", "crashed")
    text = results[number]
    return ILLEGIBLE if text is None else text


def _paragraphs(text: str) -> list[str]:
    text = _LIGATURE.sub(lambda ligature: _LIGATURES[ligature[0]], text)
    paragraphs = (" ".join(_HYPHENATED.sub("", p).split()) for p in _PARAGRAPH_BREAK.split(text))
    return [paragraph for paragraph in paragraphs if paragraph]


def _bodies(pages: list[list[str]]) -> list[str]:
    """A short first or last paragraph is a running head if a page close by has it too."""
    edges = [{_head_key(paragraph) for paragraph in page[:2] + page[-2:]} - {""} for page in pages]
    bodies = []
    for index, page in enumerate(pages):
        heads = set().union(*edges[max(index - 2, 0) : index], *edges[index + 1 : index + 3])
        kept = [
            paragraph
            for place, paragraph in enumerate(page)
            if 2 <= place < len(page) - 2
            or not (_head_key(paragraph) in heads or _PAGE_NUMBER.fullmatch(paragraph))
        ]
        bodies.append("\n\n".join(kept or [p for p in page if not _PAGE_NUMBER.fullmatch(p)]))
    return bodies


def _head_key(paragraph: str) -> str:
    if len(paragraph.split()) > _LONGEST_HEAD or paragraph.endswith("।"):
        return ""
    return re.sub(r"[\d\s]+", "", paragraph)


def _runs_on(body: str) -> bool:
    """Whether a page ends in mid-sentence."""
    last_paragraph = body.rpartition("\n")[2]
    return len(last_paragraph.split()) > 5 and not _SENTENCE_END.search(last_paragraph[-10:])
