"""Newsrooms, stories and clusters. Files go to a newsroom's `imports`, as to any collection's."""

from dataclasses import asdict
from typing import Any

from apiflask import Schema, fields

from milaan_engine.stories.kinds import KINDS
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.newsroom import browsing, operations
from milaan_store.newsroom.boilerplate import boilerplate_spans
from milaan_store.newsroom.browsing import Filter
from milaan_store.newsroom.desk import desk_of
from milaan_store.newsroom.models import Story
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of, take_paging
from milaan_web.context import db, me
from milaan_web.newsroom.filters import FilterQuery
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("newsroom")


def _about(description: str, **more: Any) -> dict[str, Any]:
    return {"metadata": {"description": description, **more}}


class NewNewsroomSchema(Schema):
    name = fields.String(required=True)


class NewsroomSchema(NewNewsroomSchema):
    id = fields.Integer(**_about("Also its id as a collection."))
    busy = fields.Function(
        lambda newsroom: browsing.is_busy(db(), newsroom),
        **_about("Whether stories are still being read, checked or clustered.", type="boolean"),
    )
    outlets = fields.Function(
        lambda newsroom: desk_of(db(), newsroom.id).outlets,
        **_about("Its own outlets.", type="array", items={"type": "string"}),
    )
    agencies = fields.Function(
        lambda newsroom: desk_of(db(), newsroom.id).agencies,
        **_about("The agencies that it subscribes to.", type="array", items={"type": "string"}),
    )


class NewStorySchema(Schema):
    text = fields.String(required=True)
    id = fields.String(**_about("A story with a known id, or else url, replaces the earlier one."))
    title = fields.String(allow_none=True)
    outlet = fields.String(allow_none=True)
    author = fields.String(allow_none=True)
    agency = fields.String(allow_none=True)
    url = fields.String(allow_none=True)
    published = fields.String(allow_none=True, **_about("ISO 8601. Without a zone, it is IST."))


class StoryChangeSchema(NewStorySchema):
    text = fields.String()

    class Meta:
        exclude = ("id",)


class StorySchema(Schema):
    id = fields.Integer(**_about("Also its id as a document."))
    name = fields.String(attribute="document.name", **_about("The id that it was sent with."))
    newsroom_id = fields.Integer(attribute="collection_id")
    headline = fields.String()
    outlet = fields.Function(
        lambda s: s.outlet or None, allow_none=True, metadata={"type": "string"}
    )
    author = fields.String(allow_none=True)
    url = fields.String(allow_none=True)
    published = fields.Function(
        lambda story: story.published and story.published.isoformat(),
        allow_none=True,
        **_about("In the zone that it was given in; a day alone if no time was.", type="string"),
    )
    agencies = fields.List(fields.String())
    status = fields.String(metadata={"enum": ["checking", "done", "failed"]})
    check_id = fields.Integer(allow_none=True)
    cluster_id = fields.Integer(**_about("The id of the cluster's earliest story."))
    kind = fields.String(allow_none=True, metadata={"enum": [*KINDS, None]})
    source_id = fields.Integer(allow_none=True, **_about("The story that `kind` relates it to."))
    share = fields.Float(allow_none=True, **_about("Of its words, those that the source has."))
    credited = fields.Boolean(**_about("Whether it credits an earlier story that it reuses."))
    changes = fields.Function(
        lambda story: story.changes or [], metadata={"type": "array", "items": {"type": "string"}}
    )


class WholeStorySchema(StorySchema):
    text = fields.String(attribute="document.content.text")
    changed = fields.Function(
        lambda story: [asdict(fact) for fact in browsing.changed_facts_of(db(), story)],
        **_about("Each sentence with a changed fact, and the source's.", type="array", items={}),
    )
    boilerplate = fields.Function(
        lambda story: boilerplate_spans(db(), story.id),
        **_about("Where the outlet's boilerplate starts and ends.", type="array", items={}),
    )


class ClusterSchema(Schema):
    id = fields.Integer()
    stories = fields.List(fields.Nested(StorySchema), **_about("The earliest first."))


class StoryQuery(FilterQuery, PageQuery):
    pass


def _split(query: dict[str, Any]) -> tuple[Filter, dict[str, int]]:
    paging = take_paging(query)
    return Filter(**query), paging


@blueprint.get("/newsrooms")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(NewsroomSchema))
def index(query_data: dict[str, int]) -> Page:
    """List the newsrooms that you may read"""
    return paginate(operations.newsrooms_of(me()), **query_data)


@blueprint.post("/newsrooms")
@blueprint.input(NewNewsroomSchema)
@blueprint.output(NewsroomSchema, 201)
def create(json_data: dict[str, str]) -> Collection:
    """Make a newsroom; share, rename and delete it as a collection"""
    newsroom = create_collection(db(), me(), json_data["name"], NEWSROOM)
    db().commit()
    return newsroom


@blueprint.get("/newsrooms/<int:newsroom_id>")
@blueprint.output(NewsroomSchema)
def show(newsroom_id: int) -> Collection:
    """A newsroom, and whether it is still at work"""
    return operations.get_newsroom(db(), me(), newsroom_id)


@blueprint.post("/newsrooms/<int:newsroom_id>/stories")
@blueprint.input(NewStorySchema)
@blueprint.output(StorySchema, 202)
def add_story(newsroom_id: int, json_data: dict[str, Any]) -> Story:
    """Add or update a story; it is checked and joins its cluster"""
    newsroom = operations.get_newsroom(db(), me(), newsroom_id, to_change=True)
    story = operations.add_typed_story(db(), newsroom, json_data)
    db().commit()
    return story


@blueprint.get("/newsrooms/<int:newsroom_id>/stories")
@blueprint.input(StoryQuery, location="query")
@blueprint.output(page_of(StorySchema))
def stories(newsroom_id: int, query_data: dict[str, Any]) -> Page:
    """List stories, the latest first"""
    chosen, paging = _split(query_data)
    newsroom = operations.get_newsroom(db(), me(), newsroom_id)
    return paginate(browsing.stories_of(newsroom, chosen), **paging)


@blueprint.get("/newsrooms/<int:newsroom_id>/clusters")
@blueprint.input(StoryQuery, location="query")
@blueprint.output(page_of(ClusterSchema))
def clusters(newsroom_id: int, query_data: dict[str, Any]) -> Page:
    """List the clusters in which a story passes the filter"""
    chosen, paging = _split(query_data)
    newsroom = operations.get_newsroom(db(), me(), newsroom_id)
    page = paginate(browsing.cluster_ids(newsroom, chosen), **paging)
    page.items = browsing.clusters(db(), page.items)
    return page


@blueprint.get("/stories/<int:story_id>")
@blueprint.output(WholeStorySchema)
def story(story_id: int) -> Story:
    """A story with its text and its changed facts; delete it as a document"""
    return operations.get_story(db(), me(), story_id)


@blueprint.patch("/stories/<int:story_id>")
@blueprint.input(StoryChangeSchema)
@blueprint.output(StorySchema, 202)
def edit_story(story_id: int, json_data: dict[str, Any]) -> Story:
    """Correct a story; null empties a field"""
    found = operations.get_story(db(), me(), story_id)
    newsroom = operations.get_newsroom(db(), me(), found.collection_id, to_change=True)
    found = operations.edit_story(db(), newsroom, found, json_data)
    db().commit()
    return found


@blueprint.get("/stories/<int:story_id>/cluster")
@blueprint.output(ClusterSchema)
def cluster(story_id: int) -> browsing.Cluster:
    """The cluster that a story is in"""
    found = operations.get_story(db(), me(), story_id)
    return browsing.clusters(db(), [found.cluster_id])[0]
