"""Word-processor files, and the pictures of pages that people paste into them."""

import re
from collections.abc import Callable

from milaan_engine.errors import MilaanError
from milaan_engine.reading import image, isolation, limits
from milaan_engine.reading.compose import finish, read_runs
from milaan_engine.reading.containers import open_package, pictures_in
from milaan_engine.reading.doc import doc_runs
from milaan_engine.reading.docx import docx_runs
from milaan_engine.reading.odt import odt_runs
from milaan_engine.reading.paged import run_ocr
from milaan_engine.reading.pages import PARTLY_READ, ocr_result, partly_read, unwrap
from milaan_engine.reading.results import Page, Reading
from milaan_engine.reading.rtf import rtf_runs
from milaan_engine.reading.runs import Run
from milaan_engine.results import Unchecked

READERS: dict[str, Callable[[bytes], list[Run]]] = {
    "docx": docx_runs,
    "odt": odt_runs,
    "rtf": rtf_runs,
    "doc": doc_runs,
}
_PICTURE_FOLDERS = {"docx": "word/media/", "odt": "Pictures/"}
# With more typed words than this for each picture, the pictures are taken for illustrations.
_WORDS_A_PICTURE = 150
# Fewer words than this above unread pictures are a name and a title, and no clean essay.
_FEWEST_WORDS = 30
_PICTURE_SIGNS = {
    "rtf": re.compile(rb"\\pict\b"),
    "doc": re.compile(rb"\x89PNG\r\n|\xff\xd8\xff[\xdb-\xef]"),
}
_UNREACHED = MilaanError(
    "Milaan reads no pictures inside DOC or RTF. Save it as DOCX or PDF.", "unsupported"
)


def read_office(name: str, data: bytes, kind: str) -> Reading:
    reading, pictures = isolation.call(_extract, name, data, kind)
    return _with_pictures(reading, pictures) if pictures else reading


def _extract(name: str, data: bytes, kind: str) -> tuple[Reading, list[bytes]]:
    runs = READERS[kind](data)
    pictures = []
    if kind in _PICTURE_FOLDERS:
        embedded = pictures_in(open_package(data), _PICTURE_FOLDERS[kind])
        pictures = [picture for picture in embedded if image.is_page_sized(picture)]
    words = len("".join(run.text for run in runs if not run.look.unseen).split())
    if words < _WORDS_A_PICTURE and kind in _PICTURE_SIGNS and _PICTURE_SIGNS[kind].search(data):
        if words < _FEWEST_WORDS:
            raise _in_pictures(_UNREACHED)
        reading = read_runs(name, runs)
        end = len(reading.text)
        reading.unchecked.append(Unchecked(end, end, "unread-page", _UNREACHED.message))
        return reading, []
    if words >= _WORDS_A_PICTURE * len(pictures):
        return read_runs(name, runs), []
    limits.refuse_pages(len(pictures))
    return read_runs(name, runs) if words else Reading(name, ""), pictures


def _with_pictures(reading: Reading, pictures: list[bytes]) -> Reading:
    """Add each picture's text after the typed text, as a page read by OCR."""
    numbers = range(1, len(pictures) + 1)
    try:
        recognised = run_ocr(image.ocr_embedded, numbers, pictures)
        results = [ocr_result(recognised, number) for number in numbers]
    except MilaanError as error:
        results = [error for _ in numbers]
    errors = [result for result in results if isinstance(result, MilaanError)]
    for number, result in zip(numbers, results, strict=True):
        end = len(reading.text)
        if isinstance(result, MilaanError):
            reason = f"Picture {number} was not read. {result.message}"
            reading.unchecked.append(Unchecked(end, end, "unread-page", reason, number))
        elif result:
            start = end + 2 if end else 0
            reading.text = reading.text.ljust(start, "\n") + unwrap(result)
            reading.pages.append(Page(number, start, len(reading.text), ocr=True))
            if result.endswith(PARTLY_READ):
                reading.unchecked.append(
                    partly_read(f"Picture {number}", len(reading.text), number)
                )
    if errors and len(reading.text.split()) < _FEWEST_WORDS:
        raise _in_pictures(errors[0])
    reading.flags = [flag for flag in reading.flags if flag.code == "hidden-text"]
    return finish(reading)


def _in_pictures(cause: MilaanError) -> MilaanError:
    return MilaanError(f"Its content is in pictures. {cause.message}", cause.code)
