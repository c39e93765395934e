"""Issuing a certificate, and the public page that confirms one."""

from collections.abc import Mapping
from functools import partial

from flask import Response, make_response, redirect, render_template, request, url_for
from werkzeug import Response as Redirect
from werkzeug.datastructures import FileStorage

from milaan_engine.errors import MilaanError
from milaan_store.certificates import operations
from milaan_store.certificates.models import Certificate
from milaan_store.reports.building import build_report
from milaan_web.access import public
from milaan_web.addresses import link_to
from milaan_web.certificates import wording
from milaan_web.context import db, me
from milaan_web.errors.explaining import explain
from milaan_web.language import LANGUAGES
from milaan_web.limits import limiter
from milaan_web.pages import page_blueprint
from milaan_web.reports.views import own_check

blueprint = page_blueprint(
    "certificates", certificate_wording=wording, written_code=operations.written
)


def issue_for(check_id: int, typed: Mapping[str, str], logo: FileStorage | None) -> Certificate:
    report = build_report(db(), me(), own_check(check_id))
    language = typed["language"] if typed.get("language") in LANGUAGES else "en"
    word = partial(wording.printout, report, language, link_to("certificates.confirm"))
    picture = (
        logo.read(operations.MAX_LOGO_BYTES + 1) if logo else b"" if typed.get("no_logo") else None
    )
    certificate = operations.issue(db(), report, typed, picture, word)
    db().commit()
    return certificate


@blueprint.route("/reports/<int:check_id>/certificates", methods=["GET", "POST"])
def index(check_id: int) -> Redirect | tuple[str, int]:
    report, problem = build_report(db(), me(), own_check(check_id)), None
    if request.method == "POST":
        try:
            issue_for(check_id, request.form, request.files.get("logo"))
            return redirect(url_for(".index", check_id=check_id), 303)
        except MilaanError as error:
            # What was typed stays in the form.
            problem = explain(error.code, error.message)
    last = operations.last_issued(db(), me())
    page = render_template(
        "certificates/index.html",
        report=report,
        issued=db().scalars(operations.issued_by(me()).filter_by(check_id=check_id)).all(),
        typed=request.form
        or {name: (last.facts or {})[name] for name in ("institution", "department") if last},
        has_logo=bool(last and last.logo),
        lengths=operations.FIELDS,
        problem=problem,
    )
    return page, 422 if problem else 200


@blueprint.post("/certificates/<int:certificate_id>/revoke")
def withdraw(certificate_id: int) -> Redirect:
    certificate = operations.get_certificate(db(), me(), certificate_id)
    operations.withdraw(db(), certificate)
    db().commit()
    return redirect(url_for(".confirm", code=operations.written(certificate.code)), 303)


@blueprint.get("/confirm")
@blueprint.get("/confirm/<code>")
@public
@limiter.limit("60 per minute")
def confirm(code: str | None = None) -> Response:
    code, certificate = code or request.args.get("code"), None
    try:
        certificate = operations.with_code(db(), code) if code else None
    except MilaanError:
        status = 404
    else:
        status = 200
    page = render_template("certificates/confirm.html", code=code, certificate=certificate)
    response = make_response(page, status)
    response.headers["X-Robots-Tag"] = "noindex"
    return response
