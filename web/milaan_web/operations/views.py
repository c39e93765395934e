"""The administrator's audit page."""

from flask import render_template

from milaan_store.administration.audit_log import entries, events
from milaan_web.context import db, me
from milaan_web.filters import filters_in_address
from milaan_web.operations.api import AuditFilter
from milaan_web.pages import page_blueprint
from milaan_web.paging import paginate

blueprint = page_blueprint("operations")


@blueprint.get("/audit")
def audit() -> str:
    only = filters_in_address(AuditFilter)
    page = paginate(events(me(), **only))
    shown = entries(db(), me(), page.items)
    return render_template("operations/audit.html", page=page, entries=shown, only=only)
