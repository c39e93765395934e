"""The dashboard's pages."""

from typing import Any

from flask import render_template
from flask_babel import lazy_gettext

from milaan_store.checks.reports import visible_sources
from milaan_store.corpus.access import readable_collections
from milaan_store.dashboard.figures import figures_of
from milaan_store.dashboard.health import health_of
from milaan_store.dashboard.selection import Selection, reports_of
from milaan_web.context import db, me
from milaan_web.dashboard import charts
from milaan_web.dashboard.query import ReportsQuery, as_arguments, take_selection
from milaan_web.filters import filters_in_address
from milaan_web.pages import page_blueprint
from milaan_web.paging import paginate
from milaan_web.reports.wording import VERDICTS

blueprint = page_blueprint("dashboard", charts=charts)

STATES = {
    "awaiting": lazy_gettext("Awaiting a verdict"),
    **VERDICTS,
    "failed": lazy_gettext("Not checked"),
    "waiting": lazy_gettext("Being checked"),
}


def _page(name: str, selection: Selection, **context: Any) -> str:
    return render_template(
        f"dashboard/{name}.html",
        selection=selection,
        arguments=as_arguments(selection),
        collections=readable_collections(db(), me()),
        **context,
    )


@blueprint.get("/dashboard")
def index() -> str:
    selection = take_selection(filters_in_address(ReportsQuery))
    return _page(
        "index", selection, figures=figures_of(db(), selection), health=health_of(db(), me())
    )


@blueprint.get("/dashboard/reports")
def reports() -> str:
    narrower = filters_in_address(ReportsQuery)
    selection = take_selection(narrower)
    key = narrower.get("source", 0)
    return _page(
        "reports",
        selection,
        page=paginate(reports_of(db(), selection, **narrower)),
        narrower=narrower,
        source=visible_sources(db(), me(), [key]).get(key),
        states=STATES,
    )
