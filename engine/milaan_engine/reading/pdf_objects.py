"""What is drawn on a PDF page besides visible text."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw as pdfium

from milaan_engine.reading.text_layer import Drawing

Box = tuple[float, float, float, float]


def survey(page: Any) -> Drawing:
    pictures: list[Box] = []
    inkless: list[Box] = []
    shapes = 0
    for item, kind, outermost in _objects(page):
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            shapes += 1
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictures.append(_bounds(outermost))
        elif kind == pdfium.FPDF_PAGEOBJ_TEXT and _is_inkless(item):
            inkless.append(_bounds(outermost))
    width, height = page.get_size()
    covered = sum((right - left) * (top - low) for left, low, right, top in set(pictures))
    # Scanners and Word's text effects lay inkless text over a picture of the same words.
    bare = sum(1 for box in inkless if not any(_touch(box, picture) for picture in pictures))
    return Drawing(covered / max(width * height, 1), shapes, len(inkless) > bare, bare > 0)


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


_RGBA = [ctypes.c_uint() for _ in range(4)]


def _is_inkless(text: Any) -> bool:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
    if mode == pdfium.FPDF_TEXTRENDERMODE_FILL and pdfium.FPDFPageObj_GetFillColor(text, *_RGBA):
        return _RGBA[3].value < 8
    return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _bounds(item: Any) -> Box:
    left, low, right, top = edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(item, *edges)
    return left.value, low.value, right.value, top.value


def _touch(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
