"""Reads PDFs and pictures page by page, with OCR where the text layer will not do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_engine.reading import image, isolation, pdf
from milaan_engine.reading.pages import PARTLY_READ, PageText, join_pages, ocr_result
from milaan_engine.reading.results import Reading
from milaan_engine.reading.text_layer import Layer, distrust_siblings

T = TypeVar("T")

_PAGES_WORTH_A_PROCESS = 40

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
    return join_pages(name, [_better(layer, results.get(n)) for n, layer in enumerate(layers, 1)])


def read_image(name: str, data: bytes) -> Reading:
    numbers = range(1, isolation.call(image.count_frames, data) + 1)
    recognised = run_ocr(image.ocr_frames, numbers, data)
    texts = [ocr_result(recognised, number) for number in numbers]
    if not any(texts):
        raise MilaanError("The picture is blank.", "empty")
    return join_pages(name, [PageText(text, ocr=isinstance(text, str)) for text in texts])


def judged_layers(data: bytes) -> list[Layer]:
    numbers = range(1, isolation.call(pdf.count_pages, data) + 1)
    extracted = _shared_out(pdf.read_layers, numbers, _PAGES_WORTH_A_PROCESS, data)
    layers = [extracted.get(number) or Layer() for number in numbers]
    distrust_siblings(layers)
    return layers


def needing_ocr(layers: list[Layer]) -> list[int]:
    return [number for number, layer in enumerate(layers, 1) if layer.verdict != "good"]


def run_ocr(
    reader: Callable[..., Iterator[str | None]], numbers: Sequence[int], source: Any
) -> dict[int, str | None]:
    from milaan_engine.reading.ocr_data import ensure_ocr_data

    return _shared_out(reader, numbers, 1, source, ensure_ocr_data()) if numbers else {}


def _shared_out(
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
    hidden = tuple(layer.hidden)
    if layer.damaged:
        return PageText(MilaanError("It is damaged.", "damaged"))
    if recognised is None:
        return PageText(layer.text, hidden=hidden)
    if isinstance(recognised, MilaanError):
        typed = layer.text + PARTLY_READ * layer.mostly_picture
        return PageText(recognised if layer.verdict == "unusable" else typed, hidden=hidden)
    if layer.verdict == "partial" and len(recognised.split()) < len(layer.text.split()) + 20:
        is_incomplete = layer.mostly_picture and recognised.endswith(PARTLY_READ)
        return PageText(layer.text + PARTLY_READ * is_incomplete, hidden=hidden)
    return PageText(recognised, ocr=bool(recognised), hidden=hidden)
