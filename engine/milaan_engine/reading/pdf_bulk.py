"""Asks PDFium about all of a page's objects at once.

Browsers draw Hindi with an object for each glyph, thousands a page. Asking PDFium about them one
by one from Python would cost more than all the rest of reading, so `map` makes the calls, and the
answers land side by side in arrays.
"""

import ctypes
from collections.abc import Callable
from itertools import count, repeat
from typing import Any

import numpy as np
from pypdfium2 import raw as pdfium

OBJECT = np.dtype(
    [
        ("address", np.uint64),
        ("order", np.int32),
        ("kind", np.int32),
        # A text's rendering mode, and its size before the matrix.
        ("mode", np.int32),
        ("size", np.float32),
        ("fill", np.int32, 4),
        ("box", np.float32, 4),
        ("matrix", np.float32, 6),
        ("in_form", bool),
    ]
)


def _by_address(function: Any, result: Any, arguments: int) -> Callable[..., int]:
    """The same C function, taking and giving plain integers."""
    prototype = ctypes.PYFUNCTYPE(result, *[ctypes.c_void_p] * arguments)
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


_object = _by_address(pdfium.FPDFPage_GetObject, ctypes.c_void_p, 2)
_render_mode = _by_address(pdfium.FPDFTextObj_GetTextRenderMode, ctypes.c_int, 1)
_fill_colour = _by_address(pdfium.FPDFPageObj_GetFillColor, ctypes.c_int, 5)
_font_size = _by_address(pdfium.FPDFTextObj_GetFontSize, ctypes.c_int, 2)
_matrix = _by_address(pdfium.FPDFPageObj_GetMatrix, ctypes.c_int, 2)
_form_object = _by_address(pdfium.FPDFFormObj_GetObject, ctypes.c_void_p, 2)
_count_in_form = _by_address(pdfium.FPDFFormObj_CountObjects, ctypes.c_int, 1)
_kind = _by_address(pdfium.FPDFPageObj_GetType, ctypes.c_int, 1)
_bounds = _by_address(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, 5)
_segments = _by_address(pdfium.FPDFPath_CountSegments, ctypes.c_int, 1)
_set_active = _by_address(pdfium.FPDFPageObj_SetIsActive, ctypes.c_int, 2)


def objects_of(page: Any) -> np.ndarray:
    places = range(pdfium.FPDFPage_CountObjects(page.raw))
    return _described(list(map(_object, repeat(ctypes.addressof(page.raw.contents)), places)))


def objects_in(form: int) -> np.ndarray:
    return _described(list(map(_form_object, repeat(form), range(_count_in_form(form)))))


def segments_of(shapes: np.ndarray) -> int:
    return sum(max(0, count) for count in map(_segments, shapes["address"].tolist()))


def set_active(objects: np.ndarray, is_active: bool) -> None:
    """An object that is not active is not rendered."""
    list(map(_set_active, objects["address"].tolist(), repeat(int(is_active))))


def _described(items: list[int]) -> np.ndarray:
    objects = np.zeros(len(items), OBJECT)
    if items:
        objects["address"] = items
        objects["mode"] = list(map(_render_mode, items))
        others = np.flatnonzero(objects["mode"] == pdfium.FPDF_TEXTRENDERMODE_UNKNOWN)
        objects["kind"] = pdfium.FPDF_PAGEOBJ_TEXT
        objects["kind"][others] = [_kind(items[place]) for place in others]
        objects["size"] = _ask(_font_size, items, ctypes.c_float, width=1, pointers=1)[:, 0]
        objects["fill"] = _ask(_fill_colour, items, ctypes.c_uint, width=4, pointers=4)
        objects["box"] = _ask(_bounds, items, ctypes.c_float, width=4, pointers=4)
        objects["matrix"] = _ask(_matrix, items, ctypes.c_float, width=6, pointers=1)
    return objects


def _ask(
    function: Callable[..., int], items: list[int], kind: Any, width: int, pointers: int
) -> Any:
    """Call `function` on each item, with pointers into that item's `width` places in an array."""
    answers = (kind * (width * len(items)))()
    start, step = ctypes.addressof(answers), ctypes.sizeof(kind)
    list(map(function, items, *(count(start + n * step, width * step) for n in range(pointers))))
    return np.frombuffer(answers, kind).reshape(-1, width)
