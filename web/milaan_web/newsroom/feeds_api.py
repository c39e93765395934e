"""A newsroom's RSS and Atom feeds. Administrators set them, and its owner may stop them."""

from typing import Any

from apiflask import Schema, fields

from milaan_store.newsroom import feeds
from milaan_store.newsroom.models import Feed
from milaan_store.newsroom.operations import get_newsroom
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("feeds")


class NewFeedSchema(Schema):
    url: fields.Field = fields.String(required=True)
    outlet = fields.String(allow_none=True, metadata={"description": "By default, its title."})
    minutes = fields.Integer(load_default=feeds.DEFAULT_MINUTES)


class FeedSchema(NewFeedSchema):
    id = fields.Integer()
    url = fields.Function(lambda feed: feeds.shown_address(me(), feed), metadata={"type": "string"})
    is_stopped = fields.Boolean(metadata={"description": "Until somebody polls it."})
    newsroom_id = fields.Integer(attribute="collection_id")
    stories = fields.Integer(metadata={"description": "How many it has added."})
    polled_at = fields.DateTime(allow_none=True)
    due_at = fields.DateTime()
    error = fields.String(allow_none=True, metadata={"description": "Of the latest poll."})
    error_code = fields.String(allow_none=True)


@blueprint.get("/newsrooms/<int:newsroom_id>/feeds")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(FeedSchema))
def index(newsroom_id: int, query_data: dict[str, int]) -> Page:
    """List a newsroom's feeds"""
    return paginate(feeds.feeds_of(me(), get_newsroom(db(), me(), newsroom_id)), **query_data)


@blueprint.post("/newsrooms/<int:newsroom_id>/feeds")
@blueprint.input(NewFeedSchema)
@blueprint.output(FeedSchema, 201)
def add(newsroom_id: int, json_data: dict[str, Any]) -> Feed:
    """Add a feed, or change the one with this address; it is polled at once"""
    feed = feeds.add_feed(db(), me(), get_newsroom(db(), me(), newsroom_id), **json_data)
    db().commit()
    return feed


@blueprint.post("/feeds/<int:feed_id>/poll")
@blueprint.output(FeedSchema, 202)
def poll(feed_id: int) -> Feed:
    """Poll a feed now"""
    feed = feeds.get_feed(db(), me(), feed_id)
    feeds.poll_for(db(), me(), feed)
    db().commit()
    return feed


@blueprint.delete("/feeds/<int:feed_id>")
@blueprint.output({}, 204)
def remove(feed_id: int) -> None:
    """Stop polling a feed; its stories stay"""
    feeds.remove_feed(db(), feeds.get_feed(db(), me(), feed_id, to_stop=True))
    db().commit()
