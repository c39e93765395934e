"""The administrator's audit page."""

from flask import Blueprint, render_template, request
from flask_babel import gettext
from marshmallow import EXCLUDE, ValidationError

from milaan_engine.errors import MilaanError
from milaan_store.audit.browsing import entries, events
from milaan_web.context import db, me
from milaan_web.operations.api import AuditFilter
from milaan_web.paging import paginate

blueprint = Blueprint(
    "operations",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/operations",
)


@blueprint.get("/audit")
def audit() -> str:
    filled = {name: value for name, value in request.args.items() if value}
    try:
        only = AuditFilter().load(filled, unknown=EXCLUDE)
    except ValidationError as error:
        raise MilaanError(gettext("This filter is not valid."), "invalid") from error
    page = paginate(events(me(), **only))
    shown = entries(db(), me(), page.items)
    return render_template("operations/audit.html", page=page, entries=shown, only=only)
