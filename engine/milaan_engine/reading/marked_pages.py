"""The pages as they were handed in, with highlights drawn on them. Runs in the reader's child."""

import ctypes
import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from milaan_engine.reading.word_boxes import UNITS, as_pdf, to_page

Colour = tuple[int, int, int]
_NUMBER_POINTS, _LINE_POINTS = 10, 0.8


class Highlight(NamedTuple):
    box: tuple[int, int, int, int]
    fill: Colour | None
    ink: Colour
    # Of the passage that begins here.
    number: int | None


def marked_pdf(
    cover: bytes, files: Sequence[tuple[bytes, str, int]], marks: Mapping[int, list[Highlight]]
) -> bytes:
    """The cover, then each file: its bytes, its kind and the number of its first page."""
    from pypdfium2 import PdfDocument

    whole = PdfDocument(cover)
    for data, kind, first in files:
        before = len(whole)
        whole.import_pages(as_pdf(data, kind))
        for number, index in enumerate(range(before, len(whole)), first):
            if number in marks:
                _draw(whole, whole[index], marks[number])
    whole.save(file := io.BytesIO())
    return file.getvalue()


def _draw(document: Any, page: Any, marks: list[Highlight]) -> None:
    from pypdfium2 import raw

    width, height = page.get_size()
    # From points on the page as it is shown, counted from its lower left corner.
    shown = np.array([[1 / width, 0, 0], [0, -1 / height, 0], [0, 1, 1]])
    matrix = (shown @ to_page(page))[:, :2].ravel().tolist()

    def put(shape: Any, colour: Colour) -> None:
        raw.FPDFPageObj_SetFillColor(shape, *colour, 255)
        raw.FPDFPageObj_SetBlendMode(shape, b"Multiply")
        raw.FPDFPageObj_Transform(shape, *matrix)
        raw.FPDFPage_InsertObject(page.raw, shape)

    for (left, top, right, bottom), fill, ink, number in marks:
        x, y = left * width / UNITS, height - bottom * height / UNITS
        across, up = (right - left) * width / UNITS, (bottom - top) * height / UNITS
        for colour, tall in ((fill, up), (ink, _LINE_POINTS)):
            if colour:
                shape = raw.FPDFPageObj_CreateNewRect(x, y, across, tall)
                raw.FPDFPath_SetDrawMode(shape, raw.FPDF_FILLMODE_WINDING, False)
                put(shape, colour)
        if number:
            label = raw.FPDFPageObj_NewTextObj(document.raw, b"Helvetica-Bold", _NUMBER_POINTS)
            digits = ctypes.create_string_buffer(f"{number}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(label, ctypes.cast(digits, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(label, 1, 0, 0, 1, width * 0.03, y + up / 4)
            put(label, ink)
    page.gen_content()
