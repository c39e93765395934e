"""Reads PDFs and pictures page by page, with OCR where the text layer will not do."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_engine.reading import image, isolation, pdf
from milaan_engine.reading.bookmarks import with_bookmarks
from milaan_engine.reading.indents import SET_OFF, carried_over
from milaan_engine.reading.pages import PARTLY_READ, PageText, join_pages, ocr_result
from milaan_engine.reading.results import Reading
from milaan_engine.reading.text_layer import Layer, distrust_siblings

T = TypeVar("T")

_PAGES_WORTH_A_PROCESS = 40
_FEW_WORDS = 20
_WORD = re.compile(r"[\wँ-ॣ]+")

# By page number: the text, "" for a blank page, None for an illegible one.
OcrResults = Mapping[int, str | None]


def read_pdf(name: str, data: bytes, recognised: OcrResults | None = None) -> Reading:
    layers = judged_layers(data)
    numbers = needing_ocr(layers)
    try:
        if recognised is None:
            recognised = run_ocr(pdf.ocr_pages, numbers, data)
        results = {number: ocr_result(recognised, number) for number in numbers}
    except MilaanError as error:
        results = dict.fromkeys(numbers, error)
    pages = [_better(layer, results.get(n)) for n, layer in enumerate(layers, 1)]
    return with_bookmarks(join_pages(name, pages), data)


def read_image(name: str, data: bytes) -> Reading:
    numbers = range(1, isolation.call(image.count_frames, data) + 1)
    recognised = run_ocr(image.ocr_frames, numbers, data)
    texts = [ocr_result(recognised, number) for number in numbers]
    if not any(texts):
        raise MilaanError("The picture is blank.", "empty")
    return join_pages(name, [PageText(text, ocr=isinstance(text, str)) for text in texts])


def judged_layers(data: bytes) -> list[Layer]:
    numbers = range(1, isolation.call(pdf.count_pages, data) + 1)
    extracted = shared_out(pdf.read_layers, numbers, _PAGES_WORTH_A_PROCESS, data)
    layers = [extracted.get(number) or Layer() for number in numbers]
    distrust_siblings(layers)
    for before, layer in pairwise(layers):
        layer.shapes = carried_over(before.shapes, layer.shapes)
    # One that begins at a page's top shows itself only where it ends.
    for after, layer in pairwise(reversed(layers)):
        layer.shapes = carried_over(after.shapes[::-1], layer.shapes)
    return layers


def needing_ocr(layers: list[Layer]) -> list[int]:
    return [number for number, layer in enumerate(layers, 1) if layer.verdict != "good"]


def run_ocr(
    reader: Callable[..., Iterator[str | None]], numbers: Sequence[int], source: Any
) -> dict[int, str | None]:
    from milaan_engine.reading.ocr_data import ensure_ocr_data

    return shared_out(reader, numbers, 1, source, ensure_ocr_data()) if numbers else {}


def shared_out(
    reader: Callable[..., Iterator[T]], numbers: Sequence[int], fewest: int, *arguments: Any
) -> dict[int, T]:
    """Read the pages in several child processes at once, if each gets at least `fewest`."""
    threads = min(settings.threads(), len(numbers) // fewest)
    if threads <= 1:
        return isolation.map_pages(reader, numbers, *arguments)
    shares = [numbers[first::threads] for first in range(threads)]
    # Unlike an executor's threads, these do not hold up the exit after Ctrl-C.
    with ThreadPool(threads) as pool:
        parts = pool.map(lambda share: isolation.map_pages(reader, share, *arguments), shares)
        return {number: result for part in parts for number, result in part.items()}


def _better(layer: Layer, recognised: str | MilaanError | None) -> PageText:
    if layer.damaged:
        return PageText(MilaanError("It is damaged.", "damaged"))
    shaped = zip(layer.paragraphs, layer.shapes, strict=True)
    paragraphs = [SET_OFF * shape.is_set_off + text for text, shape in shaped]
    hidden = tuple(layer.hidden)
    is_incomplete = is_ocr = False
    if isinstance(recognised, MilaanError):
        if layer.verdict == "unusable":
            if not layer.notes:
                return PageText(recognised, hidden=hidden)
            paragraphs = []
        is_incomplete = layer.has_more or layer.verdict == "unusable"
    elif recognised and not (layer.may_be_code and _is_shown(layer.paragraphs, recognised)):
        text = recognised.removesuffix(PARTLY_READ)
        is_incomplete, is_ocr = text != recognised, True
        if layer.verdict == "partial":
            paragraphs.insert(layer.more_at, text)
        else:
            paragraphs = [text]
        # Some scanners put their own reading behind the picture.
        if _is_shown(hidden, text):
            hidden = ()
    text = "\n\n".join(paragraphs + layer.notes)
    return PageText(text + PARTLY_READ * is_incomplete, is_ocr, hidden)


def _is_shown(texts: Sequence[str], recognised: str) -> bool:
    """Whether OCR saw most of these words on the page."""
    shown, words = set(_WORD.findall(recognised)), _WORD.findall(" ".join(texts))
    return 2 * sum(word in shown for word in words) > max(len(words), _FEW_WORDS)
