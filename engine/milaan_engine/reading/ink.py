"""The test that ends every reader of pictures and pages: is there writing that was not read?

It cannot read. It tells print and handwriting from photographs, rules and drawings: writing is
rows of strokes, close together, on a quiet ground.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

# Amounts of writing are lengths in units of the letters' height. A word has about 3.
A_PHRASE, A_SENTENCE = 15, 30

_WORKING_SIDE = 1200
_LONGEST_STROKE = 90
_FAINTEST = 30
_FEWEST_BLURRED = 3
_SHORTEST_LINE = 8


class Writing(NamedTuple):
    amount: float = 0
    # As a share of the picture's height.
    top: float = 0


def writing_in(page: Image.Image) -> Writing:
    """The level rows of writing in a picture that is dark on white."""
    page = page.reduce(max(1, round(min(page.size) / _WORKING_SIDE)))
    darkness = 255 - np.asarray(page)
    marked = darkness[darkness > _FAINTEST]
    if not marked.size:
        return Writing()
    full = min(float(np.percentile(marked, 90)), 200)
    sharp = _words(darkness, full)
    return sharp if sharp.amount >= A_SENTENCE else max(sharp, _blurred_lines(darkness, full))


def _blurred_lines(darkness: np.ndarray, full: float) -> Writing:
    """Blur melts the letters, and leaves long, straight, uneven bands that hold most of the ink."""
    bands = ndimage.uniform_filter(darkness, (3, _LONGEST_STROKE // 2)) > full / 5
    labels = ndimage.label(bands)[0]
    areas = np.bincount(labels.ravel())[1:]
    lines, covered = [], 0
    for (rows, columns), area in zip(ndimage.find_objects(labels), areas, strict=True):
        width, height = columns.stop - columns.start, rows.stop - rows.start
        thickness = area / width
        if thickness >= 7 and width >= 8 * thickness and height < 3.5 * thickness:
            along = darkness[rows, columns].mean(0)[width // 5 : -width // 5]
            if along.std() > 0.25 * along.mean():
                lines.append(Writing(width / thickness, rows.start / len(darkness)))
                covered += area
    if len(lines) < _FEWEST_BLURRED or 2 * covered < areas.sum():
        return Writing()
    return Writing(sum(line.amount for line in lines), lines[0].top)


def _words(darkness: np.ndarray, full: float) -> Writing:
    ink = darkness > max(full / 2, _FAINTEST)
    rules = _opened(ink, 0) | _opened(ink, 1)
    strokes = ink & ~rules
    heights = [
        rows.stop - rows.start for rows, _ in ndimage.find_objects(ndimage.label(strokes)[0])
    ]
    size = int(np.median([height for height in heights if height >= 4] or [4])) | 1
    closed = ndimage.minimum_filter1d(ndimage.maximum_filter1d(strokes, size, 1), size, 1)
    labels, count = ndimage.label(closed)
    if not count:
        return Writing()

    def total(of: np.ndarray, where: np.ndarray) -> np.ndarray:
        return np.bincount(of[where], minlength=count + 1)[1:]

    boxes = ndimage.find_objects(labels)
    widths = np.array([columns.stop - columns.start for _, columns in boxes])
    areas = total(labels, closed)
    thickness = areas / widths
    length = widths / thickness
    crossings = total(labels[:, 1:], strokes[:, 1:] & ~strokes[:, :-1]) / thickness
    around = ndimage.maximum_filter(labels, 2 * size + 5)
    ground = ~ndimage.maximum_filter(ink, max(5, size // 2))
    noise = total(around, ground & (darkness > full / 6)) / np.maximum(total(around, ground), 1)
    is_strip = (thickness >= 3) & (length >= 1.5)
    fill = total(labels, strokes) / areas
    has_letters = (crossings >= np.maximum(3, 0.7 * length)) & (fill < 0.8)
    is_row = is_strip & has_letters & (noise < 0.1)
    # In a photograph, a few of the many marks look like words by chance.
    in_rows = np.concatenate([[False], is_row])[labels] & strokes
    reach = 8 * size + 20
    rows, marks = (
        ndimage.uniform_filter(m[::2, ::2], reach // 2, np.float32) for m in (in_rows, strokes)
    )
    is_row &= total(labels[::2, ::2], rows > 0.4 * marks) > areas / 8
    is_row &= _in_lines(labels, is_row, length, size)
    if not is_row.any():
        return Writing()
    top = min(boxes[row][0].start for row in np.flatnonzero(is_row))
    return Writing(float(length[is_row].sum()), top / len(darkness))


def _in_lines(labels: np.ndarray, is_row: np.ndarray, length: np.ndarray, size: int) -> np.ndarray:
    """Which stand in a line of several words, unlike a chart's labels and points."""
    rows = np.concatenate([[False], is_row])[labels]
    lines = ndimage.label(ndimage.maximum_filter1d(rows, 4 * size, 1))[0]
    line_of = np.zeros(len(is_row) + 1, int)
    line_of[labels[rows]] = lines[rows]
    return np.bincount(line_of[1:], length * is_row)[line_of[1:]] >= _SHORTEST_LINE


def amount_in(page: Image.Image) -> float:
    return max(writing_in(page).amount, turned_writing(page).amount)


def turned_writing(page: Image.Image) -> Writing:
    return writing_in(page.transpose(Image.Transpose.TRANSPOSE))


def _opened(ink: np.ndarray, axis: int) -> np.ndarray:
    inner = ndimage.minimum_filter1d(ink, _LONGEST_STROKE + 1, axis, mode="constant")
    return ndimage.maximum_filter1d(inner, _LONGEST_STROKE + 1, axis)
