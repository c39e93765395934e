"""Imports: files, dumps and web addresses on their way into a collection."""

from apiflask import Schema, fields

from milaan_store.corpus.access import get_collection
from milaan_store.imports import operations
from milaan_store.imports.addresses import submit_address
from milaan_store.imports.models import Import
from milaan_store.imports.overview import imports_of
from milaan_web.api.conventions import JobSchema, PageQuery, api_blueprint, page_of
from milaan_web.api.submissions import json_or_file, load_body
from milaan_web.collections.api import REPLACE
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("imports")


class AddressImportSchema(Schema):
    url = fields.String(required=True)


class FileImportSchema(Schema):
    file = fields.File(required=True)
    replace = fields.Boolean(load_default=False, metadata={"description": REPLACE})


class ImportSchema(JobSchema):
    collection_id = fields.Integer()
    name = fields.String()
    added = fields.Integer()
    replaced = fields.Integer()
    unchanged = fields.Integer()
    failed = fields.Integer()
    failures = fields.List(fields.Dict(), metadata={"description": "The first few, with causes."})
    warnings = fields.List(fields.Dict(), metadata={"description": "Documents read in part."})


@blueprint.post("/collections/<int:collection_id>/imports")
@blueprint.output(ImportSchema, 202)
@blueprint.doc(extensions=json_or_file(AddressImportSchema, FileImportSchema))
def submit(collection_id: int) -> Import:
    """Add a file, an archive, a MediaWiki dump or a web address"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    body = load_body(AddressImportSchema, FileImportSchema)
    if "url" in body:
        job = submit_address(db(), me(), collection, body["url"])
    else:
        file = body["file"]
        job = operations.submit_import(
            db(), me(), collection, file.filename or "", file.stream, replaces=body["replace"]
        )
    db().commit()
    return job


@blueprint.get("/collections/<int:collection_id>/imports")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(ImportSchema))
def index(collection_id: int, query_data: dict[str, int]) -> Page:
    """List a collection's imports, newest first"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    return paginate(imports_of(collection), **query_data)


@blueprint.get("/imports/<int:import_id>")
@blueprint.output(ImportSchema)
def show(import_id: int) -> Import:
    """An import's progress and outcome"""
    return operations.get_import(db(), me(), import_id)


@blueprint.post("/imports/<int:import_id>/cancel")
@blueprint.output(ImportSchema)
def cancel(import_id: int) -> Import:
    """Stop an import; what it has added stays"""
    operations.cancel_import(db(), operations.get_import(db(), me(), import_id))
    db().commit()
    return operations.get_import(db(), me(), import_id)


@blueprint.post("/imports/<int:import_id>/resume")
@blueprint.output(ImportSchema, 202)
def resume(import_id: int) -> Import:
    """Go on with an import that was stopped or failed"""
    operations.retry_import(db(), operations.get_import(db(), me(), import_id))
    db().commit()
    return operations.get_import(db(), me(), import_id)


@blueprint.delete("/imports/<int:import_id>")
@blueprint.output({}, 204)
def delete(import_id: int) -> None:
    """Forget an import and erase its upload; what it has added stays"""
    operations.delete_import(db(), operations.get_import(db(), me(), import_id))
    db().commit()
