"""The administrators' page of members."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from milaan_store.accounts import members, tickets
from milaan_store.users.models import User
from milaan_web.context import db, me
from milaan_web.paging import paginate

blueprint = Blueprint("members", __name__, url_prefix="/members")


@blueprint.before_request
def _administrators_only() -> None:
    members.require_administrator(me())


@blueprint.get("")
def index(invited: User | None = None, link: str | None = None) -> str:
    return render_template(
        "accounts/members.html",
        page=paginate(members.all_members()),
        invited=invited,
        link=link,
        link_days=tickets.LIFETIME[tickets.Purpose.PASSWORD].days,
        max_name=members.MAX_NAME_LENGTH,
    )


# Posted to the page's own address: the answer shows the link, so it cannot be a redirect.
@blueprint.post("")
def invite() -> str:
    """Gives a link for a new member, or a fresh one for the member that `?user=` names."""
    if user_id := request.args.get("user", type=int):
        user = members.member_to_manage(db(), me(), user_id)
    else:
        user = members.invite(db(), me(), request.form["name"], is_admin="is_admin" in request.form)
    link = members.password_link(db(), user, request.root_url)
    db().commit()
    return index(user, link)


@blueprint.post("/<int:user_id>/role")
def set_role(user_id: int) -> Response:
    members.member_to_manage(db(), me(), user_id).is_admin = "is_admin" in request.form
    return _saved()


@blueprint.post("/<int:user_id>/suspend")
def suspend(user_id: int) -> Response:
    members.set_active(db(), members.member_to_manage(db(), me(), user_id), False)
    return _saved()


@blueprint.post("/<int:user_id>/restore")
def restore(user_id: int) -> Response:
    members.set_active(db(), members.member_to_manage(db(), me(), user_id), True)
    return _saved()


def _saved() -> Response:
    db().commit()
    return redirect(url_for(".index"))
