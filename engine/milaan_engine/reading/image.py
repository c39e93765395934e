"""Photographs, scans and screenshots. Runs in the reader's child process."""

import io
from collections.abc import Iterator, Sequence
from operator import mul
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from milaan_engine.errors import MilaanError
from milaan_engine.reading import limits

if TYPE_CHECKING:
    from PIL.Image import Image

Kind = Literal["writing", "paper", "scrap", "other", "undrawable"]

_FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "DIB", "GIF", "AVIF", "HEIF"]
# An equation's metafile is smaller than this.
_SMALL_DRAWING = 2_000
# In pixels: an icon is too small for a few words, and a sheet of paper is no thumbnail.
_ICON, _SHEET = 8_000, 200_000
_TINY, _SCRAP, _SHEET_WIDTH = 8, 150, 1600


def count_frames(data: bytes) -> int:
    """Refuse a picture that is too large. Only a TIFF's further frames are pages."""
    picture = _opened(data)
    frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    limits.refuse_pages(frames)
    for frame in range(frames):
        picture.seek(frame)
        if picture.width * picture.height > limits.PIXELS:
            raise limits.exceeded("{most:,} million pixels", limits.PIXELS // 1_000_000)
    return frames


def ocr_frames(numbers: Sequence[int], data: bytes, ocr_data: Path) -> Iterator[str | None]:
    from milaan_engine.reading.ocr import read_picture

    for number in numbers:
        yield read_picture(upright(data, number), ocr_data)


def ocr_embedded(
    numbers: Sequence[int], pictures: Sequence[bytes], ocr_data: Path
) -> Iterator[str | None]:
    from milaan_engine.reading.ocr import read_illustration

    for number in numbers:
        yield read_illustration(upright(pictures[number - 1]), ocr_data)


def kinds_of(numbers: Sequence[int], pictures: Sequence[bytes]) -> Iterator[Kind]:
    """A quick look at a document's pictures, which spares photographs and logos the OCR."""
    from milaan_engine.reading import ink
    from milaan_engine.reading.pictures import flattened, is_on_paper, prepared

    for number in numbers:
        try:
            picture = upright(pictures[number - 1])
        except (OSError, ValueError, SyntaxError, MilaanError):
            yield "undrawable" if len(pictures[number - 1]) > _SMALL_DRAWING else "other"
            continue
        area = picture.width * picture.height
        if area > _ICON and ink.amount_in(prepared(picture)) >= ink.A_PHRASE:
            yield "writing"
        elif _TINY < picture.height <= _SCRAP and picture.width < _SHEET_WIDTH:
            yield "scrap"
        else:
            yield "paper" if area > _SHEET and is_on_paper(flattened(picture)) else "other"


def as_a_sheet(scraps: Sequence[bytes]) -> bytes:
    """Small pictures set in lines. Converters from PDF make a picture of each word."""
    from PIL import Image

    from milaan_engine.reading.pictures import flattened

    pictures = [flattened(upright(scrap)).convert("L") for scrap in scraps]
    height = max(picture.height for picture in pictures)
    places, x, y = [], 0, 0
    for picture in pictures:
        if x + picture.width > _SHEET_WIDTH:
            x, y = 0, y + height + height // 3
        places.append((x, y + (height - picture.height) // 2))
        x += picture.width + height // 4
    sheet, file = Image.new("L", (_SHEET_WIDTH, y + height), 255), io.BytesIO()
    for picture, place in zip(pictures, places, strict=True):
        sheet.paste(picture, place)
    sheet.save(file, "PNG")
    return file.getvalue()


def cropped(data: bytes, margins: Sequence[float] | None) -> bytes:
    """Without these shares of its left, top, right and bottom."""
    if not margins:
        return data
    try:
        picture, file = upright(data).convert("RGBA"), io.BytesIO()
        shares = *margins[:2], 1 - margins[2], 1 - margins[3]
        left, top, right, bottom = map(mul, shares, picture.size * 2)
        picture.crop((left, top, right, bottom)).save(file, "PNG", compress_level=1)
    except (OSError, ValueError, SyntaxError, SystemError, MilaanError):
        return data
    return file.getvalue()


def thumbnail(data: bytes, longest: int) -> bytes:
    """As PNG."""
    picture = upright(data).convert("RGBA")
    picture.thumbnail((longest, longest))
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def upright(data: bytes, frame: int = 1) -> "Image":
    from PIL import ImageOps

    count_frames(data)
    picture = _opened(data)
    if picture.format == "TIFF":
        picture.seek(frame - 1)
    return ImageOps.exif_transpose(picture)


def _opened(data: bytes) -> "Image":
    import pi_heif
    from PIL import Image

    pi_heif.register_heif_opener(decode_threads=1)
    Image.MAX_IMAGE_PIXELS = None
    return Image.open(io.BytesIO(data), formats=_FORMATS)
