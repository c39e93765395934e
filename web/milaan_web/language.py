"""The choice between Hindi and English."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from flask import Blueprint, abort, g, has_request_context, redirect, request
from flask_babel import force_locale
from werkzeug import Response

from milaan_web.access import public
from milaan_web.addresses import local_address
from milaan_web.translations import spoken

LANGUAGES = ("en", "hi")
COOKIE = "milaan_language"

blueprint = Blueprint("language", __name__)


def current_language() -> str:
    if spoken.get() or not has_request_context():
        return spoken.get() or "en"
    chosen = g.get("language") or request.cookies.get(COOKIE)
    if chosen in LANGUAGES:
        return chosen
    # Werkzeug's `best_match` would take an exact "en" over a preferred "hi-IN".
    preferred = (tag.partition("-")[0].lower() for tag in request.accept_languages.values())
    return next((language for language in preferred if language in LANGUAGES), "en")


@contextmanager
def answering_in(language: str | None) -> Iterator[None]:
    """For a part of a page that is in another language than the viewer's."""
    g.language = language
    try:
        with force_locale(current_language()):
            yield
    finally:
        g.pop("language")


@blueprint.post("/language")
@public
def choose() -> Response:
    language = request.form["language"]
    if language not in LANGUAGES:
        abort(400)
    response = redirect(local_address(request.form.get("next")))
    response.set_cookie(COOKIE, language, timedelta(days=365), httponly=True, samesite="Lax")
    return response
