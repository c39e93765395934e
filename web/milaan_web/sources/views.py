"""Where an administrator loads sources for all members, and lets checks search the web."""

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.accounts.members import require_administrator
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.collections import document_counts, ensure_common_collection
from milaan_store.corpus.models import Collection
from milaan_store.fetching import parse_address
from milaan_store.imports import addresses
from milaan_store.imports.overview import overview_of
from milaan_store.websearch.settings import (
    MAX_CACHE_DAYS,
    configure_web,
    require_contact,
    web_settings,
)
from milaan_web.collections.harvests import submit_form
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint, require_as_seen, typed_number

blueprint = page_blueprint("sources", is_web_on=lambda: web_settings(db()).is_on)


@blueprint.before_request
def _administrators_only() -> None:
    require_administrator(me())


@blueprint.get("/sources")
def index() -> str:
    common = [one for one in readable_collections(db(), me()) if one.shared_with_everyone]
    return render_template(
        "sources/index.html",
        web=web_settings(db()),
        shown=_shown(),
        max_days=MAX_CACHE_DAYS,
        common=common,
        counts=document_counts(db(), (one.id for one in common)),
    )


def _shown() -> list[object]:
    web = web_settings(db())
    return [getattr(web, column.key) for column in web.__table__.columns]


@blueprint.post("/sources/wikipedia")
def load_wikipedia() -> Response:
    require_contact(configure_web(db(), contact=request.form.get("contact", "")))
    collection = ensure_common_collection(db(), me(), "Hindi Wikipedia")
    # A second press must not start a second download.
    if not overview_of(db(), collection).unfinished:
        addresses.submit_address(db(), me(), collection, addresses.HINDI_WIKIPEDIA)
    return _loading(collection)


@blueprint.post("/sources/harvests")
def harvest() -> Response:
    host = str(parse_address(request.form["url"].strip()).host)
    collection = ensure_common_collection(db(), me(), host[:100])
    submit_form(collection)
    return _loading(collection)


@blueprint.post("/sources/files")
def upload() -> Response:
    collection = ensure_common_collection(db(), me(), "Library")
    db().commit()
    flash(gettext("All members can read what you add to this collection."))
    return redirect(url_for("imports.add", collection_id=collection.id))


def _loading(collection: Collection) -> Response:
    db().commit()
    flash(gettext("It is loading, for all members. You can leave this page meanwhile."), "success")
    return redirect(url_for("imports.add", collection_id=collection.id))


@blueprint.post("/sources/web")
def save_web() -> Response:
    require_as_seen(_shown())
    form = request.form
    texts = {name: form.get(name, "") for name in ("mediawiki_url", "searxng_url", "contact")}
    # The key is never shown again, so an empty field keeps it.
    if form.get("brave_key", "").strip() or "forget_key" in form:
        texts["brave_key"] = form.get("brave_key", "")
    saved = configure_web(
        db(),
        is_on="is_on" in form,
        wikipedia="wikipedia" in form,
        cache_days=typed_number("cache_days") or 0,
        **texts,
    )
    db().commit()
    if saved.is_on:
        flash(gettext("Saved. Members can now ask for a check to search the web."), "success")
    else:
        flash(gettext("Saved. Searching the web is off."), "success")
    return redirect(url_for(".index"))
