"""Webhooks. For administrators."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.webhooks import operations
from milaan_store.webhooks.models import Announcement, Webhook
from milaan_web.api.conventions import JobSchema, PageQuery, api_blueprint, page_of
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("webhooks")


class NewWebhookSchema(Schema):
    url = fields.String(required=True)
    events = fields.List(fields.String(validate=validators.OneOf(operations.EVENTS)))


class WebhookSchema(NewWebhookSchema):
    id = fields.Integer()
    created_at = fields.DateTime()
    error = fields.String(allow_none=True, metadata={"description": "Until a delivery succeeds."})
    error_code = fields.String(allow_none=True)
    is_gone = fields.Boolean(metadata={"description": "It answered 410, and is sent nothing."})


class AddedWebhookSchema(WebhookSchema):
    secret = fields.String(metadata={"description": "Verifies signatures. Shown only this once."})


class AnnouncementSchema(JobSchema):
    message_id = fields.String()
    event = fields.String()
    attempts = fields.Integer()


@blueprint.get("/webhooks")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(WebhookSchema))
def index(query_data: dict[str, int]) -> Page:
    """List your webhooks"""
    return paginate(operations.webhooks_of(me()), **query_data)


@blueprint.post("/webhooks")
@blueprint.input(NewWebhookSchema)
@blueprint.output(AddedWebhookSchema, 201)
def add(json_data: dict[str, Any]) -> Webhook:
    """Announce finished checks and new duplicates to an address"""
    webhook = operations.add_webhook(db(), me(), **json_data)
    db().commit()
    return webhook


@blueprint.delete("/webhooks/<int:webhook_id>")
@blueprint.output({}, 204)
def remove(webhook_id: int) -> None:
    """Remove a webhook, with what it has yet to send"""
    operations.remove_webhook(db(), operations.get_webhook(db(), me(), webhook_id))
    db().commit()


@blueprint.get("/webhooks/<int:webhook_id>/announcements")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(AnnouncementSchema))
def announcements(webhook_id: int, query_data: dict[str, int]) -> Page:
    """List a webhook's announcements, the latest first"""
    webhook = operations.get_webhook(db(), me(), webhook_id)
    return paginate(operations.announcements_of(webhook), **query_data)


@blueprint.post("/webhooks/<int:webhook_id>/ping")
@blueprint.output(AnnouncementSchema, 202)
def ping(webhook_id: int) -> Announcement:
    """Send a test announcement"""
    announcement = operations.ping(db(), operations.get_webhook(db(), me(), webhook_id))
    db().commit()
    return announcement


@blueprint.post("/webhooks/<int:webhook_id>/resend")
@blueprint.output({}, 204)
def resend(webhook_id: int) -> None:
    """Send again the announcements that were given up"""
    operations.resend_failed(db(), operations.get_webhook(db(), me(), webhook_id))
    db().commit()
