"""Cuts a large upload into parts that several workers can read.

A ZIP: give each worker some of `zip_entries(data)`, for `read_bytes(name, data, entries=…)`.
A PDF: give each worker some of `pages_to_ocr(data)`, for `ocr_pages(data, …)`, then merge their
results and finish with `read_bytes(name, data, ocr=…)`.
"""

import io
from collections.abc import Sequence

from milaan_engine.errors import MilaanError
from milaan_engine.reading import paged, pdf
from milaan_engine.reading.albums import albums_of
from milaan_engine.reading.archive import list_entries
from milaan_engine.reading.authors import authors_of
from milaan_engine.reading.causes import DAMAGE
from milaan_engine.reading.containers import open_zip
from milaan_engine.reading.formats import format_of, zip_format


def zip_entries(data: bytes) -> dict[str, int]:
    """Each one's size. Empty for anything but a sound ZIP; `read_bytes` then names any fault."""
    file: io.BufferedReader = io.BufferedReader(io.BytesIO(data))
    try:
        is_archive = format_of("", file) == "zip" and zip_format(file) == "zip"
        entries = list_entries(open_zip(file)) if is_archive else {}
    except (MilaanError, *DAMAGE):
        return {}
    # An album is read with its first photo.
    albums = albums_of(dict(zip(entries, authors_of(list(entries)), strict=True)), of_one=False)
    return {album[0]: sum(entries[path].file_size for path in album) for album in albums}


def pages_to_ocr(data: bytes) -> list[int]:
    """Empty for anything but a sound PDF; `read_bytes` then names any fault."""
    try:
        is_pdf = format_of("", io.BufferedReader(io.BytesIO(data))) == "pdf"
        return paged.needing_ocr(paged.judged_layers(data)) if is_pdf else []
    except MilaanError:
        return []


def ocr_pages(data: bytes, numbers: Sequence[int]) -> dict[int, str | None]:
    """Raises MilaanError if the OCR data cannot be had."""
    return paged.run_ocr(pdf.ocr_pages, numbers, data)
