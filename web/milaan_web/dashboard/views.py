"""The dashboard's pages."""

from typing import Any

from flask import Blueprint, render_template, request
from flask_babel import lazy_gettext
from marshmallow import EXCLUDE, ValidationError

from milaan_engine.errors import MilaanError
from milaan_store.checks.reports import visible_sources
from milaan_store.corpus.access import readable_collections
from milaan_store.dashboard.figures import figures_of
from milaan_store.dashboard.health import health_of
from milaan_store.dashboard.selection import Selection, reports_of
from milaan_web.context import db, me
from milaan_web.dashboard import charts
from milaan_web.dashboard.query import ReportsQuery, as_arguments, take_selection
from milaan_web.paging import paginate
from milaan_web.reports.wording import VERDICTS

blueprint = Blueprint(
    "dashboard",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/dashboard",
)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(charts=charts))

STATES = {
    "awaiting": lazy_gettext("Awaiting a verdict"),
    **VERDICTS,
    "failed": lazy_gettext("Not checked"),
    "waiting": lazy_gettext("Being checked"),
}


def _query() -> dict[str, Any]:
    try:
        return ReportsQuery().load(request.args, unknown=EXCLUDE)
    except ValidationError as error:
        raise MilaanError("A filter in the address is not right.", "invalid") from error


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
    selection = take_selection(_query())
    return _page(
        "index", selection, figures=figures_of(db(), selection), health=health_of(db(), me())
    )


@blueprint.get("/dashboard/reports")
def reports() -> str:
    narrower = _query()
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
