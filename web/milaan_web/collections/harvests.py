"""Following a site or a repository, from a collection's page."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from milaan_store.corpus.access import get_collection
from milaan_store.corpus.models import Collection
from milaan_store.harvests import operations
from milaan_store.harvests.models import Kind
from milaan_store.jobs.operations import cancel as cancel_job
from milaan_web.context import db, me
from milaan_web.pages import typed_number

blueprint = Blueprint("harvests", __name__)
blueprint.add_app_template_global(operations.Limits, "HarvestLimits")


@blueprint.app_template_global()
def harvests_in(collection: Collection) -> list[tuple[object, dict[str, int]]]:
    harvests = db().scalars(operations.harvests_of(collection)).all()
    return [(one, operations.tally_of(db(), one)) for one in harvests]


def submit_form(collection: Collection) -> None:
    form = request.form
    limits = {name: typed_number(name) for name in ("max_pages", "max_minutes")}
    operations.submit_harvest(
        db(),
        me(),
        collection,
        Kind.OAI if form.get("kind") == Kind.OAI else Kind.SITE,
        form["url"],
        form.get("set", ""),
        refresh_days=typed_number("refresh_days"),
        **{name: value for name, value in limits.items() if value is not None},
    )


def _saved(collection_id: int) -> Response:
    db().commit()
    return redirect(url_for("imports.add", collection_id=collection_id))


@blueprint.post("/collections/<int:collection_id>/harvests")
def submit(collection_id: int) -> Response:
    submit_form(get_collection(db(), me(), collection_id, to_change=True))
    return _saved(collection_id)


@blueprint.post("/harvests/<int:harvest_id>/cancel")
def cancel(harvest_id: int) -> Response:
    harvest = operations.get_harvest(db(), me(), harvest_id)
    cancel_job(db(), harvest)
    return _saved(harvest.collection_id)


@blueprint.post("/harvests/<int:harvest_id>/run")
def run(harvest_id: int) -> Response:
    harvest = operations.get_harvest(db(), me(), harvest_id)
    operations.run_again(db(), harvest)
    return _saved(harvest.collection_id)


@blueprint.post("/harvests/<int:harvest_id>/delete")
def delete(harvest_id: int) -> Response:
    harvest = operations.get_harvest(db(), me(), harvest_id)
    operations.delete_harvest(db(), harvest)
    return _saved(harvest.collection_id)
