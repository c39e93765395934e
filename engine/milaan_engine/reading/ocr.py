"""Reads a picture of a page, and judges how much of it that was. Runs in the reader's child."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageStat

from milaan_engine.reading.pages import PARTLY_READ
from milaan_engine.reading.pictures import evenly_lit, prepared, straightened
from milaan_engine.reading.tesseract import Word, recognise

# Print scores about 90; handwriting, photographs and sideways pages about 40.
_LEAST_CONFIDENCE = 60
_PALEST_INK = 190

Line = list[Word]


def read_picture(picture: Image.Image, ocr_data: Path) -> str | None:
    """The text, a line for each printed line: "" for a blank page, None for an illegible one.

    Confidence says nothing of what was overlooked, so the legible lines must hold the page's ink.
    """
    picture = prepared(picture)
    darkest, lightest = ImageStat.Stat(picture).extrema[0]
    if lightest - darkest < 40:
        return ""
    picture = evenly_lit(picture)
    for angle in (0, 90, 270, 180):
        page = straightened(picture.rotate(angle, expand=True))
        seen = groupby(recognise(page, ocr_data), lambda word: word.paragraph)
        paragraphs = [lines for _, words in seen if (lines := _legible_lines(list(words)))]
        text = "\n\n".join("\n".join(map(_text_of, lines)) for lines in paragraphs)
        share = _share_of_ink(chain(*paragraphs), page)
        words = sum(1 for word in text.split() if len(word) > 1 and word[0].isalpha())
        if words and share >= 0.8:
            return text
        if words >= 60 or (words and share >= (0.3 if words >= 15 else 0.6)):
            return text + PARTLY_READ
    return None


def _legible_lines(paragraph: list[Word]) -> list[Line]:
    lines = [list(words) for _, words in groupby(paragraph, lambda word: word.line)]
    return lines if _is_legible(paragraph) else list(filter(_is_legible, lines))


def _is_legible(words: list[Word]) -> bool:
    return fmean(word.confidence for word in words) >= _LEAST_CONFIDENCE


def _text_of(line: Line) -> str:
    return " ".join(word.text for word in line)


def _share_of_ink(lines: Iterable[Line], page: Image.Image) -> float:
    unread = page.copy()
    for line in lines:
        lefts, tops, rights, bottoms = zip(*(word.box for word in line), strict=True)
        unread.paste(255, (min(lefts), min(tops), max(rights), max(bottoms)))
    return 1 - _ink(unread) / max(_ink(page), 1)


def _ink(page: Image.Image) -> int:
    return sum(page.histogram()[:_PALEST_INK])
