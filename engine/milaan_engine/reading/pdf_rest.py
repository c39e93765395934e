"""What is left of a PDF page when the text that was extracted is taken away."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from milaan_engine.reading.pdf_bulk import segments_of
from milaan_engine.reading.pdf_objects import Box, Survey, centred_in, sizes
from milaan_engine.reading.pdf_turned import is_turned

_DPI, _MARGIN = 144, 20
_SEGMENTS_OF_A_BOX, _FEWEST_CURVES = 5, 200
# Fewer drawn words, or glyphs without text, than these are bullets.
_FEWEST_MARKS = 8
_WIDEST_LETTER = 1.3


@dataclass
class Rest:
    survey: Survey
    spans: list[Any]
    outlined: np.ndarray
    has_drawn_notes: bool

    def top_of_writing(self) -> float | None:
        """Where on the page the writing starts that no extracted word accounts for."""
        if not self._has_marks():
            return None
        picture = self.survey.view(_DPI, self._accounted_for()).picture.convert("L")
        inked = picture.point(lambda shade: shade < 245).getbbox()
        if not inked:
            return None
        left, upper, right, lower = inked
        part = ImageOps.expand(picture, _MARGIN, 255).crop(
            (left, upper, right + 2 * _MARGIN, lower + 2 * _MARGIN)
        )
        if (share := _top_of_writing(part.tobytes(), part.size)) is None:
            return None
        _, low, _, top = self.survey.page.get_bbox()
        return float(top - (upper - _MARGIN + share * part.height) / picture.height * (top - low))

    def picture(self, dpi: int) -> Image.Image:
        return self.survey.picture(dpi, self._accounted_for())

    def is_in_lines(self) -> bool:
        """Whether much of it is glyphs without text, or words drawn between typed ones."""
        if self._has_lost_glyphs():
            return True
        marks = np.concatenate([self.survey.pictures, self.survey.patches])
        marks = marks[(sizes(marks)[:, 1] < 30) & ~centred_in(marks, self._boxes())]
        beside = ((left - 30, low, right + 30, top) for left, low, right, top in self._boxes())
        marks["box"][:, 2] = marks["box"][:, 0]
        return bool(centred_in(marks, beside).sum() >= _FEWEST_MARKS)

    def _has_marks(self) -> bool:
        survey = self.survey
        shapes = survey.patches
        if len(self.outlined):
            shapes = shapes[~centred_in(shapes, self.outlined["box"] + [-1, -1, 1, 1])]
        # A table's cells are many shapes, but plain ones.
        is_drawn = segments_of(shapes) - _SEGMENTS_OF_A_BOX * len(shapes) >= _FEWEST_CURVES
        return bool(len(survey.pictures) or is_drawn or self.has_drawn_notes) or (
            self._has_lost_glyphs()
        )

    def _has_lost_glyphs(self) -> bool:
        widths, heights = sizes(self.survey.texts[~self._is_read]).T
        return bool((widths / np.maximum(heights, 4))[heights > 0].sum() >= _FEWEST_MARKS)

    def _accounted_for(self) -> np.ndarray:
        survey = self.survey
        outlines = survey.shapes[centred_in(survey.shapes, self.outlined["box"] + [-1, -1, 1, 1])]
        return np.concatenate([survey.texts[self._is_read], outlines])

    @cached_property
    def _is_read(self) -> np.ndarray:
        texts = self.survey.texts
        # The extractor's boxes mean nothing for text that is turned.
        is_read = is_turned(texts) | centred_in(texts, self._boxes())
        # One object may hold a row's cells, with nothing at its centre.
        starts = texts[~is_read]
        starts["box"][:, 2] = starts["box"][:, 0]
        is_read[~is_read] = centred_in(starts, self._boxes())
        return is_read

    def _boxes(self) -> Iterator[Box]:
        for span in self.spans:
            x, y, width, _ = span.bbox
            size, letters = span.font_size, len(span.text.strip())
            # Of a line whose glyphs have no text, a comma or a number may be all that is left.
            if letters and width < _WIDEST_LETTER * size * (len(span.text) + 4):
                yield x - size, y - size / 2, x + width + 2 * size, y + 1.2 * size


# Page after page has the same logo.
@lru_cache(4)
def _top_of_writing(shades: bytes, size: tuple[int, int]) -> float | None:
    from milaan_engine.reading import ink
    from milaan_engine.reading.pictures import against_ground

    page = against_ground(Image.frombytes("L", size, shades))
    writing = ink.writing_in(page)
    is_written = writing.amount >= ink.A_PHRASE or ink.turned_writing(page).amount >= ink.A_PHRASE
    return writing.top if is_written else None
