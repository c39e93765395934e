"""A report's figures, followed by the original pages with their highlights."""

from collections.abc import Sequence
from typing import Any

from milaan_engine.reading import isolation
from milaan_engine.reading.marked_pages import Colour, Highlight, marked_pdf
from milaan_store.originals.highlights import Marked, highlights
from milaan_worker.printing import typeset

# Ink and fill, as in report.typ.
_COLOURS: dict[str, tuple[Colour, Colour | None]] = {
    "copied": ((168, 50, 42), (250, 210, 204)),
    "reworded": ((128, 82, 0), (251, 230, 170)),
    "translated": ((50, 80, 158), (213, 223, 250)),
    "lone": ((143, 138, 126), None),
    "quoted_and_cited": ((34, 100, 58), (215, 240, 220)),
}


def typeset_pages(
    printout: dict[str, Any], files: Sequence[tuple[Any, str, int]], boxes: bytes
) -> bytes:
    found = highlights(boxes, [Marked(*stretch) for stretch in printout["stretches"]])
    marks: dict[int, list[Highlight]] = {}
    for page, stretches in found.by_page.items():
        numbered: set[int] = set()
        for stretch, lines in stretches:
            ink, fill = _COLOURS.get(stretch.group) or _COLOURS[stretch.kind]
            for line in lines:
                is_new = stretch.number not in numbered and stretch.kind != "lone"
                numbered.add(stretch.number)
                mark = Highlight(
                    line,
                    None if stretch.group == "cited" else fill,
                    ink,
                    stretch.number if is_new else None,
                )
                marks.setdefault(page, []).append(mark)
    unplaced = [[printout["unplaced"], ", ".join(map(str, found.unplaced))]] * bool(found.unplaced)
    cover = typeset(printout | {"cautions": printout["cautions"] + unplaced, "stretches": None})
    return isolation.call(marked_pdf, cover, files, marks)
