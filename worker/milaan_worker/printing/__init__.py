"""Sets a report or a certificate as a PDF, with Typst, which shapes Devanagari."""

import json
from io import BytesIO
from itertools import groupby, pairwise
from math import ceil
from operator import itemgetter
from pathlib import Path
from typing import Any

import fontpkg_mukta
import regex
import segno
import typst

from milaan_worker.printing.text_layer import with_true_text

# Of both sides together. Typst's time grows faster than the length of one row.
ROW_CHARACTERS = 4000
_WORD_OR_SPACE = regex.compile(r"\S+\s*|\s+")

# Each is words and their style.
Runs = list[list[str]]


def typeset(printout: dict[str, Any]) -> bytes:
    evidence = [
        item | {"parts": None, "rows": [row for part in item["parts"] for row in rows_of(*part)]}
        for item in printout["evidence"]
    ]
    return _compiled("report.typ", printout | {"evidence": evidence})


def typeset_certificate(printout: dict[str, Any], logo: bytes | None) -> bytes:
    segno.make_qr(printout["address"], error="m").save(qr := BytesIO(), "svg", border=2)
    pictures = {"qr": qr.getvalue().decode(), "logo": list(logo) if logo else None}
    return _compiled("certificate.typ", printout | pictures)


def typeset_stories(printout: dict[str, Any]) -> bytes:
    """Two stories, as evidence for a complaint."""
    rows = [row for pair in printout["aligned"] for row in rows_of(*pair)]
    return _compiled("stories.typ", printout | {"aligned": rows})


def _compiled(template: str, printout: dict[str, Any]) -> bytes:
    # As data, not as markup: nothing in a document can become a Typst command.
    inputs = {"printout": json.dumps(printout, ensure_ascii=False)}
    path = Path(__file__).with_name(template)
    pdf = typst.compile(path, font_paths=[fontpkg_mukta.ROOT], sys_inputs=inputs, pdf_tags=False)
    assert isinstance(pdf, bytes)
    return with_true_text(pdf)


def rows_of(ours: Runs, theirs: Runs) -> list[tuple[Runs, Runs]]:
    """A passage beside its source. A long one is cut between words, both sides in step."""
    count = ceil(sum(len(text) for text, _ in ours + theirs) / ROW_CHARACTERS)
    return list(zip(_cut(ours, count), _cut(theirs, count), strict=True))


def _cut(runs: Runs, count: int) -> list[Runs]:
    words = [(word, style) for text, style in runs for word in _WORD_OR_SPACE.findall(text)]
    edges = [len(words) * part // count for part in range(count + 1)]
    return [
        [
            ["".join(word for word, _ in run), style]
            for style, run in groupby(words[start:end], itemgetter(1))
        ]
        for start, end in pairwise(edges)
    ]
