"""From the frame to a window of its own, where cookies hold."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.college.pooling import require_college
from milaan_store.hand_in import sending
from milaan_store.lookup import by_id
from milaan_store.lti import activities, teachers, visits
from milaan_store.lti.models import LinkedAccount
from milaan_store.users.models import User
from milaan_web import access
from milaan_web.access import cookieless, public
from milaan_web.context import db, me
from milaan_web.lti.guards import act_for, this_visitor
from milaan_web.reports.views import report_page

blueprint = Blueprint("window", __name__)
blueprint.before_request(require_college)

# Not in the session's cookie, which signing in clears.
COOKIE = "milaan_launch"


@blueprint.app_template_global()
def linked_accounts(user: User) -> list[LinkedAccount]:
    return list(db().scalars(teachers.accounts_of(user)))


def _carrying(visitor: visits.Visitor, address: str) -> Response:
    response = redirect(address, 303)
    response.set_cookie(
        COOKIE, visitor.secret, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


@blueprint.post("/lti/window")
@cookieless
def open_window() -> Response:
    g.is_from_elsewhere = True
    visitor = this_visitor()
    if not teachers.is_staff(visitor):
        chosen = max(0, request.form.get("submission", 0, type=int))
        return _carrying(visitor, url_for(".report", submission_id=chosen))
    g.is_from_elsewhere = False
    if (member := teachers.member_of(db(), visitor)) is None:
        return _carrying(visitor, url_for(".link_form"))
    activity = activities.activity_for(db(), visitor)
    if g.user != member and teachers.is_signed_in_by_launch(member):
        act_for(member)
        record(db(), Action.SIGN_IN, "user", [member.id], visitor.platform.issuer)
        access.sign_in(member)
    if activity is None:
        return redirect(url_for("classes.index"), 303)
    return redirect(url_for("classes.show", assignment_id=activity.assignment_id), 303)


@blueprint.get("/lti/reports/<int:submission_id>")
@public
def report(submission_id: int) -> str:
    sender = activities.sender_of(db(), visits.visitor_with(db(), request.cookies.get(COOKIE, "")))
    return report_page(sending.report_of(db(), sender, submission_id), editable=False)


@blueprint.get("/lti/link")
def link_form() -> str:
    visitor = visits.find_visitor(db(), request.cookies.get(COOKIE, ""))
    is_staff = visitor is not None and teachers.is_staff(visitor)
    return render_template("lti/link.html", visitor=visitor if is_staff else None)


@blueprint.post("/lti/link")
def link() -> Response:
    teachers.link(db(), me(), visits.visitor_with(db(), request.cookies.get(COOKIE, "")))
    db().commit()
    flash(gettext("Your accounts are linked. Go back to the course, and continue."), "success")
    response = redirect(url_for("accounts.profile"), 303)
    response.delete_cookie(COOKIE)
    return response


@blueprint.post("/account/links/<int:linked_account_id>/remove")
def unlink(linked_account_id: int) -> Response:
    db().delete(by_id(db(), teachers.accounts_of(me()), linked_account_id, "such link"))
    db().commit()
    return redirect(url_for("accounts.profile"), 303)
