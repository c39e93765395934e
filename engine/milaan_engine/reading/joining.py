"""Several files that are one work, such as a thesis's chapters."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from milaan_engine.reading.outline import ENDNOTES
from milaan_engine.reading.results import Page, Reading
from milaan_engine.text.outline import Element


def pages_before(parts: Sequence[Reading]) -> list[int]:
    """For each part, how many page numbers the earlier ones take."""
    counts = (max((page.number for page in part.pages), default=0) for part in parts)
    return [0, *accumulate(counts)][:-1]


def joined(name: str, parts: Sequence[Reading]) -> Reading:
    """In the given order, with the pages numbered on."""
    whole = Reading(name, "\n\n".join(part.text for part in parts))
    at = 0
    for place, (part, before) in enumerate(zip(parts, pages_before(parts), strict=True)):
        whole.outline.append(Element(at, at + len(part.text), "file"))
        whole.outline += [one.moved(at, 2 * ENDNOTES * place) for one in part.outline]
        whole.pages += [
            Page(before + p.number, at + p.start, at + p.end, p.ocr, [at + u for u in p.unsure])
            for p in part.pages
        ]
        whole.flags += [replace(f, start=at + f.start, end=at + f.end) for f in part.flags]
        whole.unchecked += [
            replace(u, start=at + u.start, end=at + u.end, page=u.page and before + u.page)
            for u in part.unchecked
        ]
        at += len(part.text) + len("\n\n")
    return whole
