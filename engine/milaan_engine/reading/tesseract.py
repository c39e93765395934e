"""Tesseract's words with their places, through the build that Kreuzberg holds."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import kreuzberg
from PIL import Image

from milaan_engine.reading.pictures import strips

# Kreuzberg shrinks a picture with a longer side.
_LONGEST_SIDE = 4096
# One model for the script, with Latin letters and digits. Hindi's own has no digit 1.
_LANGUAGES = "Devanagari"
# The caches would leave people's texts on the disk.
_EXTRACTION = kreuzberg.ExtractionConfig(
    use_cache=False,
    enable_quality_processing=False,
    ocr=kreuzberg.OcrConfig(
        language=_LANGUAGES,
        tesseract_config=kreuzberg.TesseractConfig(
            language=_LANGUAGES,
            psm=3,
            output_format="tsv",
            use_cache=False,
            enable_table_detection=False,
            # It takes any picture to have 72 dots an inch, and would enlarge it to another target.
            preprocessing=kreuzberg.ImagePreprocessingConfig(target_dpi=72, auto_rotate=False),
        ),
    ),
)


class Word(NamedTuple):
    paragraph: tuple[int, int, int]
    line: int
    box: tuple[int, int, int, int]
    confidence: float
    text: str


def recognise(page: Image.Image, ocr_data: Path) -> Iterator[Word]:
    """In reading order."""
    for offset, strip in strips(page, _LONGEST_SIDE):
        rows = map(str.split, _table_of(strip, ocr_data).splitlines())
        scale = max(1, strip.width / _LONGEST_SIDE)
        # Only a word's row has a text. Pictures and rules come as confident words of spaces.
        for *numbers, confidence, text in filter(_has_text, rows):
            _, _, block, paragraph, line, _, *place = map(int, numbers)
            left, top, width, height = (round(scale * number) for number in place)
            box = (left, offset + top, left + width, offset + top + height)
            yield Word((offset, block, paragraph), line, box, float(confidence), text)


def _table_of(picture: Image.Image, ocr_data: Path) -> str:
    file = io.BytesIO()
    picture.save(file, "BMP")
    # It has no OCR unless it can make a cache folder, and a server's home may be read-only.
    with TemporaryDirectory() as unused:
        os.environ.update(TESSDATA_PREFIX=str(ocr_data), KREUZBERG_CACHE_DIR=unused)
        return kreuzberg.extract_bytes_sync(file.getvalue(), "image/bmp", _EXTRACTION).content


def _has_text(columns: list[str]) -> bool:
    return len(columns) == 12
