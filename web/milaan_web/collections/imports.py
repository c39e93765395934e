"""The page that adds documents to a collection, and shows how that is going."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from milaan_engine.reading.archive import is_junk
from milaan_store import settings
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.imports import operations, overview
from milaan_store.imports.addresses import HINDI_WIKIPEDIA, submit_address
from milaan_store.imports.items import with_items_packed
from milaan_web.addresses import wants_json
from milaan_web.context import db, me

blueprint = Blueprint("imports", __name__)


def _own(collection_id: int) -> Collection:
    return get_collection(db(), me(), collection_id, to_change=True)


def _render(template: str, collection_id: int, **values: Any) -> str:
    collection = _own(collection_id)
    shown = overview.overview_of(db(), collection)
    return render_template(template, collection=collection, overview=shown, **values)


def _saved(collection_id: int) -> Response:
    db().commit()
    return redirect(url_for(".add", collection_id=collection_id))


@blueprint.get("/collections/<int:collection_id>/add")
def add(collection_id: int) -> ResponseReturnValue:
    if _own(collection_id).kind == NEWSROOM:
        return redirect(url_for("newsroom.add", newsroom_id=collection_id))
    return _render(
        "collections/add.html",
        collection_id,
        hindi_wikipedia=HINDI_WIKIPEDIA,
        max_bytes=settings.max_upload_bytes(),
    )


@blueprint.get("/collections/<int:collection_id>/imports")
def progress(collection_id: int) -> str:
    return _render("collections/imports.html", collection_id)


@blueprint.post("/collections/<int:collection_id>/files")
def upload(collection_id: int) -> ResponseReturnValue:
    collection = _own(collection_id)
    files = [(file.filename, file.stream) for file in request.files.getlist("files")]
    wanted = [(name, stream) for name, stream in files if name and not is_junk(name)]
    for name, stream in with_items_packed(wanted):
        operations.submit_import(
            db(), me(), collection, name, stream, replaces="replace" in request.form
        )
    response = _saved(collection_id)
    return ("", 204) if wants_json() else response


@blueprint.post("/collections/<int:collection_id>/addresses")
def add_address(collection_id: int) -> Response:
    submit_address(db(), me(), _own(collection_id), request.form["url"])
    return _saved(collection_id)


@blueprint.post("/collections/<int:collection_id>/imports/clear")
def clear(collection_id: int) -> Response:
    overview.clear_finished(db(), _own(collection_id))
    return _saved(collection_id)


@blueprint.post("/imports/<int:import_id>/cancel")
def cancel(import_id: int) -> Response:
    job = operations.get_import(db(), me(), import_id)
    operations.cancel_import(db(), job)
    return _saved(job.collection_id)


@blueprint.post("/imports/<int:import_id>/resume")
def resume(import_id: int) -> Response:
    job = operations.get_import(db(), me(), import_id)
    operations.retry_import(db(), job)
    return _saved(job.collection_id)
