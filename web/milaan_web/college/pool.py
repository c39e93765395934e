"""The pool's pages."""

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from sqlalchemy import func
from werkzeug import Response

from milaan_store.classes.assignments import assignments_of
from milaan_store.classes.models import Assignment
from milaan_store.college import pooling
from milaan_store.corpus.models import Collection, Opening, OpeningState
from milaan_store.corpus.pool import pooled_ids
from milaan_web.classes.views import owned, saved
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint, require_as_seen
from milaan_web.paging import paginate
from milaan_web.reports.views import own_check


def _state_of_request(key: int) -> str | None:
    return pooling.state_of_request(db(), me(), key)


blueprint = page_blueprint("college", state_of_request=_state_of_request)
blueprint.before_request(pooling.require_college)


def waiting_requests() -> int:
    waiting = pooling.requests_to(me()).where(Opening.state == OpeningState.ASKED).order_by(None)
    return db().scalars(waiting.with_only_columns(func.count(Opening.id))).one()


@blueprint.get("/pool")
def pool() -> str:
    own = pooled_ids().where(Collection.owner_id == me().id).correlate(None)
    return render_template(
        "college/pool.html",
        page=paginate(pooling.requests_to(me())),
        assignments=db().scalars(assignments_of(me()).where(Assignment.collection_id.in_(own))),
    )


@blueprint.post("/assignments/<int:assignment_id>/pool")
def set_pool(assignment_id: int) -> Response:
    assignment = owned(assignment_id)
    course = None if "withdraw" in request.form else request.form.get("course", "")
    if course is not None:
        require_as_seen(assignment.collection.pool_course)
    pooling.set_course(db(), assignment, course)
    response = saved(assignment_id, "classes.settings")
    flash(gettext("The settings are saved."), "success")
    return response


@blueprint.post("/reports/<int:check_id>/pool-requests")
def ask(check_id: int) -> Response:
    pooling.ask_to_open(db(), own_check(check_id), request.form.get("source", 0, type=int))
    db().commit()
    return redirect(url_for("reports.show", check_id=check_id, _anchor="sources"), 303)


@blueprint.post("/pool/requests/<int:opening_id>")
def answer(opening_id: int) -> Response:
    pooling.answer_request(db(), me(), opening_id, "open" in request.form)
    db().commit()
    return redirect(url_for(".pool"), 303)
