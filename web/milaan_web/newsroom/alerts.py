"""The page on which an administrator sets a newsroom's alerts by e-mail."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_store.corpus.models import Collection
from milaan_store.mailing import mail_server
from milaan_store.newsroom import alerts
from milaan_store.newsroom.desk import desk_of
from milaan_store.newsroom.operations import get_newsroom
from milaan_web.context import db, me
from milaan_web.language import current_language

blueprint = Blueprint("alerts", __name__)


def _saved(newsroom_id: int) -> Response:
    db().commit()
    return redirect(url_for(".index", newsroom_id=newsroom_id))


def alerts_shown(newsroom: Collection) -> dict[str, Any]:
    problem = None
    try:
        mail_server()
    except MilaanError as error:
        problem = error
    return {
        "newsroom": newsroom,
        "alerts": db().scalars(alerts.alerts_of(me(), newsroom)).all(),
        "desk": desk_of(db(), newsroom.id),
        "problem": problem,
    }


@blueprint.get("/newsrooms/<int:newsroom_id>/alerts")
def index(newsroom_id: int) -> str:
    newsroom = get_newsroom(db(), me(), newsroom_id)
    return render_template("newsroom/alerts.html", **alerts_shown(newsroom))


@blueprint.post("/newsrooms/<int:newsroom_id>/alerts")
def add(newsroom_id: int) -> Response:
    newsroom, form = get_newsroom(db(), me(), newsroom_id), request.form
    daily = bool(form.get("daily"))
    alerts.add_alert(db(), me(), newsroom, form.get("address", ""), daily, current_language())
    return _saved(newsroom_id)


@blueprint.post("/alerts/<int:alert_id>/test")
def test(alert_id: int) -> Response:
    alert = alerts.get_alert(db(), me(), alert_id)
    alerts.send_test(db(), alert)
    return _saved(alert.collection_id)


@blueprint.post("/alerts/<int:alert_id>/remove")
def remove(alert_id: int) -> Response:
    alert = alerts.get_alert(db(), me(), alert_id, to_stop=True)
    alerts.remove_alert(db(), alert)
    return _saved(alert.collection_id)
