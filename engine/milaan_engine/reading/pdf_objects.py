"""What is drawn on a PDF page, as PDFium sees it."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from milaan_engine.reading.runs import SMALLEST_LEGIBLE_POINTS, is_white

Box = tuple[float, float, float, float]

_LONGEST_SIDE = 4000
_RED, _GREEN, _BLUE, _ALPHA = _RGBA = [ctypes.c_uint() for _ in range(4)]
_SIZE, _MATRIX = ctypes.c_float(), pdfium.FS_MATRIX()


class TextObject(NamedTuple):
    handle: Any
    # Inside forms, the place of the outermost one.
    outermost: Any

    @property
    def box(self) -> Box:
        return _bounds(self.outermost)


@dataclass(slots=True)
class Survey:
    area: float
    shapes: int = 0
    pictures: set[Box] = field(default_factory=set)
    texts: list[TextObject] = field(default_factory=list)
    inkless: list[TextObject] = field(default_factory=list)
    tiny: list[TextObject] = field(default_factory=list)
    white: list[TextObject] = field(default_factory=list)

    @property
    def picture_share(self) -> float:
        return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in self.pictures) / self.area

    def lies_on_a_picture(self, text: TextObject) -> bool:
        box = text.box
        return any(touch(box, picture) for picture in self.pictures)

    def boxes_of_text_besides(self, others: list[TextObject]) -> set[Box]:
        left_out = set(map(id, others))
        return {text.box for text in self.texts if id(text) not in left_out}


def survey_page(page: Any) -> Survey:
    survey = Survey(max(page.get_width() * page.get_height(), 1))
    for item, kind, outermost in _objects(page):
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            survey.shapes += 1
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            survey.pictures.add(_bounds(outermost))
        elif kind == pdfium.FPDF_PAGEOBJ_TEXT:
            _note_text(survey, TextObject(item, outermost))
    return survey


def render(page: Any, dpi: int) -> Any:
    scale = min(dpi / 72, _LONGEST_SIDE / max(page.get_size()))
    return page.render(scale=scale, grayscale=True).to_pil()


def text_of(text: TextObject, text_page: Any) -> str:
    letters = (pdfium.FPDF_WCHAR * 2000)()
    pdfium.FPDFTextObj_GetText(text.handle, text_page.raw, letters, ctypes.sizeof(letters))
    return bytes(letters).decode("utf-16-le", "replace").partition("\0")[0]


def touch(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _objects(page: Any) -> Iterator[tuple[Any, int, Any]]:
    """Each object with its kind, and the outermost form around it, whose place is known."""
    # pypdfium2's own iterator builds a Python object for each of a page's thousands of glyph runs.
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        outermost = pdfium.FPDFPage_GetObject(page.raw, index)
        pending = [outermost]
        while pending:
            item = pending.pop()
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                count = pdfium.FPDFFormObj_CountObjects(item)
                pending += [pdfium.FPDFFormObj_GetObject(item, inner) for inner in range(count)]
            else:
                yield item, kind, outermost


def _note_text(survey: Survey, text: TextObject) -> None:
    survey.texts.append(text)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text.handle)
    if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        survey.inkless.append(text)
    # Inside a form the true size is unknown, and a shrunken chart's labels are no trick.
    elif text.handle is text.outermost and _points(text.handle) < SMALLEST_LEGIBLE_POINTS:
        survey.tiny.append(text)
    elif pdfium.FPDFPageObj_GetFillColor(text.handle, *_RGBA):
        if _ALPHA.value < 8 and mode == pdfium.FPDF_TEXTRENDERMODE_FILL:
            survey.inkless.append(text)
        elif _RED.value and is_white((_RED.value, _GREEN.value, _BLUE.value)):
            survey.white.append(text)


def _points(text: Any) -> float:
    pdfium.FPDFTextObj_GetFontSize(text, _SIZE)
    pdfium.FPDFPageObj_GetMatrix(text, _MATRIX)
    return abs(_SIZE.value) * math.hypot(_MATRIX.c, _MATRIX.d)


def _bounds(item: Any) -> Box:
    left, low, right, top = edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(item, *edges)
    return left.value, low.value, right.value, top.value
