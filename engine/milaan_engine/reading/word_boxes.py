"""Where a text's words stand on the pages that it was read from. Runs in the reader's child.

Reading mends and reorders letters, so a page's text is aligned with the letters seen there.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rapidfuzz.distance import Levenshtein

from milaan_engine.text.words import word_spans

# A box is left, top, right and bottom, in these parts of the page as it is shown.
UNITS = 10_000
_SHOWN_PIXELS, _OCR_PIXELS = 1600, 2400
# With this share of its words found, a page is not tried another way up. OCR is slow, and errs.
_ENOUGH_IN_LAYER, _ENOUGH_BY_OCR = 0.9, 0.5
_TURNS = (0, 90, 270, 180)

# A row for each word that was found: its start and end in the page's text, and its box.
Boxes = NDArray[np.int32]


class Seen(NamedTuple):
    letters: str
    # For each letter, as shares of the page.
    boxes: NDArray[np.float64]


def page_picture(data: bytes, kind: str, number: int) -> bytes:
    """As JPEG."""
    _picture(_opened(data, kind), number, _SHOWN_PIXELS).save(
        file := io.BytesIO(), "JPEG", quality=80
    )
    return file.getvalue()


def locate_words(
    numbers: Sequence[int],
    data: bytes,
    kind: str,
    texts: Mapping[int, str],
    ocr_data: Path | None,
) -> Iterator[Boxes]:
    """By the text layer, or by OCR where its data is given."""
    source, enough = _opened(data, kind), _ENOUGH_BY_OCR if ocr_data else _ENOUGH_IN_LAYER
    for number in numbers:
        if ocr_data is None:
            see = partial(_in_layer, source[number - 1])
        else:
            see = partial(_by_ocr, _picture(source, number, _OCR_PIXELS), ocr_data)
        tries = []
        for turn in _TURNS:
            tries.append(_aligned(texts[number], see(turn)))
            if len(tries[-1]) >= enough * len(word_spans(texts[number])):
                break
        yield max(tries, key=len)


def as_pdf(data: bytes, kind: str) -> Any:
    """A picture becomes a page as wide as A4."""
    from pypdfium2 import PdfDocument

    from milaan_engine.reading.image import count_frames

    if kind == "pdf":
        return _opened(data, kind)
    first, *others = (_picture(data, n + 1, _OCR_PIXELS) for n in range(count_frames(data)))
    options = {"save_all": True, "append_images": others, "resolution": first.width / 8.27}
    first.save(file := io.BytesIO(), "PDF", **options)
    return PdfDocument(file.getvalue())


def to_page(page: Any) -> NDArray[np.float64]:
    """The matrix from (x, y, 1), in shares of the page as it is shown, to its own points."""
    from pypdfium2 import PdfPosConv

    convert = PdfPosConv(page, (0, 0, UNITS, UNITS, 0))
    corner, right, below = (
        np.array(convert.to_page(*at)) for at in ((0, 0), (UNITS, 0), (0, UNITS))
    )
    return np.array([[*(right - corner), 0], [*(below - corner), 0], [*corner, 1]])


def _opened(data: bytes, kind: str) -> Any:
    from milaan_engine.reading.pdf import open_for_rendering

    return open_for_rendering(data) if kind == "pdf" else data


def _picture(source: Any, number: int, longest: int) -> Image.Image:
    from milaan_engine.reading.image import upright
    from milaan_engine.reading.pictures import flattened

    if not isinstance(source, bytes):
        page = source[number - 1]
        return page.render(scale=longest / max(page.get_size())).to_pil().convert("RGB")
    picture = flattened(upright(source, number))
    # A long screenshot is narrow, and must stay legible.
    picture.thumbnail((longest, longest * (8 if picture.height > 2 * picture.width else 1)))
    return picture


def _in_layer(page: Any, turn: int) -> Seen:
    from pypdfium2 import raw

    # PDFium orders the letters as if they ran from left to right.
    shown_at = page.get_rotation()
    page.set_rotation((shown_at + turn) % 360)
    layer, box = page.get_textpage(), raw.FS_RECTF()
    page.set_rotation(shown_at)
    letters, corners = [], []
    for at in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(layer.raw, at)
        if ord(" ") < code < 0xD800 and raw.FPDFText_GetLooseCharBox(layer.raw, at, box):
            letters.append(chr(code))
            corners.append((box.left, box.top, 1, box.right, box.bottom, 1))
    shown = np.array(corners).reshape(-1, 2, 3) @ np.linalg.inv(to_page(page))
    return Seen("".join(letters), _upright_boxes(shown[:, :, :2]))


def _by_ocr(picture: Image.Image, ocr_data: Path, turn: int) -> Seen:
    from milaan_engine.reading.pictures import against_ground
    from milaan_engine.reading.tesseract import recognise

    turned = against_ground(picture.rotate(turn, expand=True))
    words = list(recognise(turned, ocr_data))
    corners = np.array([word.box for word in words]).reshape(-1, 2, 2) / turned.size
    for _ in range(turn // 90):
        corners = np.stack([1 - corners[:, :, 1], corners[:, :, 0]], axis=2)
    boxes = np.repeat(_upright_boxes(corners), [len(word.text) for word in words], axis=0)
    return Seen("".join(word.text for word in words), boxes)


def _upright_boxes(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def _aligned(text: str, seen: Seen) -> Boxes:
    spans = np.array(word_spans(text), np.int64).reshape(-1, 2)
    if not len(spans) or not seen.letters:
        return np.zeros((0, 6), np.int32)
    lengths = spans[:, 1] - spans[:, 0]
    letters = "".join(text[start:end] for start, end in spans.tolist())
    boxes, is_equal = np.full((len(letters), 4), np.nan), np.zeros(len(letters))
    for how, start, end, first, last in Levenshtein.opcodes(letters, seen.letters):
        if how == "equal":
            boxes[start:end], is_equal[start:end] = seen.boxes[first:last], 1
    starts = np.cumsum(lengths) - lengths
    lows, highs = np.fmin.reduceat(boxes[:, :2], starts), np.fmax.reduceat(boxes[:, 2:], starts)
    largest = np.fmax.reduceat(boxes[:, 2:] - boxes[:, :2], starts)
    # A word that is wrapped, or put together from far apart, is too large in both directions.
    is_whole = (highs - lows <= 2 * largest + 1e-3).any(axis=1)
    is_found = is_whole & (2 * np.add.reduceat(is_equal, starts) >= lengths)
    placed = np.hstack([lows, highs])[is_found].clip(0, 1) * UNITS
    return np.hstack([spans[is_found], placed]).round().astype(np.int32)
