"""PDF: a page's text layer, its visible part, and its picture. Runs in the reader's child."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.pdf_layout import lay_out
from milaan_engine.reading.text_layer import Layer, judge

_OCR_DPI = 200


class _Recoveries(logging.Handler):
    """pdf-oxide salvages the start of a damaged page, and tells only its log."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += "partial recovery" in record.getMessage()


_recoveries = _Recoveries()


def count_pages(data: bytes) -> int:
    # Readers rebuild what they can of half a file, which would pass for the whole.
    if b"%%EOF" not in data.rstrip(b"\0")[-8192:]:
        raise MilaanError("It is cut off: the end of the PDF is missing.", "damaged")
    count = len(_open_for_rendering(data))
    limits.refuse_pages(count)
    return count


def read_layers(numbers: Sequence[int], data: bytes) -> Iterator[Layer]:
    import pdf_oxide

    logging.getLogger("pdf_oxide").addHandler(_recoveries)
    rendered = _open_for_rendering(data)
    try:
        document = pdf_oxide.PdfDocument.from_bytes(data)
    except (OSError, RuntimeError, ValueError):
        document = None
    for number in numbers:
        try:
            yield _layer(document, rendered[number - 1], number - 1) if document else Layer()
        except (OSError, RuntimeError, ValueError):
            # The renderer is another library, so OCR may still read the page.
            yield Layer()


def ocr_pages(numbers: Sequence[int], data: bytes, ocr_data: Path) -> Iterator[str | None]:
    from pypdfium2 import PdfiumError

    from milaan_engine.reading.ocr import read_picture
    from milaan_engine.reading.pdf_objects import render

    document = _open_for_rendering(data)
    for number in numbers:
        try:
            yield read_picture(render(document[number - 1], _OCR_DPI), ocr_data)
        except PdfiumError:
            yield None


def _layer(document: Any, page: Any, index: int) -> Layer:
    from milaan_engine.reading.pdf_hidden import find_hidden
    from milaan_engine.reading.pdf_objects import survey_page

    recoveries = _recoveries.count
    spans = sorted(document.extract_spans(index), key=lambda span: span.sequence)
    survey = survey_page(page)
    hidden = find_hidden(page, survey, spans)
    left_out = {id(span) for span in hidden.spans}
    text = lay_out([(span, id(span) in left_out) for span in spans])
    fonts = {span.font_name for span in spans if span.text.strip()}
    # Scanners lay their own OCR, often for English alone, invisibly over the picture.
    is_suspect = (
        hidden.mingled
        or any(map(survey.lies_on_a_picture, survey.inkless))
        or any(map(legacy.is_legacy_font, fonts))
    )
    layer = judge(text, is_suspect, survey.picture_share, survey.shapes)
    layer.hidden = hidden.texts
    layer.damaged = _recoveries.count > recoveries
    return layer


def _open_for_rendering(data: bytes) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise encrypted() from error
        raise
