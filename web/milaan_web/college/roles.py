"""The administrators' page of roles."""

from flask import Blueprint, flash, redirect, render_template, request
from flask_babel import gettext
from sqlalchemy import select
from werkzeug import Response

from milaan_store.accounts.members import all_members, departments, require_administrator
from milaan_store.college import roles
from milaan_store.college.pooling import require_college
from milaan_store.lookup import by_id
from milaan_store.users.models import User
from milaan_web.addresses import way_back
from milaan_web.context import db, me
from milaan_web.pages import require_as_seen
from milaan_web.paging import paginate

blueprint = Blueprint("roles", __name__)
blueprint.before_request(require_college)


@blueprint.get("/members/roles")
def index() -> str:
    require_administrator(me())
    page = paginate(all_members())
    return render_template(
        "college/roles.html", page=page, departments=departments(db()), shown=_shown
    )


def _shown(user: User) -> list[object]:
    return [user.department, user.is_head, user.is_officer]


@blueprint.post("/members/<int:user_id>/roles")
def change(user_id: int) -> Response:
    require_administrator(me())
    user, form = by_id(db(), select(User), user_id, "such member"), request.form
    require_as_seen(_shown(user))
    roles.set_roles(
        db(), user, form["department"], is_head="is_head" in form, is_officer="is_officer" in form
    )
    db().commit()
    flash(gettext("The settings are saved."), "success")
    return redirect(way_back(), 303)
