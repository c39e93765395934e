"""The pages of collections and documents."""

from urllib.parse import unquote

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext, ngettext
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_engine.scorers import names as scorer_names
from milaan_store.accounts.members import all_members
from milaan_store.corpus import browsing, collections
from milaan_store.corpus.access import get_collection, get_document
from milaan_store.corpus.configuring import configure_collection
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import Collection
from milaan_web.context import db, me
from milaan_web.operations.retention import save_with_period
from milaan_web.pages import page_blueprint, require_as_seen
from milaan_web.paging import paginate

blueprint = page_blueprint("collections")


blueprint.add_app_template_filter(unquote)


@blueprint.get("/collections")
def index() -> str:
    page = paginate(browsing.collections_of(me()), per_page=48)
    counts = collections.document_counts(db(), (collection.id for collection in page.items))
    shared = browsing.shared_with_members(db(), counts)
    return render_template("collections/index.html", page=page, counts=counts, shared=shared)


@blueprint.post("/collections")
def create() -> Response:
    collection = collections.create_collection(db(), me(), request.form["name"])
    db().commit()
    return redirect(url_for("imports.add", collection_id=collection.id))


@blueprint.get("/collections/<int:collection_id>")
def show(collection_id: int) -> str:
    collection = get_collection(db(), me(), collection_id)
    query = request.args.get("q", "").strip()
    return render_template(
        "collections/documents.html",
        collection=collection,
        query=query,
        page=paginate(browsing.documents_of(db(), collection, query)),
        max_query=browsing.MAX_QUERY_LENGTH,
        max_found=browsing.MAX_FOUND,
    )


@blueprint.get("/collections/<int:collection_id>/settings")
def settings(collection_id: int) -> str:
    collection = get_collection(db(), me(), collection_id, to_change=True)
    return render_template(
        "collections/settings.html",
        collection=collection,
        scorers=dict.fromkeys([*scorer_names.choices(), collection.scorer]),
        members=[user for user in db().scalars(all_members()) if user.id != me().id],
        readers=browsing.members_of(db(), collection),
        shown=_shown(collection),
    )


def _shown(collection: Collection) -> list[object]:
    readers = sorted(user.id for user in browsing.members_of(db(), collection))
    fields = ("name", "scorer", "allowed_texts", "shared_with_everyone", "retention_days")
    return [readers, *(getattr(collection, field) for field in fields)]


@blueprint.post("/collections/<int:collection_id>/settings")
def save(collection_id: int) -> Response | str:
    collection = get_collection(db(), me(), collection_id, to_change=True)
    require_as_seen(_shown(collection))
    sharing = request.form["sharing"]
    if sharing == "members" and "members" not in request.form:
        raise MilaanError(
            gettext("Nothing was saved: tick the members to share it with."), "invalid"
        )
    configure_collection(
        db(),
        collection,
        name=request.form["name"],
        scorer=request.form["scorer"],
        allowed_texts="allowed_texts" in request.form,
        shared_with_everyone=sharing == "everyone",
        members=request.form.getlist("members") if sharing == "members" else [],
    )
    return save_with_period(collection)


@blueprint.post("/collections/<int:collection_id>/delete")
def delete(collection_id: int) -> Response:
    collections.delete_collection(db(), get_collection(db(), me(), collection_id, to_change=True))
    db().commit()
    flash(gettext("The collection is deleted."), "success")
    return redirect(url_for(".index"))


@blueprint.post("/collections/<int:collection_id>/documents/delete")
def delete_documents(collection_id: int) -> Response:
    collection = get_collection(db(), me(), collection_id, to_change=True)
    count = remove_documents(db(), collection, request.form.getlist("document", type=_row_id))
    db().commit()
    flash(ngettext("%(num)s document is deleted.", "%(num)s documents are deleted.", count))
    return redirect(url_for(".show", collection_id=collection_id))


@blueprint.get("/documents/<int:document_id>")
def document(document_id: int) -> str:
    found = get_document(db(), me(), document_id)
    return render_template("collections/document.html", document=found)


def _row_id(value: str) -> int:
    if len(value) > 9:
        raise ValueError(value)
    return int(value)
