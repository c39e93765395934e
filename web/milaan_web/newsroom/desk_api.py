"""Ours and theirs, and the evidence for a complaint."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_engine.stories.agencies import AGENCIES
from milaan_engine.stories.kinds import KINDS
from milaan_store.corpus.models import Collection
from milaan_store.newsroom import desk
from milaan_store.newsroom.operations import get_newsroom, get_story, request_evidence
from milaan_store.reports.models import Export
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of, take_paging
from milaan_web.context import db, me
from milaan_web.newsroom import evidence
from milaan_web.newsroom.api import NewsroomSchema, StorySchema
from milaan_web.newsroom.filters import TermsQuery
from milaan_web.paging import Page, paginate
from milaan_web.reports.api import ExportSchema

blueprint = api_blueprint("desk")


class DeskSchema(Schema):
    outlets = fields.List(fields.String())
    agencies = fields.List(fields.String(validate=validators.OneOf(list(AGENCIES))))


class PartySchema(StorySchema):
    pass


class TakingSchema(Schema):
    source = fields.Nested(PartySchema, metadata={"description": "The earlier story."})
    story = fields.Nested(PartySchema)
    kind = fields.String(metadata={"enum": list(KINDS)})
    share = fields.Float(metadata={"description": "Of the story's words."})
    changes = fields.List(fields.String())
    terms = fields.String(metadata={"enum": list(desk.TERMS)})
    delay = fields.TimeDelta(
        allow_none=True, metadata={"description": "In seconds, if both times were given."}
    )


class TakingQuery(TermsQuery, PageQuery):
    pass


class SourceQuery(Schema):
    source = fields.Integer(metadata={"description": "A story's id; by default its closest."})


@blueprint.patch("/newsrooms/<int:newsroom_id>")
@blueprint.input(DeskSchema)
@blueprint.output(NewsroomSchema)
def change(newsroom_id: int, json_data: dict[str, Any]) -> Collection:
    """Name a newsroom's own outlets, and the agencies that it subscribes to"""
    newsroom = get_newsroom(db(), me(), newsroom_id, to_change=True)
    desk.set_desk(db(), newsroom, **json_data)
    db().commit()
    return newsroom


def _takings(newsroom_id: int, question: desk.Question, query: dict[str, Any]) -> Page:
    own, paging = desk.desk_of(db(), get_newsroom(db(), me(), newsroom_id).id), take_paging(query)
    page = paginate(desk.takings(own, question, **query), **paging)
    page.items = [
        one._asdict() | {"delay": one.delay} for one in map(desk.Taking._make, page.items)
    ]
    return page


@blueprint.get("/newsrooms/<int:newsroom_id>/lifted")
@blueprint.input(TakingQuery, location="query")
@blueprint.output(page_of(TakingSchema))
def lifted(newsroom_id: int, query_data: dict[str, Any]) -> Page:
    """List other outlets' stories that reuse ours, the latest first"""
    return _takings(newsroom_id, "lifted", query_data)


@blueprint.get("/newsrooms/<int:newsroom_id>/leaning")
@blueprint.input(TakingQuery, location="query")
@blueprint.output(page_of(TakingSchema))
def leaning(newsroom_id: int, query_data: dict[str, Any]) -> Page:
    """List our stories and drafts that reuse another outlet's, the latest first"""
    return _takings(newsroom_id, "leaning", query_data)


@blueprint.post("/stories/<int:story_id>/exports")
@blueprint.input(SourceQuery, location="query")
@blueprint.output(ExportSchema, status_code=202)
def request_pdf(story_id: int, query_data: dict[str, int]) -> Export:
    """Ask for one PDF of a story and its source; fetch it as a report's"""
    story = get_story(db(), me(), story_id)
    source, relation = evidence.related(db(), story, query_data.get("source"))
    export = request_evidence(
        db(), me(), story, source, evidence.printout(db(), source, story, relation)
    )
    db().commit()
    return export
