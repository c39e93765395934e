"""Sets a report's printout as a PDF, with Typst, which shapes Devanagari."""

import json
from pathlib import Path
from typing import Any

import fontpkg_mukta
import typst

TEMPLATE = Path(__file__).with_name("report.typ")


def typeset(printout: dict[str, Any]) -> bytes:
    # As data, not as markup: nothing in a document can become a Typst command.
    data = json.dumps(printout, ensure_ascii=False)
    pdf = typst.compile(TEMPLATE, font_paths=[fontpkg_mukta.ROOT], sys_inputs={"printout": data})
    assert isinstance(pdf, bytes)
    return pdf
