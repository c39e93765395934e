"""A PDF's bookmarks, as places in its text."""

import re
from itertools import islice

from milaan_engine.errors import MilaanError
from milaan_engine.reading import isolation
from milaan_engine.reading.results import Reading
from milaan_engine.text.outline import Element

# A shorter document has no chapters worth another look at the file.
_FEWEST_PAGES = 6
_DEEPEST, _MOST, _TITLE_WORDS = 3, 2000, 30


def with_bookmarks(reading: Reading, data: bytes) -> Reading:
    """Each covers its title where its page has it, or else the page's first line."""
    try:
        found = isolation.call(_bookmarks, data) if len(reading.pages) >= _FEWEST_PAGES else []
    except MilaanError:
        return reading
    for level, title, index in found:
        if index < len(reading.pages):
            page = reading.pages[index]
            words = r"\s*".join(map(re.escape, title.split()[:_TITLE_WORDS]))
            for pattern in (rf"(?im)^[^\n]{{0,20}}?{words}", words, r"[^\n]{1,80}(?!\S)"):
                if place := re.compile(pattern).search(reading.text, page.start, page.end):
                    reading.outline.append(Element(*place.span(), "bookmark", level))
                    break
    reading.outline.sort()
    return reading


def _bookmarks(data: bytes) -> list[tuple[int, str, int]]:
    from pypdfium2 import PdfDocument

    found = []
    for bookmark in islice(PdfDocument(data).get_toc(max_depth=_DEEPEST), _MOST):
        target, title = bookmark.get_dest(), bookmark.get_title()
        if target and title.strip() and (index := target.get_index()) is not None:
            found.append((bookmark.level + 1, title, index))
    return found
