"""Sentences of Hindi, English and a mix, with offsets into the original text."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from milaan_engine.languages import LANGUAGES
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import LATIN_DANDA, WORD

# Longer stretches have no full stops; they are cut into even pieces so that all of them is judged.
LONGEST = 90
_PIECE = 25
# A line shorter than this was ended by its writer, not wrapped.
_SHORT_LINE = 25
_WIDEST_WRAP = 160

_END = regex.compile(
    rf"(?=[।॥|?!.\nlI])(?:(?P<stop>(?:[।॥|?!.]|{LATIN_DANDA})[।॥|?!.]*+)(?P<close>[”’\"')\]]*+)"
    r"|\n(?P<blank>[^\S\n]*+\n)?)"
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{Nd}\p{Cf}]*")
_NEXT = regex.compile(r"\s*+(\S{0,12})")
_BULLET = regex.compile(r"[^\S\n]*+(?:[-•*#–▪●]|\(?\d{1,2}[.)]\s)")
_SPEECH_TAG = regex.compile(rf"\s++(?:{'|'.join(language.speech_tag for language in LANGUAGES)})")
_ABBREVIATIONS = folded(" ".join(language.abbreviations for language in LANGUAGES))
_CLOSING_WORDS = folded(" ".join(language.closing_words for language in LANGUAGES))


def split_sentences(text: str) -> list[Span]:
    """Every word of the text lies in exactly one of the spans."""
    sentences: list[Span] = []
    start = 0
    for end in _ends(text):
        stretch = text[start:end]
        if WORD.search(stretch):
            left = start + len(stretch) - len(stretch.lstrip())
            sentences += _pieces(text, left, start + len(stretch.rstrip()))
        start = end
    return sentences


def _ends(text: str) -> Iterator[int]:
    line_start = 0
    for end in _END.finditer(text, concurrent=False):
        if end["stop"] is None:
            if end["blank"] or _ends_line(text, line_start, end.start()):
                yield end.end()
            line_start = end.end()
        elif end["close"] and _SPEECH_TAG.match(text, end.end()):
            continue
        elif end["stop"][0] != "." or _is_full_stop(text, end.start(), end.end()):
            yield end.end()
    yield len(text)


def _ends_line(text: str, start: int, end: int) -> bool:
    """Whether a single line break ends a heading, a list item or a paragraph."""
    if end - start > _WIDEST_WRAP or _BULLET.match(text, end + 1):
        return True
    following = text[end + 1 : end + 2 + _WIDEST_WRAP].partition("\n")[0]
    # A wrapped line is about as long as the next one, or longer.
    short = end - start < max(_SHORT_LINE, len(following) // 2)
    return short and len(following) > end - start and not following[:1].islower()


def _is_full_stop(text: str, start: int, end: int) -> bool:
    before = _LAST_WORD.match(text, max(0, start - 30), start)
    after = _NEXT.match(text, end)
    assert before and after  # both patterns match the empty string
    word, following = before[0], after[1]
    joined = after.start(1) == end
    if not following:
        return True
    if joined and (following[0].isdigit() or word.isascii() or len(word) < 3):
        return False
    if word in _CLOSING_WORDS:
        return True
    if following[0].islower() and word.isascii():
        # Some type no capitals at all. Abbreviations are short, and an ellipsis is no end.
        return len(word) > 4 and end == start + 1 and fold(word) not in _ABBREVIATIONS
    if word.isdigit():
        numbers_an_item = len(word) < 3 and text[before.start() - 1 : before.start()] in ("", "\n")
        return not numbers_an_item
    is_initial = len(word) == 1 or (
        text[before.start() - 1 : before.start()] == "." and len(word) < 4
    )
    return not (is_initial or fold(word) in _ABBREVIATIONS)


def _pieces(text: str, start: int, end: int) -> list[Span]:
    if (
        end - start < 2 * LONGEST
        or len(WORD.findall(text, start, end, concurrent=False)) <= LONGEST
    ):
        return [Span(start, end)]
    words = [word.span() for word in WORD.finditer(text, start, end)]
    count = round(len(words) / _PIECE)
    cuts = [start, *(words[len(words) * i // count][0] for i in range(1, count)), end]
    return [Span(left, left + len(text[left:right].rstrip())) for left, right in pairwise(cuts)]
