"""The page on which an administrator sets webhooks and sees how they are doing."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask import session as cookie
from werkzeug import Response

from milaan_store.webhooks import operations
from milaan_store.webhooks.models import Webhook
from milaan_web.context import db, me

blueprint = Blueprint("webhooks", __name__, template_folder="templates")

LATEST = 5


def _saved() -> Response:
    db().commit()
    return redirect(url_for(".index"))


@blueprint.get("/webhooks")
def index() -> str:
    is_new = Webhook.id == cookie.pop("new_webhook", None)
    added = db().scalar(operations.webhooks_of(me()).where(is_new))
    webhooks = [
        {
            "webhook": webhook,
            "latest": db().scalars(operations.announcements_of(webhook).limit(LATEST)).all(),
            "given_up": operations.count_failed(db(), webhook),
        }
        for webhook in db().scalars(operations.webhooks_of(me()))
    ]
    return render_template(
        "webhooks/index.html", webhooks=webhooks, added=added, events=operations.EVENTS
    )


@blueprint.post("/webhooks")
def add() -> Response:
    webhook = operations.add_webhook(
        db(), me(), request.form["url"], request.form.getlist("events")
    )
    # Its secret is shown after a redirect, so that reloading adds no second one.
    cookie["new_webhook"] = webhook.id
    return _saved()


@blueprint.post("/webhooks/<int:webhook_id>/ping")
def ping(webhook_id: int) -> Response:
    operations.ping(db(), operations.get_webhook(db(), me(), webhook_id))
    return _saved()


@blueprint.post("/webhooks/<int:webhook_id>/resend")
def resend(webhook_id: int) -> Response:
    operations.resend_failed(db(), operations.get_webhook(db(), me(), webhook_id))
    return _saved()


@blueprint.post("/webhooks/<int:webhook_id>/remove")
def remove(webhook_id: int) -> Response:
    operations.remove_webhook(db(), operations.get_webhook(db(), me(), webhook_id))
    return _saved()
