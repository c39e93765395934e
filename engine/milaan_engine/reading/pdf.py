"""PDF: a page's text layer, its visible part, and its picture. Runs in the reader's child."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.pdf_layout import lay_out
from milaan_engine.reading.runs import SMALLEST_LEGIBLE_POINTS, is_white
from milaan_engine.reading.text_layer import Layer, judge

_OCR_DPI = 200
_LONGEST_SIDE = 4000


def count_pages(data: bytes) -> int:
    # Readers rebuild what they can of half a file, which would pass for the whole.
    if b"%%EOF" not in data.rstrip(b"\0")[-8192:]:
        raise MilaanError("It is cut off: the end of the PDF is missing.", "damaged")
    count = len(_open_for_rendering(data))
    limits.refuse_pages(count)
    return count


def read_layers(numbers: Sequence[int], data: bytes) -> Iterator[Layer]:
    import pdf_oxide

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

    document = _open_for_rendering(data)
    for number in numbers:
        try:
            yield read_picture(_render(document[number - 1], _OCR_DPI), ocr_data)
        except PdfiumError:
            yield None


def _layer(document: Any, page: Any, index: int) -> Layer:
    from milaan_engine.reading.pdf_objects import survey

    spans = sorted(document.extract_spans(index), key=lambda span: span.sequence)
    suspects = [span for span in spans if span.text.strip() and _may_be_hidden(span)]
    hidden = _hidden_among(suspects, page) if suspects else []
    left_out = {id(span) for span in hidden}
    text = lay_out([(span, id(span) in left_out) for span in spans])
    fonts = {span.font_name for span in spans if span.text.strip()}
    has_legacy_font = any(legacy.is_legacy_font(font) for font in fonts)
    layer = judge(text, has_legacy_font, survey(page))
    layer.hidden += [span.text for span in hidden]
    return layer


def _may_be_hidden(span: Any) -> bool:
    red, green, blue = (round(255 * channel) for channel in span.color)
    return is_white((red, green, blue)) or _is_tiny(span)


def _is_tiny(span: Any) -> bool:
    # Some writers set a font size of 1 and scale it up, so the letters' advance must be tiny too.
    advance = span.bbox[2] / len(span.text)
    return bool(span.font_size < SMALLEST_LEGIBLE_POINTS and advance < SMALLEST_LEGIBLE_POINTS / 2)


def _hidden_among(suspects: list[Any], page: Any) -> list[Any]:
    """White text is hidden only where the page behind it is light too."""
    from PIL import ImageStat

    page.set_rotation(0)
    left, _, right, top = page.get_cropbox()
    picture = _render(page, 72)
    scale = picture.width / (right - left)

    def lies_on_paper(span: Any) -> bool:
        x, y, width, height = span.bbox
        box = (x - left, top - y - height, x - left + max(width, 2), top - y)
        patch = picture.crop(tuple(round(scale * edge) for edge in box))
        return not patch.width * patch.height or ImageStat.Stat(patch).median[0] >= 235

    return [span for span in suspects if _is_tiny(span) or lies_on_paper(span)]


def _render(page: Any, dpi: int) -> Any:
    scale = min(dpi / 72, _LONGEST_SIDE / max(page.get_size()))
    return page.render(scale=scale, grayscale=True).to_pil()


def _open_for_rendering(data: bytes) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise encrypted() from error
        raise
