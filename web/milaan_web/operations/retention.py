"""The form that sets a collection's retention period."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.administration import retention
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.models import Collection
from milaan_web.context import db, me
from milaan_web.pages import require_as_seen, typed_number

blueprint = Blueprint("retention", __name__, template_folder="templates")


@blueprint.post("/collections/<int:collection_id>/retention")
def save(collection_id: int) -> Response | str:
    collection = get_collection(db(), me(), collection_id, to_change=True)
    require_as_seen(collection.retention_days)
    return save_with_period(collection)


def save_with_period(collection: Collection) -> Response | str:
    """Commits the request's other changes too. A period that erases at once is asked about."""
    if "days" in request.form and (days := typed_number("days")) != collection.retention_days:
        older = retention.count_older(db(), collection, days)
        if older and "confirmed" not in request.form:
            db().commit()
            return render_template(
                "operations/confirm_retention.html", collection=collection, days=days, older=older
            )
        retention.set_retention(db(), collection, days, confirmed=True)
    db().commit()
    flash(gettext("The settings are saved."), "success")
    return redirect(url_for("collections.settings", collection_id=collection.id))
