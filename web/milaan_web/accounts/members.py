"""The administrators' page of members."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask import session as cookie
from flask_babel import gettext
from sqlalchemy import select
from werkzeug import Response

from milaan_store.accounts import invitations, members, storage, tickets
from milaan_store.accounts.models import PasswordMail
from milaan_store.administration.erasing import erase_member
from milaan_web.addresses import site_address
from milaan_web.context import db, me
from milaan_web.pages import typed_number
from milaan_web.paging import paginate

blueprint = Blueprint("members", __name__, url_prefix="/members")

LINK_DAYS = tickets.LIFETIME[tickets.Purpose.PASSWORD].days


@blueprint.before_request
def _administrators_only() -> None:
    members.require_administrator(me())


@blueprint.get("")
def index() -> str:
    page = paginate(members.all_members())
    unsent = select(PasswordMail).where(PasswordMail.error.is_not(None))
    invited, link = cookie.pop("invitation", (None, None))
    return render_template(
        "accounts/members.html",
        page=page,
        used={user.id: storage.stored_bytes(db(), user) / storage.MB for user in page.items},
        storage=storage,
        invited=invited,
        link=link,
        link_days=LINK_DAYS,
        unsent={mail.owner_id: mail for mail in db().scalars(unsent)},
        max_name=members.MAX_NAME_LENGTH,
    )


@blueprint.post("")
def invite() -> Response:
    """Gives a link for a new member, or a fresh one for the member that `?user=` names."""
    if user_id := request.args.get("user", type=int):
        user = members.member_to_manage(db(), me(), user_id)
        link: str | None = members.password_link(db(), user, site_address())
    else:
        form = request.form
        user = members.invite(
            db(), me(), form["name"], is_admin="is_admin" in form, email=form.get("email", "")
        )
        link = invitations.send_link(db(), user, site_address())
    db().commit()
    if link is None:
        flash(gettext("It goes by e-mail."), "success")
    # It is shown after a redirect, since making it again on a reload would kill it.
    cookie["invitation"] = (user.name, link)
    return redirect(url_for(".index"), 303)


@blueprint.post("/list")
def invite_list() -> str:
    invited = invitations.invite_list(db(), me(), request.files["file"].stream, site_address())
    db().commit()
    return render_template("accounts/invited.html", invited=invited, link_days=LINK_DAYS)


@blueprint.post("/<int:user_id>/role")
def set_role(user_id: int) -> Response:
    user = members.member_to_manage(db(), me(), user_id)
    members.set_role(db(), user, "is_admin" in request.form)
    return _saved()


@blueprint.post("/<int:user_id>/suspend")
def suspend(user_id: int) -> Response:
    members.set_active(db(), members.member_to_manage(db(), me(), user_id), False)
    return _saved()


@blueprint.post("/<int:user_id>/restore")
def restore(user_id: int) -> Response:
    members.set_active(db(), members.member_to_manage(db(), me(), user_id), True)
    return _saved()


@blueprint.post("/<int:user_id>/storage")
def set_storage(user_id: int) -> Response:
    user = members.member_to_manage(db(), me(), user_id)
    storage.set_limit(db(), user, typed_number("storage_mb"))
    response = _saved()
    flash(gettext("The storage limit is saved."), "success")
    return response


@blueprint.post("/<int:user_id>/delete")
def erase(user_id: int) -> Response:
    erase_member(db(), members.member_to_manage(db(), me(), user_id))
    response = _saved()
    flash(gettext("The member is erased."), "success")
    return response


def _saved() -> Response:
    db().commit()
    return redirect(url_for(".index"))
