"""The form that sets a collection's retention period."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.corpus import retention
from milaan_store.corpus.access import get_collection
from milaan_web.context import db, me

blueprint = Blueprint("retention", __name__, template_folder="templates")


@blueprint.post("/collections/<int:collection_id>/retention")
def save(collection_id: int) -> Response | str:
    collection = get_collection(db(), me(), collection_id, to_change=True)
    typed = request.form.get("days", "").strip()
    # What is not a number is refused as 0 is, and never read as "for ever".
    days = request.form.get("days", 0, type=int) if typed else None
    older = retention.count_older(db(), collection, days)
    if older and "confirmed" not in request.form:
        return render_template(
            "operations/confirm_retention.html", collection=collection, days=days, older=older
        )
    retention.set_retention(db(), collection, days, confirmed=True)
    db().commit()
    flash(gettext("The settings are saved."), "success")
    return redirect(url_for("collections.settings", collection_id=collection_id))
