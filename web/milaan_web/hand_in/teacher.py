"""The class's Hand-in tab. It adds its pages to the blueprint of `classes.views`."""

from io import BytesIO
from typing import Any

import segno
from flask import flash, request
from flask_babel import gettext
from werkzeug import Response

from milaan_engine.stories.times import IST
from milaan_store.classes.models import Assignment
from milaan_store.errors import not_found
from milaan_store.hand_in import links
from milaan_store.hand_in.models import ClassLink
from milaan_web.addresses import site_address
from milaan_web.classes.views import blueprint, owned, page_of_class, saved
from milaan_web.context import db
from milaan_web.pages import require_as_seen

blueprint.record_once(
    lambda state: state.app.jinja_env.globals.update(max_attempts=links.MAX_ATTEMPTS)
)


@blueprint.app_template_global()
def class_address(link: ClassLink) -> str:
    return links.address_of(link, site_address())


@blueprint.app_template_global()
def class_link(assignment: Assignment) -> ClassLink | None:
    return links.link_of(db(), assignment)


@blueprint.app_template_global()
def shown_terms(link: ClassLink | None) -> list[object] | None:
    fields = ("is_open", "closes_at", "attempts", "shows_reports", "shows_class_list")
    return [str(getattr(link, field)) for field in fields] if link else None


def typed_terms() -> dict[str, Any]:
    form = request.form
    return {
        "closes_at": links.closing_time(form.get("closes_at")),
        "attempts": form.get("attempts", 0, type=int),
        "shows_reports": "shows_reports" in form,
        "shows_class_list": "shows_class_list" in form,
    }


def terms_of(assignment: Assignment) -> dict[str, Any]:
    link = links.link_of(db(), assignment)
    closes_at = link.closes_at if link else None
    return {
        "link": link,
        "closes_at": f"{closes_at.astimezone(IST):%Y-%m-%dT%H:%M:%S}" if closes_at else "",
        "senders": link and links.count_senders(db(), link),
    }


@blueprint.get("/assignments/<int:assignment_id>/hand-in")
def hand_in(assignment_id: int) -> str:
    assignment = owned(assignment_id)
    return page_of_class("hand_in", assignment, **terms_of(assignment))


@blueprint.post("/assignments/<int:assignment_id>/hand-in")
def open_link(assignment_id: int) -> Response:
    assignment = owned(assignment_id)
    require_as_seen(shown_terms(class_link(assignment)))
    links.open_link(db(), assignment, renew="renew" in request.form, **typed_terms())
    response = saved(assignment_id, ".hand_in")
    flash(gettext("The settings are saved."), "success")
    return response


@blueprint.post("/assignments/<int:assignment_id>/hand-in/close")
def close_link(assignment_id: int) -> Response:
    links.close_link(db(), owned(assignment_id))
    return saved(assignment_id, ".hand_in")


@blueprint.get("/assignments/<int:assignment_id>/hand-in/qr.png")
def qr_code(assignment_id: int) -> Response:
    if (link := links.link_of(db(), owned(assignment_id))) is None:
        raise not_found("such link")
    picture = BytesIO()
    segno.make_qr(class_address(link)).save(picture, kind="png", scale=16)
    return Response(picture.getvalue(), mimetype="image/png")
