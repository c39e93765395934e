"""Sorts out a PDF page's ordinary text in bulk.

Browsers draw Hindi with an object for each glyph, thousands a page. Asking PDFium about them one
by one from Python would cost more than all the rest of reading, so `map` makes the calls, and the
answers land side by side in arrays.
"""

import ctypes
from collections.abc import Callable
from itertools import count, repeat
from typing import Any

from pypdfium2 import raw as pdfium

from milaan_engine.reading.runs import PALEST_INK, SMALLEST_LEGIBLE_POINTS


def _by_address(function: Any, result: Any, arguments: int) -> Callable[..., int]:
    """The same C function, taking and giving plain integers."""
    prototype = ctypes.PYFUNCTYPE(result, *[ctypes.c_void_p] * arguments)
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


_object = _by_address(pdfium.FPDFPage_GetObject, ctypes.c_void_p, 2)
_render_mode = _by_address(pdfium.FPDFTextObj_GetTextRenderMode, ctypes.c_int, 1)
_fill_colour = _by_address(pdfium.FPDFPageObj_GetFillColor, ctypes.c_int, 5)
_font_size = _by_address(pdfium.FPDFTextObj_GetFontSize, ctypes.c_int, 2)
_matrix = _by_address(pdfium.FPDFPageObj_GetMatrix, ctypes.c_int, 2)


def sieve(page: Any) -> list[bool]:
    """For each of the page's objects, whether it is surely filled, dark text of a legible size."""
    total = pdfium.FPDFPage_CountObjects(page.raw)
    items = list(map(_object, repeat(ctypes.addressof(page.raw.contents)), range(total)))
    colours = _ask(_fill_colour, items, ctypes.c_uint, width=4, pointers=4)
    sizes = _ask(_font_size, items, ctypes.c_float, width=1, pointers=1)
    matrices = _ask(_matrix, items, ctypes.c_float, width=6, pointers=1)
    return [
        mode == pdfium.FPDF_TEXTRENDERMODE_FILL
        and red <= PALEST_INK
        and alpha == 255
        and abs(size * stretch) >= SMALLEST_LEGIBLE_POINTS
        for mode, red, alpha, size, stretch in zip(
            map(_render_mode, items),
            colours[::4],
            colours[3::4],
            sizes,
            matrices[3::6],
            strict=True,
        )
    ]


def _ask(
    function: Callable[..., int], items: list[int], kind: Any, width: int, pointers: int
) -> Any:
    """Call `function` on each item, with pointers into that item's `width` places in an array."""
    answers = (kind * (width * len(items)))()
    start, step = ctypes.addressof(answers), ctypes.sizeof(kind)
    list(map(function, items, *(count(start + n * step, width * step) for n in range(pointers))))
    return answers[:]
