"""A newsroom's first page, and the form on which it names its outlets and agencies."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from milaan_engine.stories.agencies import AGENCIES
from milaan_store.corpus.models import Collection
from milaan_store.newsroom import browsing, desk
from milaan_store.newsroom.operations import get_newsroom
from milaan_web.context import db, me
from milaan_web.filters import filters_in_address
from milaan_web.newsroom.filters import TermsQuery
from milaan_web.pages import require_as_seen
from milaan_web.paging import PER_PAGE, paginate

blueprint = Blueprint("desk", __name__)

SHOWN_OF_EACH = 10


@blueprint.app_template_global()
def has_desk(newsroom: Collection) -> bool:
    return bool(desk.desk_of(db(), newsroom.id).outlets)


@blueprint.get("/newsrooms/<int:newsroom_id>")
def overview(newsroom_id: int) -> ResponseReturnValue:
    newsroom = get_newsroom(db(), me(), newsroom_id)
    own, asked = desk.desk_of(db(), newsroom.id), request.args.get("question")
    questions = [one for one in desk.QUESTIONS if one == asked] or desk.QUESTIONS
    if not own.outlets or (request.args and not asked):
        stories = url_for("newsroom.stories", newsroom_id=newsroom.id)
        return redirect(f"{stories}?{request.query_string.decode(errors='ignore')}".rstrip("?"))
    terms = filters_in_address(TermsQuery).get("terms", desk.UNCREDITED)
    busy, answers = browsing.is_busy(db(), newsroom), []
    for question in questions:
        size = PER_PAGE if len(questions) == 1 else SHOWN_OF_EACH
        page = paginate(desk.takings(own, question, terms), per_page=size)
        page.items = list(map(desk.Taking._make, page.items))
        answers.append((question, desk.count_by_terms(db(), own, question), page))
    return render_template(
        "newsroom/overview.html", newsroom=newsroom, busy=busy, answers=answers, terms=terms
    )


def desk_form(newsroom: Collection) -> dict[str, Any]:
    own = desk.desk_of(db(), newsroom.id)
    outlets = dict.fromkeys([*own.outlets, *browsing.outlets_of(db(), newsroom)])
    return {"newsroom": newsroom, "desk": own, "outlets": list(outlets), "agencies": AGENCIES}


@blueprint.get("/newsrooms/<int:newsroom_id>/desk")
def edit(newsroom_id: int) -> str:
    newsroom = get_newsroom(db(), me(), newsroom_id, to_change=True)
    return render_template("newsroom/desk.html", **desk_form(newsroom))


@blueprint.post("/newsrooms/<int:newsroom_id>/desk")
def save(newsroom_id: int) -> Response:
    newsroom, form = get_newsroom(db(), me(), newsroom_id, to_change=True), request.form
    own = desk.desk_of(db(), newsroom.id)
    require_as_seen([own.outlets, own.agencies])
    outlets = [*form.getlist("outlets"), *form.get("more", "").splitlines()]
    desk.set_desk(db(), newsroom, outlets, form.getlist("agencies"))
    db().commit()
    return redirect(url_for(".overview", newsroom_id=newsroom.id))
