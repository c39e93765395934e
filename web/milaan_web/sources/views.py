"""Where an administrator lets checks search the web."""

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.accounts.members import require_administrator
from milaan_store.websearch.settings import MAX_CACHE_DAYS, configure_web, web_settings
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint, typed_number

blueprint = page_blueprint("sources", is_web_on=lambda: web_settings(db()).is_on)


@blueprint.before_request
def _administrators_only() -> None:
    require_administrator(me())


@blueprint.get("/sources")
def index() -> str:
    return render_template("sources/index.html", web=web_settings(db()), max_days=MAX_CACHE_DAYS)


@blueprint.post("/sources/web")
def save_web() -> Response:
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
