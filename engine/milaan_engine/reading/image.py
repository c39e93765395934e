"""Photographs, scans and screenshots. Runs in the reader's child process."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from milaan_engine.reading import limits


def count_frames(data: bytes) -> int:
    """Refuse a picture that is too large. Only a TIFF's further frames are pages."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None
    picture = Image.open(io.BytesIO(data))
    frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    limits.refuse_pages(frames)
    for frame in range(frames):
        picture.seek(frame)
        if picture.width * picture.height > limits.PIXELS:
            raise limits.exceeded(f"{limits.PIXELS // 1_000_000} million pixels")
    return frames


def ocr_frames(numbers: Sequence[int], data: bytes, ocr_data: Path) -> Iterator[str | None]:
    from PIL import Image, ImageOps

    from milaan_engine.reading.ocr import read_picture

    count_frames(data)
    picture = Image.open(io.BytesIO(data))
    for number in numbers:
        picture.seek(number - 1)
        yield read_picture(ImageOps.exif_transpose(picture), ocr_data)


def ocr_embedded(
    numbers: Sequence[int], pictures: Sequence[bytes], ocr_data: Path
) -> Iterator[str | None]:
    for number in numbers:
        try:
            yield from ocr_frames([1], pictures[number - 1], ocr_data)
        except OSError:
            yield None


def is_page_sized(data: bytes) -> bool:
    """Whether an embedded picture is large enough to hold a passage, unlike a logo."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None
    try:
        picture = Image.open(io.BytesIO(data))
    except OSError:
        return False
    return picture.width >= 500 and picture.height >= 150
