"""A newsroom's alerts by e-mail. Administrators set them, and its owner may stop them."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.newsroom import alerts
from milaan_store.newsroom.models import Alert
from milaan_store.newsroom.operations import get_newsroom
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("alerts")


class NewAlertSchema(Schema):
    address = fields.String(required=True)
    daily = fields.Boolean(load_default=False, metadata={"description": "Or else at once."})
    language = fields.String(load_default="en", validate=validators.OneOf(alerts.LANGUAGES))


class AlertSchema(NewAlertSchema):
    id = fields.Integer()
    newsroom_id = fields.Integer(attribute="collection_id")
    sent_at = fields.DateTime(allow_none=True)
    error = fields.String(attribute="failure.error", dump_default=None, allow_none=True)
    error_code = fields.String(attribute="failure.error_code", dump_default=None, allow_none=True)


@blueprint.get("/newsrooms/<int:newsroom_id>/alerts")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(AlertSchema))
def index(newsroom_id: int, query_data: dict[str, int]) -> Page:
    """List a newsroom's alerts"""
    return paginate(alerts.alerts_of(me(), get_newsroom(db(), me(), newsroom_id)), **query_data)


@blueprint.post("/newsrooms/<int:newsroom_id>/alerts")
@blueprint.input(NewAlertSchema)
@blueprint.output(AlertSchema, 201)
def add(newsroom_id: int, json_data: dict[str, Any]) -> Alert:
    """Tell an e-mail address of our stories that others reuse without credit"""
    alert = alerts.add_alert(db(), me(), get_newsroom(db(), me(), newsroom_id), **json_data)
    db().commit()
    return alert


@blueprint.post("/alerts/<int:alert_id>/test")
@blueprint.output({}, 204)
def test(alert_id: int) -> None:
    """Send a test e-mail; the list shows how it went"""
    alerts.send_test(db(), alerts.get_alert(db(), me(), alert_id))
    db().commit()


@blueprint.delete("/alerts/<int:alert_id>")
@blueprint.output({}, 204)
def remove(alert_id: int) -> None:
    """Stop an alert"""
    alerts.remove_alert(db(), alerts.get_alert(db(), me(), alert_id, to_stop=True))
    db().commit()
