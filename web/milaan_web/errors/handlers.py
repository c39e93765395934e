"""Turns each kind of failure into a response."""

import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import flash, g, jsonify, make_response, redirect, render_template, request
from flask_babel import gettext
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import IntegrityError, SQLAlchemyError
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from milaan_engine.errors import MilaanError
from milaan_store.errors import outage
from milaan_web.addresses import wants_json, way_back
from milaan_web.context import db
from milaan_web.errors.causes import CAUSES
from milaan_web.errors.explaining import explain

log = logging.getLogger(__name__)

CODES = {
    400: "bad-request", 401: "unauthorized", 403: "forbidden", 404: "not-found", 405: "method",
    409: "conflict", 410: "gone", 413: "too-large", 415: "media-type", 422: "invalid",
    429: "rate-limit", 500: "internal", 503: "database", 507: "disk-full",
}  # fmt: skip
STATUSES = {code: status for status, code in CODES.items()}


def init_errors(app: APIFlask) -> None:
    app.register_error_handler(MilaanError, _refused)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(HTTPError, _invalid_request)
    app.register_error_handler(SQLAlchemyError, _database_error)


def _answer(status: int, code: str, message: str, details: Any = None) -> Response:
    if "db" in g:
        db().rollback()
    if wants_json():
        body = jsonify(error={"code": code, "message": message, "details": details or {}})
        response = make_response(body, status)
    elif status in (409, 422) and request.method == "POST" and request.referrer:
        # A mistake in a form is best mended on the page that holds the form.
        flash(message, "error")
        return redirect(way_back())
    else:
        if status >= 500:
            # The navigation would ask the database about the user again.
            g.user = None
        response = make_response(render_template("error.html", message=message), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _refused(error: MilaanError) -> Response:
    return _answer(STATUSES.get(error.code, 422), error.code, explain(error.code, error.message))


def refuse_keeping(field: str, error: MilaanError, page: Callable[[], str]) -> tuple[str, int]:
    """Shows the form again with what was typed, which a redirect would lose."""
    db().rollback()
    message, status = explain(error.code, error.message), STATUSES.get(error.code, 422)
    if error.code == "not-found":
        return render_template("error.html", message=message, typed=request.form.get(field)), status
    flash(message, "error")
    return page(), status


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    code = "csrf" if isinstance(error, CSRFError) else CODES.get(status, "error")
    message = str(CAUSES[code])
    if status == 413:
        limit = (request.max_content_length or 0) / 2**20
        message = gettext(
            "That is too much to send at once. The limit is %(limit)s MB.", limit=f"{limit:.3g}"
        )
    response = _answer(status, code, message)
    response.headers.extend((k, v) for k, v in error.get_headers() if k != "Content-Type")
    return response


def _invalid_request(error: HTTPError) -> Response:
    message = next(_problems(error.detail), str(error.message))
    return _answer(error.status_code, CODES.get(error.status_code, "error"), message, error.detail)


def _problems(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            yield from _problems(inner, key if isinstance(key, str) and key != "_schema" else field)
    else:
        yield from (f"{field}: {problem}" for problem in detail)


def _database_error(error: SQLAlchemyError) -> Response:
    if isinstance(error, IntegrityError):
        return _answer(409, "conflict", gettext("Something changed meanwhile. Try again."))
    if cause := outage(error):
        log.error("%s", cause)
        # The cause may name the database's host, which is for the log alone.
        return _answer(STATUSES[cause.code], cause.code, str(CAUSES[cause.code]))
    raise error
