"""The audit log, and a collection's retention period."""

from dataclasses import replace
from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.administration.audit_log import entries, events
from milaan_store.administration.retention import MAX_DAYS, set_retention
from milaan_store.audit.models import Action
from milaan_store.base import LARGEST_ID
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.models import Collection
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of, take_paging
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("operations")


class AuditFilter(Schema):
    user = fields.String(metadata={"description": "A member's name."})
    action = fields.String(validate=validators.OneOf([action.value for action in Action]))
    kind = fields.String(metadata={"description": "Such as check, document or collection."})
    object_id = fields.Integer(validate=validators.Range(1, LARGEST_ID))
    since = fields.Date(metadata={"description": "The first day, in UTC."})
    until = fields.Date(metadata={"description": "The last day, in UTC."})


class AuditQuery(AuditFilter, PageQuery):
    pass


class AuditEntrySchema(Schema):
    id = fields.Integer()
    at = fields.DateTime()
    user = fields.String(allow_none=True)
    via = fields.String()
    address = fields.String(allow_none=True)
    action = fields.String()
    kind = fields.String()
    object_id = fields.Integer(allow_none=True)
    name = fields.String(allow_none=True, metadata={"description": "Only if you may read it."})
    owner = fields.String(allow_none=True)
    detail = fields.String(allow_none=True)


class RetentionSchema(Schema):
    retention_days = fields.Integer(
        required=True,
        allow_none=True,
        strict=True,
        validate=validators.Range(1, MAX_DAYS),
        metadata={"description": "Null keeps documents for ever."},
    )
    confirmed = fields.Boolean(
        load_default=False,
        load_only=True,
        metadata={"description": "Needed if documents are that old already; else 409."},
    )


@blueprint.get("/audit")
@blueprint.input(AuditQuery, location="query")
@blueprint.output(page_of(AuditEntrySchema))
def audit(query_data: dict[str, Any]) -> Page:
    """Who read, shared, changed or deleted what, the newest first (administrators only)"""
    paging = take_paging(query_data)
    page = paginate(events(me(), **query_data), **paging)
    return replace(page, items=entries(db(), me(), page.items))


@blueprint.put("/collections/<int:collection_id>/retention")
@blueprint.input(RetentionSchema)
@blueprint.output(RetentionSchema)
def change_retention(collection_id: int, json_data: dict[str, Any]) -> Collection:
    """Erase a collection's documents once they reach an age"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    set_retention(db(), collection, json_data["retention_days"], confirmed=json_data["confirmed"])
    db().commit()
    return collection
