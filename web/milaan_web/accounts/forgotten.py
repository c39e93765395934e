"""Asking for a password link by e-mail."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.accounts import invitations, members
from milaan_web.access import public
from milaan_web.context import db
from milaan_web.limits import limiter

blueprint = Blueprint("forgotten", __name__)
blueprint.add_app_template_global(invitations.can_mail)


@blueprint.before_request
def _needs_mail() -> None:
    if not invitations.can_mail():
        abort(404)


@blueprint.get("/forgotten")
@public
def form() -> str:
    return render_template("accounts/forgotten.html")


@blueprint.post("/forgotten")
@public
@limiter.limit("3 per hour", key_func=lambda: members.normal_name(request.form.get("name", "")))
@limiter.limit("50 per hour")
def send() -> Response:
    invitations.remind(db(), request.form["name"])
    db().commit()
    flash(gettext("If that account has an e-mail address, a link is on its way there."), "success")
    return redirect(url_for("accounts.sign_in"), 303)
