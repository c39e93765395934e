"""PDF: a page's text layer, its visible part, and its picture. Runs in the reader's child."""

import logging
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.pdf_layout import lay_out
from milaan_engine.reading.text_layer import Layer, judge

if TYPE_CHECKING:
    from milaan_engine.reading.pdf_rest import Rest

_OCR_DPI = 200
_RECOVERY = re.compile(r"partial recovery(?:: extracted (\d+))?")
_STREAM = re.compile(rb"(?<!end)stream\r?\n(.*?)endstream", re.DOTALL)


class _Recoveries(logging.Handler):
    """pdf-oxide salvages the start of a damaged page, and tells only its log."""

    def __init__(self) -> None:
        super().__init__()
        # How many bytes it got out of each stream.
        self.lengths: set[int] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if found := _RECOVERY.search(record.getMessage()):
            self.lengths.add(int(found[1] or -1))


_recoveries = _Recoveries()


def count_pages(data: bytes) -> int:
    # Readers rebuild what they can of half a file, which would pass for the whole.
    if b"%%EOF" not in data.rstrip(b"\0")[-8192:]:
        raise MilaanError("It is cut off: the end of the PDF is missing.", "damaged")
    count = len(open_for_rendering(data))
    limits.refuse_pages(count)
    return count


def read_layers(numbers: Sequence[int], data: bytes) -> Iterator[Layer]:
    from pypdfium2 import PdfiumError

    rendered, extracted = open_for_rendering(data), _open_for_text(data)
    is_whole = cache(partial(_has_whole_stream, data))
    for number in numbers:
        _recoveries.lengths.clear()
        try:
            layer = _inspect(extracted, rendered, number - 1)[0]
        except PdfiumError:
            yield Layer()
        else:
            layer.damaged = not all(map(is_whole, _recoveries.lengths))
            yield layer


def _has_whole_stream(data: bytes, length: int) -> bool:
    """pdf-oxide cuts a checksum's last byte off if it looks like a line's end, with no loss."""
    for stream in _STREAM.finditer(data) if length > 0 else ():
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            if len(inflater.decompress(stream[1], length + 1)) == length and inflater.eof:
                return True
    return False


def ocr_pages(numbers: Sequence[int], data: bytes, ocr_data: Path) -> Iterator[str | None]:
    """Each page whole, or, where its text layer is sound, what is drawn beside that text."""
    from pypdfium2 import PdfiumError

    from milaan_engine.reading.ocr import read_illustration, read_page
    from milaan_engine.reading.pdf_turned import watermarks

    rendered, extracted = open_for_rendering(data), _open_for_text(data)
    # A letterhead is read once.
    illustrations: dict[bytes, str | None] = {}
    for number in numbers:
        try:
            layer, rest = _inspect(extracted, rendered, number - 1)
            if layer.verdict == "partial":
                picture = rest.picture(_OCR_DPI)
                if (key := sha256(picture.tobytes()).digest()) not in illustrations:
                    illustrations[key] = read_illustration(picture, ocr_data)
                yield illustrations[key]
            else:
                yield read_page(rest.survey.picture(_OCR_DPI, watermarks(rest.survey)), ocr_data)
        except PdfiumError:
            yield None


def _inspect(extracted: Any, rendered: Any, index: int) -> tuple[Layer, "Rest"]:
    from milaan_engine.reading.pdf_hidden import find_hidden
    from milaan_engine.reading.pdf_notes import take_notes
    from milaan_engine.reading.pdf_objects import survey_page
    from milaan_engine.reading.pdf_rest import Rest
    from milaan_engine.reading.pdf_turned import by_direction, is_shuffled

    page = rendered[index]
    notes = take_notes(page)
    try:
        spans = extracted.extract_spans(index) if extracted else []
    except (OSError, RuntimeError, ValueError):
        # The renderer is another library, so OCR may still read the page.
        spans = []
    spans.sort(key=lambda span: span.sequence)
    survey = survey_page(page)
    hidden = find_hidden(survey, spans)
    left_out = {id(span) for span in hidden.spans}
    directions = by_direction(survey, [(span, id(span) in left_out) for span in spans])
    paragraphs = [paragraph for level in directions for paragraph in lay_out(level)]
    fonts = {span.font_name for span in spans}
    is_suspect = hidden.mingled or hidden.is_scanners or any(map(legacy.is_legacy_font, fonts))
    is_suspect = is_suspect or is_shuffled(survey, spans)
    layer = judge([paragraph.text for paragraph in paragraphs], is_suspect, survey.picture_share)
    layer.notes, layer.hidden = notes.texts, hidden.texts + notes.hidden
    layer.shapes = [paragraph.shape for paragraph in paragraphs]
    rest = Rest(survey, spans, hidden.outlined, notes.are_drawn)
    if layer.verdict == "good" and (y := rest.top_of_writing()) is not None:
        layer.has_more = True
        # Words that are missing from typed lines can only be read in their place.
        is_flawed = layer.garbling and layer.is_hindi
        layer.verdict = "doubtful" if is_flawed or rest.is_in_lines() else "partial"
        layer.more_at = next((n for n, p in enumerate(paragraphs) if p.y < y), len(paragraphs))
    return layer, rest


def _open_for_text(data: bytes) -> Any:
    import pdf_oxide

    logging.getLogger("pdf_oxide").addHandler(_recoveries)
    try:
        return pdf_oxide.PdfDocument.from_bytes(data)
    except (OSError, RuntimeError, ValueError):
        return None


def open_for_rendering(data: bytes) -> Any:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise encrypted() from error
        raise
    document.init_forms()
    return document
