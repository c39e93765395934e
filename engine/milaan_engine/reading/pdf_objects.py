"""What is drawn on a PDF page, as PDFium sees it."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pypdfium2 import raw as pdfium

from milaan_engine.reading import pdf_bulk
from milaan_engine.reading.pdf_bulk import OBJECT

Box = tuple[float, float, float, float]

_LONGEST_SIDE = 4000
_THICKEST_RULE = 2.5
_DEEPEST_FORM = 20


class View(NamedTuple):
    """A page's picture, unrotated, and the way from the page's points to its pixels."""

    picture: Image.Image
    bounds: Box

    def pixels(self, boxes: np.ndarray) -> np.ndarray:
        """Left, top, right and bottom, which may lie outside the picture."""
        left, _, right, top = self.bounds
        flipped = (boxes[:, [0, 3, 2, 1]] - [left, top, left, top]) * [1, -1, 1, -1]
        return flipped * self.picture.width / (right - left)


@dataclass(slots=True)
class Survey:
    """Each array has a row for an object, in the order of drawing, with forms taken apart."""

    page: Any
    texts: np.ndarray
    pictures: np.ndarray
    shapes: np.ndarray

    @property
    def picture_share(self) -> float:
        area = max(self.page.get_width() * self.page.get_height(), 1)
        return float(sizes(self.pictures).prod(1).sum()) / area

    @property
    def patches(self) -> np.ndarray:
        """The shapes that are more than a rule."""
        return self.shapes[sizes(self.shapes).min(1) > _THICKEST_RULE]

    def view(self, dpi: float, without: np.ndarray) -> View:
        page, rotation = self.page, self.page.get_rotation()
        page.set_rotation(0)
        pdf_bulk.set_active(without, False)
        try:
            return View(render(page, dpi), page.get_bbox())
        finally:
            pdf_bulk.set_active(without, True)
            page.set_rotation(rotation)

    def picture(self, dpi: float, without: np.ndarray) -> Image.Image:
        """The right way up."""
        return self.view(dpi, without).picture.rotate(-self.page.get_rotation(), expand=True)


def survey_page(page: Any) -> Survey:
    objects = np.concatenate([np.empty(0, OBJECT), *_flattened(pdf_bulk.objects_of(page), 0)])
    objects["order"] = np.arange(len(objects))
    kinds = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH
    texts, pictures, _ = (objects["kind"] == kind for kind in kinds)
    return Survey(page, objects[texts], objects[pictures], objects[~texts & ~pictures])


def render(page: Any, dpi: float) -> Image.Image:
    scale = min(dpi / 72, _LONGEST_SIDE / max(page.get_size()))
    picture: Image.Image = page.render(scale=scale, may_draw_forms=False).to_pil()
    return picture.convert("RGB")


def sizes(objects: np.ndarray) -> np.ndarray:
    return objects["box"][:, 2:] - objects["box"][:, :2]


def centred_in(objects: np.ndarray, boxes: Iterable[Box]) -> np.ndarray:
    x, y = ((objects["box"][:, :2] + objects["box"][:, 2:]) / 2).T
    edges = np.array(list(boxes), np.float32).reshape(-1, 4)
    inside = np.zeros(len(objects), bool)
    for first in range(0, len(edges), 256):
        left, low, right, top = edges[first : first + 256].T[:, :, None]
        inside |= ((left <= x) & (x <= right) & (low <= y) & (y <= top)).any(0)
    return inside


def text_of(text: np.void, text_page: Any) -> str:
    letters = (pdfium.FPDF_WCHAR * 2000)()
    handle = ctypes.cast(int(text["address"]), pdfium.FPDF_PAGEOBJECT)
    pdfium.FPDFTextObj_GetText(handle, text_page.raw, letters, ctypes.sizeof(letters))
    return bytes(letters).decode("utf-16-le", "replace").partition("\0")[0]


def _flattened(objects: np.ndarray, depth: int) -> Iterator[np.ndarray]:
    start = 0
    for place in np.flatnonzero(objects["kind"] == pdfium.FPDF_PAGEOBJ_FORM):
        if depth < _DEEPEST_FORM:
            yield objects[start:place]
            yield from _flattened(_in_form(objects[place]), depth + 1)
            start = int(place) + 1
    yield objects[start:]


def _in_form(form: np.void) -> np.ndarray:
    """Its objects, placed as on the page."""
    objects = pdf_bulk.objects_in(int(form["address"]))
    turn, shift = form["matrix"][:4].reshape(2, 2), form["matrix"][4:]
    corners = objects["box"][:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2) @ turn + shift
    objects["box"] = np.hstack([corners.min(1), corners.max(1)])
    matrices = objects["matrix"].reshape(-1, 3, 2) @ turn
    matrices[:, 2] += shift
    objects["matrix"] = matrices.reshape(-1, 6)
    objects["in_form"] = True
    return objects
