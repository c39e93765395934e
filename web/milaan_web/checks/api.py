"""Checks."""

from typing import Any

from apiflask import Schema, fields, validators
from flask import url_for
from sqlalchemy import select

from milaan_store.checks import operations
from milaan_store.checks.models import Check
from milaan_store.checks.search import Search
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.documents import Added
from milaan_store.jobs.models import Status
from milaan_store.reports.as_json import report_as_json
from milaan_store.reports.building import build_report
from milaan_web.api.conventions import JobSchema, PageQuery, api_blueprint, page_of
from milaan_web.api.submissions import json_or_file, load_body
from milaan_web.collections.api import REPLACE, AddedSchema
from milaan_web.context import db, me
from milaan_web.idempotency import request_digest, require_same_request
from milaan_web.limits import limiter
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("checks")


class OptionsSchema(Schema):
    collection_ids = fields.List(
        fields.Integer(),
        validate=validators.Length(1, 100),
        metadata={"description": "Search only these. By default, all that you may read."},
    )
    scorer = fields.String()
    web = fields.Boolean(
        metadata={"description": "Also search the web, which sends words of the text outside."}
    )


class TextCheckSchema(OptionsSchema):
    text = fields.String(required=True)
    name = fields.String(load_default="text")


class FileCheckSchema(OptionsSchema):
    file = fields.File(required=True)
    name = fields.String(metadata={"description": "By default, the file's own name."})


class IdempotencySchema(Schema):
    key = fields.String(
        data_key="Idempotency-Key",
        metadata={"description": "A repeat of a request with this key gives the same check."},
    )


class CheckSummarySchema(JobSchema):
    name = fields.String()
    similarity = fields.Float(allow_none=True)
    documents_searched = fields.Integer(allow_none=True)


class CheckSchema(CheckSummarySchema):
    report = fields.Method(
        "get_report",
        allow_none=True,
        metadata={"type": "object", "description": "As `milaan check --json`. Null until done."},
    )
    further_checks = fields.Method(
        "get_further_checks",
        metadata={
            "type": "array",
            "items": {"type": "integer"},
            "description": "If the file held several documents, the checks of all but the first.",
        },
    )

    def get_report(self, check: Check) -> dict[str, Any] | None:
        is_done = check.status == Status.DONE
        return report_as_json(build_report(db(), me(), check)) if is_done else None

    def get_further_checks(self, check: Check) -> list[int]:
        return [other.id for other in operations.checks_of_upload(db(), check)[1:]]


class CheckQuery(PageQuery):
    status = fields.String(validate=validators.OneOf([status.value for status in Status]))


class KeepSchema(Schema):
    collection_id = fields.Integer(required=True)
    replace = fields.Boolean(load_default=False, metadata={"description": REPLACE})


@blueprint.post("/checks")
@blueprint.input(IdempotencySchema, location="headers")
@blueprint.output(CheckSummarySchema, 202)
@blueprint.doc(extensions=json_or_file(TextCheckSchema, FileCheckSchema))
@limiter.limit("5000 per minute", key_func=lambda: str(me().id))
def submit(headers_data: dict[str, str]) -> tuple[Check, dict[str, str]]:
    """Check a text or a file

    The text is not added to any collection.
    """
    body = load_body(TextCheckSchema, FileCheckSchema)
    key = headers_data.get("key")
    digest = key and request_digest(body)
    options = operations.CheckOptions(
        Search(body.get("collection_ids"), web=body.get("web", False)),
        body.get("scorer"),
        idempotency_key=key,
    )
    if "file" in body:
        name = body.get("name") or body["file"].filename or "file"
        check = operations.submit_file(db(), me(), name, body["file"].stream, options)
    else:
        check = operations.submit_text(db(), me(), body["name"], body["text"], options)
    require_same_request(check.request_digest, digest)
    check.request_digest = digest
    db().commit()
    return check, {"Location": url_for(".show", check_id=check.id)}


@blueprint.get("/checks")
@blueprint.input(CheckQuery, location="query")
@blueprint.output(page_of(CheckSummarySchema))
def index(query_data: dict[str, Any]) -> Page:
    """List the checks that you may read, newest first"""
    checks = select(Check).where(operations.may_read_check(me())).order_by(Check.id.desc())
    if status := query_data.pop("status", None):
        checks = checks.where(Check.status == status)
    return paginate(checks, **query_data)


@blueprint.get("/checks/<int:check_id>")
@blueprint.output(CheckSchema)
def show(check_id: int) -> Check:
    """A check's status, and its report once it is done"""
    return operations.get_check(db(), me(), check_id)


@blueprint.post("/checks/<int:check_id>/keep")
@blueprint.input(KeepSchema)
@blueprint.output(AddedSchema, 201)
def keep(check_id: int, json_data: dict[str, Any]) -> Added:
    """Add the checked text to one of your collections"""
    check = operations.get_check(db(), me(), check_id, to_change=True)
    collection = get_collection(db(), me(), json_data["collection_id"], to_change=True)
    added = operations.keep_check(db(), check, collection, replaces=json_data["replace"])
    db().commit()
    return added


@blueprint.delete("/checks/<int:check_id>")
@blueprint.output({}, 204)
def delete(check_id: int) -> None:
    """Delete a check with its text, its exports and its share links"""
    operations.delete_checks(db(), [operations.get_check(db(), me(), check_id, to_change=True).id])
    db().commit()
