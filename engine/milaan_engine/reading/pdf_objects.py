"""What is drawn on a PDF page, as PDFium sees it."""

import ctypes
import math
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw as pdfium

from milaan_engine.reading.pdf_sieve import sieve
from milaan_engine.reading.runs import SMALLEST_LEGIBLE_POINTS, is_white

Box = tuple[float, float, float, float]

_LONGEST_SIDE = 4000
# PDFium writes its answers here. A survey asks thousands of times, so they are made once.
_RGBA = [ctypes.c_uint() for _ in range(4)]
_SIZE, _MATRIX = ctypes.c_float(), pdfium.FS_MATRIX()
_TO_RGBA = [ctypes.pointer(channel) for channel in _RGBA]
_TO_SIZE, _TO_MATRIX = ctypes.pointer(_SIZE), ctypes.pointer(_MATRIX)


@dataclass(slots=True)
class TextObject:
    handle: Any
    # Inside forms, the place of the outermost one.
    outermost: Any

    @property
    def box(self) -> Box:
        return _bounds(self.outermost)


@dataclass(slots=True)
class Survey:
    page: Any
    # Visible text: the places of what the sieve passed, and the rest of it in `plain`.
    ordinary: list[int] = field(default_factory=list)
    shapes: int = 0
    pictures: set[Box] = field(default_factory=set)
    plain: list[TextObject] = field(default_factory=list)
    inkless: list[TextObject] = field(default_factory=list)
    tiny: list[TextObject] = field(default_factory=list)
    white: list[TextObject] = field(default_factory=list)

    @property
    def picture_share(self) -> float:
        area = max(self.page.get_width() * self.page.get_height(), 1)
        return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in self.pictures) / area

    def lies_on_a_picture(self, text: TextObject) -> bool:
        box = text.box
        return any(touch(box, picture) for picture in self.pictures)

    def boxes_of_text_besides(self, others: list[TextObject]) -> set[Box]:
        left_out = set(map(id, others))
        boxes = {_bounds(pdfium.FPDFPage_GetObject(self.page.raw, n)) for n in self.ordinary}
        return boxes | {text.box for text in self.plain + self.white if id(text) not in left_out}


def survey_page(page: Any) -> Survey:
    survey = Survey(page)
    for index, is_ordinary in enumerate(sieve(page)):
        if is_ordinary:
            survey.ordinary.append(index)
        else:
            item = pdfium.FPDFPage_GetObject(page.raw, index)
            _note(survey, item, item)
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


def _note(survey: Survey, item: Any, outermost: Any) -> None:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(item)
    if mode != pdfium.FPDF_TEXTRENDERMODE_UNKNOWN:
        _texts_like(survey, item, mode, item is outermost).append(TextObject(item, outermost))
        return
    kind = pdfium.FPDFPageObj_GetType(item)
    if kind == pdfium.FPDF_PAGEOBJ_PATH:
        survey.shapes += 1
    elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
        survey.pictures.add(_bounds(outermost))
    elif kind == pdfium.FPDF_PAGEOBJ_FORM:
        for index in range(pdfium.FPDFFormObj_CountObjects(item)):
            _note(survey, pdfium.FPDFFormObj_GetObject(item, index), outermost)


def _texts_like(survey: Survey, text: Any, mode: int, is_outermost: bool) -> list[TextObject]:
    if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return survey.inkless
    # Inside a form the true size is unknown, and a shrunken chart's labels are no trick.
    if is_outermost and _points(text) < SMALLEST_LEGIBLE_POINTS:
        return survey.tiny
    if not pdfium.FPDFPageObj_GetFillColor(text, *_TO_RGBA):
        return survey.plain
    red, green, blue, alpha = _RGBA
    if alpha.value < 8 and mode == pdfium.FPDF_TEXTRENDERMODE_FILL:
        return survey.inkless
    is_pale = red.value and is_white((red.value, green.value, blue.value))
    return survey.white if is_pale else survey.plain


def _points(text: Any) -> float:
    pdfium.FPDFTextObj_GetFontSize(text, _TO_SIZE)
    pdfium.FPDFPageObj_GetMatrix(text, _TO_MATRIX)
    return abs(_SIZE.value) * math.hypot(_MATRIX.c, _MATRIX.d)


def _bounds(item: Any) -> Box:
    left, low, right, top = edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(item, *edges)
    return left.value, low.value, right.value, top.value
