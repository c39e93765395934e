"""Harvests: the sites and repositories that a collection follows."""

from typing import Any

from apiflask import fields, validators

from milaan_store.corpus.access import get_collection
from milaan_store.harvests import operations
from milaan_store.harvests.models import Harvest, Kind
from milaan_store.jobs.operations import cancel as cancel_job
from milaan_web.api.conventions import JobSchema, PageQuery, api_blueprint, page_of
from milaan_web.collections.imports_api import AddressImportSchema
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("harvests")


class NewHarvestSchema(AddressImportSchema):
    kind = fields.String(
        load_default="site", validate=validators.OneOf([one.value for one in Kind])
    )
    set_spec = fields.String(data_key="set", metadata={"description": "A repository's setSpec."})
    max_pages = fields.Integer(metadata={"description": "Pages or records in one run."})
    max_minutes = fields.Integer()
    refresh_days = fields.Integer(allow_none=True)


class HarvestSchema(JobSchema, NewHarvestSchema):
    collection_id = fields.Integer()
    is_complete = fields.Boolean(metadata={"description": "False if a limit or failure ended it."})
    documents = fields.Function(
        lambda harvest: operations.tally_of(db(), harvest),
        metadata={"type": "object", "description": "What came of the last run."},
    )
    failures = fields.List(fields.Dict(), metadata={"description": "What could not be fetched."})


@blueprint.post("/collections/<int:collection_id>/harvests")
@blueprint.input(NewHarvestSchema)
@blueprint.output(HarvestSchema, 202)
def submit(collection_id: int, json_data: dict[str, Any]) -> Harvest:
    """Fetch a site or an OAI-PMH repository; the same address again resumes or refreshes it"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    kind = Kind(json_data.pop("kind"))
    harvest = operations.submit_harvest(db(), me(), collection, kind, **json_data)
    db().commit()
    return operations.get_harvest(db(), me(), harvest.id)


@blueprint.get("/collections/<int:collection_id>/harvests")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(HarvestSchema))
def index(collection_id: int, query_data: dict[str, int]) -> Page:
    """List the sites and repositories that a collection follows"""
    collection = get_collection(db(), me(), collection_id, to_change=True)
    return paginate(operations.harvests_of(collection), **query_data)


@blueprint.get("/harvests/<int:harvest_id>")
@blueprint.output(HarvestSchema)
def show(harvest_id: int) -> Harvest:
    """A harvest's progress and outcome"""
    return operations.get_harvest(db(), me(), harvest_id)


@blueprint.post("/harvests/<int:harvest_id>/cancel")
@blueprint.output(HarvestSchema)
def cancel(harvest_id: int) -> Harvest:
    """Stop a harvest and its schedule; what it has added stays"""
    harvest = operations.get_harvest(db(), me(), harvest_id)
    cancel_job(db(), harvest)
    db().commit()
    return harvest


@blueprint.delete("/harvests/<int:harvest_id>")
@blueprint.output({}, 204)
def delete(harvest_id: int) -> None:
    """Forget a harvest; what it has added stays"""
    operations.delete_harvest(db(), operations.get_harvest(db(), me(), harvest_id))
    db().commit()
