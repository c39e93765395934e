"""The administrators' page of learning platforms."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_store.accounts.members import require_administrator
from milaan_store.classes.models import Assignment
from milaan_store.college.pooling import require_college
from milaan_store.lookup import by_id
from milaan_store.lti import activities, platforms, rosters
from milaan_store.lti.models import Activity, Platform
from milaan_web.context import db, me
from milaan_web.errors.handlers import refuse_keeping
from milaan_web.lti.guards import tool_address
from milaan_web.pages import require_as_seen

blueprint = Blueprint("platforms", __name__)


@blueprint.before_request
def _admit() -> None:
    require_college()
    require_administrator(me())


@blueprint.app_template_global()
def activity_of(assignment: Assignment) -> Activity | None:
    return activities.activity_of(db(), assignment)


def _platform(platform_id: int) -> Platform:
    return by_id(db(), platforms.all_platforms(), platform_id, "such platform")


@blueprint.get("/members/platforms")
def index() -> str:
    return render_template(
        "lti/platforms.html",
        platforms=db().scalars(platforms.all_platforms()).all(),
        tool_address=tool_address,
        shown=_shown,
    )


def _shown(platform: Platform | None) -> list[str]:
    return [str(getattr(platform, c.key)) for c in Platform.__table__.columns] if platform else []


@blueprint.post("/members/platforms")
@blueprint.post("/members/platforms/<int:platform_id>")
def save(platform_id: int | None = None) -> ResponseReturnValue:
    platform = None if platform_id is None else _platform(platform_id)
    require_as_seen(_shown(platform))
    try:
        platforms.register(db(), request.form, platform)
    except MilaanError as error:
        return refuse_keeping("name", error, index)
    db().commit()
    flash(gettext("The settings are saved."), "success")
    return redirect(url_for(".index"), 303)


@blueprint.post("/members/platforms/<int:platform_id>/remove")
def remove(platform_id: int) -> Response:
    rosters.remove_platform(db(), _platform(platform_id))
    db().commit()
    return redirect(url_for(".index"), 303)
