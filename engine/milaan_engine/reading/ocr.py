"""Reads a picture of a page with Tesseract. Runs in the reader's child process."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import tesserocr
from PIL import Image, ImageStat

from milaan_engine.reading.pages import PARTLY_READ
from milaan_engine.reading.pictures import prepared, straightened

# Print scores about 90; handwriting, photographs and sideways pages about 40.
_LEAST_CONFIDENCE = 60
_SAUVOLA = "2"
_LINE, _PARAGRAPH = tesserocr.RIL.TEXTLINE, tesserocr.RIL.PARA


class _Line(NamedTuple):
    text: str
    box: tuple[int, int, int, int]


def read_picture(picture: Image.Image, ocr_data: Path) -> str | None:
    """The text, a line for each printed line: "" for a blank page, None for an illegible one.

    Confidence says nothing of what was overlooked, so the legible lines must hold the page's ink.
    """
    picture = prepared(picture)
    darkest, lightest = ImageStat.Stat(picture).extrema[0]
    if lightest - darkest < 40:
        return ""
    engine = _engine(ocr_data)
    for angle in (0, 90, 270, 180):
        engine.SetImage(straightened(picture.rotate(angle, expand=True)))
        engine.Recognize()
        lines = _legible_lines(engine)
        text = "".join(line.text for line in lines).strip()
        share = _share_of_ink(lines, engine.GetThresholdedImage())
        words = sum(1 for word in text.split() if len(word) > 1 and word[0].isalpha())
        if words and share >= 0.8:
            return text
        if words >= 60 or (words and share >= (0.3 if words >= 15 else 0.6)):
            return text + PARTLY_READ
    return None


@cache
def _engine(ocr_data: Path) -> tesserocr.PyTessBaseAPI:
    engine = tesserocr.PyTessBaseAPI(path=str(ocr_data), lang="hin+eng")
    # One threshold for the whole page loses everything in a shadow, and is confident of the rest.
    engine.SetVariable("thresholding_method", _SAUVOLA)
    return engine


def _legible_lines(engine: tesserocr.PyTessBaseAPI) -> list[_Line]:
    lines = []
    for line in tesserocr.iterate_level(engine.GetIterator(), _LINE):
        if line.Empty(_LINE) or max(map(line.Confidence, (_LINE, _PARAGRAPH))) < _LEAST_CONFIDENCE:
            continue
        # Pictures and rules come as confident lines of spaces.
        if text := line.GetUTF8Text(_LINE).strip():
            gap = "\n\n" if line.IsAtBeginningOf(_PARAGRAPH) else "\n"
            lines.append(_Line(gap + text, line.BoundingBox(_LINE)))
    return lines


def _share_of_ink(lines: list[_Line], thresholded: Image.Image) -> float:
    page = thresholded.convert("L")
    ink = page.histogram()[0]
    for line in lines:
        page.paste(255, line.box)
    return 1 - page.histogram()[0] / max(ink, 1)
