"""Documents of running text, and the pictures of writing that people paste into them."""

from collections.abc import Callable
from functools import lru_cache

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import image, isolation, limits
from milaan_engine.reading.compose import LONGEST_HEAD, finish, read_body
from milaan_engine.reading.doc import doc_body
from milaan_engine.reading.docx import docx_body, word_xml_body
from milaan_engine.reading.drawingml import drawings_body
from milaan_engine.reading.epub import epub_body
from milaan_engine.reading.html import html_body
from milaan_engine.reading.markdown import markdown_body
from milaan_engine.reading.mime import mime_body
from milaan_engine.reading.odt import flat_odt_body, odt_body
from milaan_engine.reading.paged import run_ocr, shared_out
from milaan_engine.reading.pages import (
    ILLEGIBLE,
    PARTLY_READ,
    add_page,
    ocr_result,
    partly_read,
    unwrap,
)
from milaan_engine.reading.pptx import pptx_body
from milaan_engine.reading.results import Reading
from milaan_engine.reading.rtf import rtf_body
from milaan_engine.reading.runs import Body
from milaan_engine.reading.subtitles import subtitles_body

READERS: dict[str, Callable[[bytes], Body]] = {
    "docx": docx_body,
    "word xml": word_xml_body,
    "odt": odt_body,
    "flat odt": flat_odt_body,
    "rtf": rtf_body,
    "doc": doc_body,
    "pptx": pptx_body,
    "html": html_body,
    "mime": mime_body,
    "epub": epub_body,
    "subtitles": subtitles_body,
    "markdown": markdown_body,
    "drawings": drawings_body,
}
# Fewer words than this above unread pictures are a name and a title, and no clean essay.
_FEWEST_WORDS = 30
_FEWEST_SCRAPS = 6
_PICTURES_WORTH_A_PROCESS = 8
_UNDRAWABLE = MilaanError(
    "It is a Windows metafile, or damaged. Save the document as PDF.", "unsupported"
)


def read_office(name: str, data: bytes, kind: str) -> Reading:
    reading, pictures, in_margins = isolation.call(_extract, name, data, kind)
    if not (pictures or in_margins):
        return reading
    results = _read_pictures(pictures, is_bare=len(reading.text.split()) < _FEWEST_WORDS)
    results |= enumerate(_more_than_letterheads(in_margins), len(pictures) + 1)
    for number, result in results.items():
        add_page(reading, number, result if isinstance(result, MilaanError) else unwrap(result))
        if isinstance(result, str) and result.endswith(PARTLY_READ):
            reading.unchecked.append(partly_read(len(reading.text), number))
    errors = [result for result in results.values() if isinstance(result, MilaanError)]
    if errors and len(reading.text.split()) < _FEWEST_WORDS:
        raise MilaanError(
            Worded("Its content is in pictures. {cause}", cause=errors[0].message), errors[0].code
        )
    reading.flags = [flag for flag in reading.flags if flag.code == "hidden-text"]
    return finish(reading)


def _extract(name: str, data: bytes, kind: str) -> tuple[Reading, list[bytes], tuple[bytes, ...]]:
    body = READERS[kind](data)
    pictures = list(dict.fromkeys(body.pictures))
    limits.refuse_pages(len(pictures) + len(body.in_margins))
    reading = read_body(name, body)
    return reading if pictures or body.in_margins else finish(reading), pictures, body.in_margins


# A whole class has the same letterhead.
@lru_cache(2)
def _more_than_letterheads(pictures: tuple[bytes, ...]) -> list[str]:
    texts = _read_pictures(list(pictures), is_bare=False).values()
    return [text for text in texts if isinstance(text, str) and len(text.split()) > LONGEST_HEAD]


def _read_pictures(pictures: list[bytes], is_bare: bool) -> dict[int, str | MilaanError]:
    """By number, the text of each picture that holds writing, or why it was not read."""
    if not pictures:
        return {}
    numbers = range(1, len(pictures) + 1)
    kinds = shared_out(image.kinds_of, numbers, _PICTURES_WORTH_A_PROCESS, pictures)
    scraps = [number for number in numbers if kinds.get(number) == "scrap"]
    if len(scraps) >= _FEWEST_SCRAPS:
        pictures[scraps[0] - 1] = isolation.call(
            image.as_a_sheet, [pictures[n - 1] for n in scraps]
        )
        kinds |= shared_out(image.kinds_of, scraps[:1], 1, pictures)
    results: dict[int, str | MilaanError] = {}
    written = [number for number in numbers if kinds.get(number) == "writing"]
    try:
        recognised = run_ocr(image.ocr_embedded, written, pictures)
        results |= {number: ocr_result(recognised, number) for number in written}
    except MilaanError as error:
        results |= dict.fromkeys(written, error)
    for number in numbers:
        if kinds.get(number, "undrawable") == "undrawable":
            results[number] = _UNDRAWABLE
        # Under a mere heading, a sheet of paper is the answer, however blurred.
        elif is_bare and kinds[number] == "paper":
            results[number] = ILLEGIBLE
    return {number: result for number, result in sorted(results.items()) if result}
