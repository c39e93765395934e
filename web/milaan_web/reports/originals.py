"""The files as they were handed in: their pages as pictures, with the report's highlights."""

from io import BytesIO
from typing import Any

from flask import Response, send_file
from markupsafe import Markup, escape
from sqlalchemy.orm import Session

from milaan_engine.reading import isolation
from milaan_engine.reading.word_boxes import page_picture
from milaan_store.checks.models import CheckContent
from milaan_store.errors import not_found
from milaan_store.jobs.models import Status
from milaan_store.originals.highlights import (
    Box,
    Marked,
    highlights,
    marked_stretches,
    request_page_map,
)
from milaan_store.originals.operations import has_pages, original_with_page, originals_of
from milaan_store.reports.building import Report
from milaan_web.reports import wording


def pages_context(session: Session, report: Report) -> dict[str, Any]:
    """The pages are shown at once, and get their highlights as a worker finds the words."""
    originals = originals_of(session, report.content)
    if not has_pages(originals):
        raise not_found("such page")
    job = request_page_map(session, report)
    session.commit()
    found = highlights(job.boxes, marked_stretches(report))
    opened: set[int] = set()
    numbers = [one.first_page + at for one in originals for at in range(one.pages)]
    return {
        "on_pages": True,
        "pages": [(n, _overlay(found.by_page.get(n, []), opened)) for n in numbers],
        "page_map": job,
        "unplaced": found.unplaced if job.status == Status.DONE else [],
    }


def _overlay(stretches: list[tuple[Marked, list[Box]]], opened: set[int]) -> Markup:
    """Shapes for an SVG, in hundredths of a percent of the page."""
    shapes, numbered = [], set()
    for (_, _, number, kind, group), lines in stretches:
        anchor = 'tabindex="-1"' if number in opened else f'id="p{number}"'
        title = wording.lone_title() if kind == "lone" else f"{number}: {wording.GROUPS[group]}"
        path = "".join(
            f"M{left} {top}H{right}V{bottom}H{left}z" for left, top, right, bottom in lines
        )
        rules = "".join(f"M{left} {bottom}H{right}" for left, _, right, bottom in lines)
        is_new = number not in numbered and kind != "lone"
        label = f'<text x="250" y="{lines[0][3]}">{number}</text>' * is_new
        shapes.append(
            f'<a class="passage {kind} {group}" {anchor} data-passage="{number}" '
            f'href="?passage={number}"><title>{escape(title)}</title>'
            f'<path d="{path}"/><path class="rule" d="{rules}"/>{label}</a>'
        )
        opened.add(number)
        numbered.add(number)
    return Markup("".join(shapes))


def picture(session: Session, content: CheckContent, number: int) -> Response:
    original = original_with_page(originals_of(session, content), number)
    own = number - original.first_page + 1
    drawn = isolation.call(page_picture, original.data, original.kind, own)
    return Response(drawn, mimetype="image/jpeg")


def file(session: Session, content: CheckContent, number: int) -> Response:
    """Counted from 1. It is only ever saved, since a browser would run a web page's scripts."""
    originals = originals_of(session, content)
    if not 0 < number <= len(originals) or (data := originals[number - 1].data) is None:
        raise not_found("such file")
    name = " ".join(originals[number - 1].name.split())
    response = send_file(BytesIO(data), "application/octet-stream", True, name)
    response.headers["Cache-Control"] = "no-store"
    return response
