"""Reads a picture of a page with Tesseract. Runs in the reader's child process."""

from functools import cache
from pathlib import Path

import tesserocr
from PIL import Image, ImageOps, ImageStat

# Print scores about 90; handwriting, photographs and sideways pages about 40.
_LEAST_CONFIDENCE = 65
_SAUVOLA = "2"
_SHORTEST_SIDE, _LONGEST_SIDE = 1400, 3600


def read_picture(picture: Image.Image, ocr_data: Path) -> str | None:
    """The text, a line for each printed line: "" for a blank page, None for an illegible one."""
    picture = _prepared(picture)
    darkest, lightest = ImageStat.Stat(picture).extrema[0]
    if lightest - darkest < 40:
        return ""
    engine = _engine(ocr_data)
    for angle in (0, 90, 270, 180):
        engine.SetImage(picture.rotate(angle, expand=True))
        text: str = engine.GetUTF8Text().strip()
        if _is_legible(engine.MapWordConfidences() if text else []):
            return text
        if not text and angle == 90:
            break
    return None


@cache
def _engine(ocr_data: Path) -> tesserocr.PyTessBaseAPI:
    engine = tesserocr.PyTessBaseAPI(path=str(ocr_data), lang="hin+eng")
    # One threshold for the whole page loses everything in a shadow, and is confident of the rest.
    engine.SetVariable("thresholding_method", _SAUVOLA)
    return engine


def _prepared(picture: Image.Image) -> Image.Image:
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda value: value / 256)
    picture = picture.convert("L")
    side = max(picture.size)
    # A long screenshot is narrow, and shrinking it by its length would blur the letters away.
    scale = min(2, _SHORTEST_SIDE / side) if side < _SHORTEST_SIDE else 1
    if side > _LONGEST_SIDE and min(picture.size) > _SHORTEST_SIDE:
        scale = max(_LONGEST_SIDE / side, _SHORTEST_SIDE / min(picture.size))
    if scale != 1:
        picture = ImageOps.scale(picture, scale, Image.Resampling.LANCZOS)
    # Light letters on a dark screen: most pixels are darker than the mean.
    shades = ImageStat.Stat(picture)
    return ImageOps.invert(picture) if shades.median[0] < min(shades.mean[0], 80) else picture


def _is_legible(words: list[tuple[str, int]]) -> bool:
    letters = sum(len(word) for word, _ in words)
    confidence = sum(len(word) * confidence for word, confidence in words)
    has_a_word = any(len(word) >= 3 and word[0].isalpha() and sure > 80 for word, sure in words)
    return has_a_word and confidence >= _LEAST_CONFIDENCE * letters
