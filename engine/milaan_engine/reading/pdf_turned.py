"""Text that runs up, down or across a PDF page, which the extractor takes for level."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from milaan_engine.reading.pdf_objects import Box, Survey

_RUN = 6
_FEW_RUNS, _SMALL_SHARE = 20, 0.03
_WATERMARK_POINTS = 30


class _Level(NamedTuple):
    text: str
    bbox: Box
    font_size: float


def is_turned(texts: np.ndarray) -> np.ndarray:
    return np.abs(_degrees(texts)) > 5


def by_direction(survey: Survey, spans: list[tuple[Any, bool]]) -> list[list[tuple[Any, bool]]]:
    """The level spans, and then those of each other direction, turned to be level."""
    turned = survey.texts[is_turned(survey.texts)]
    if not len(turned):
        return [spans]
    starts = map(tuple, turned["matrix"][:, 4:].round().tolist())
    angles = dict(zip(starts, _degrees(turned).round().tolist(), strict=True))
    groups: dict[float, list[tuple[Any, bool]]] = defaultdict(list, {0: []})
    for span, is_hidden in spans:
        x, y, width, height = span.bbox
        angle = angles.get((round(x), round(y)), 0)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        box = x * cos + y * sin, y * cos - x * sin, width, height
        groups[angle].append((_Level(span.text, box, span.font_size), is_hidden))
    return list(groups.values())


def is_shuffled(survey: Survey, spans: list[Any]) -> bool:
    """Turned letters can upset the extractor's order. PDFium keeps that, but not Hindi's spaces."""
    if not is_turned(survey.texts).any():
        return False
    drawn = _runs(survey.page.get_textpage().get_text_range())
    lost = drawn - _runs("".join(span.text for span in spans))
    return len(lost) > max(_FEW_RUNS, _SMALL_SHARE * len(drawn))


def watermarks(survey: Survey) -> np.ndarray:
    texts = survey.texts
    points = np.abs(texts["size"]) * np.hypot(*texts["matrix"][:, 2:4].T)
    is_slanting = np.abs(_degrees(texts) % 90 - 45) < 40
    return texts[is_slanting & (points > _WATERMARK_POINTS)]


def _degrees(texts: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan2(texts["matrix"][:, 1], texts["matrix"][:, 0]))


def _runs(text: str) -> set[str]:
    letters = "".join(text.split())
    return {letters[at : at + _RUN] for at in range(len(letters) - _RUN + 1)}
