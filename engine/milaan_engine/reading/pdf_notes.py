"""What was typed into a PDF's form fields, text boxes and notes, which no text layer holds."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pypdfium2 import raw as pdfium

_TYPED = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_TEXT)
_NO_WRITING = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_HIGHLIGHT)
_UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


@dataclass(slots=True)
class Notes:
    texts: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    # Whether others, such as stamps and pen strokes, may hold writing.
    are_drawn: bool = False


def take_notes(page: Any) -> Notes:
    """Those that were read are no longer rendered, so OCR does not read them again."""
    notes = Notes()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note = pdfium.FPDFPage_GetAnnot(page.raw, index)
        flags, kind = pdfium.FPDFAnnot_GetFlags(note), pdfium.FPDFAnnot_GetSubtype(note)
        if text := _text_of(note, kind, page.pdf.formenv):
            (notes.hidden if flags & _UNSHOWN else notes.texts).append(text)
            pdfium.FPDFAnnot_SetFlags(note, flags | _UNSHOWN)
        elif kind not in _NO_WRITING:
            notes.are_drawn = True
        pdfium.FPDFPage_CloseAnnot(note)
    return notes


def _text_of(note: Any, kind: int, forms: Any) -> str:
    if kind in _TYPED:
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, note, b"Contents"))
    if kind != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    if not forms:
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, note, b"V"))
    is_typed = pdfium.FPDFAnnot_GetFormFieldType(forms, note) == pdfium.FPDF_FORMFIELD_TEXTFIELD
    return _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, forms, note)) if is_typed else ""


def _string(get: Callable[[Any, int], int]) -> str:
    letters = (pdfium.FPDF_WCHAR * (get(None, 0) // 2 + 1))()
    get(letters, ctypes.sizeof(letters))
    text = bytes(letters).decode("utf-16-le", "replace").partition("\0")[0]
    return "\n".join(text.splitlines()).strip()
