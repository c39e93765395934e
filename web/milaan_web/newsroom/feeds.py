"""The page on which an administrator sets a newsroom's feeds."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from milaan_store.corpus.models import Collection
from milaan_store.newsroom import feeds
from milaan_store.newsroom.browsing import is_busy
from milaan_store.newsroom.models import Feed
from milaan_store.newsroom.operations import get_newsroom
from milaan_web.context import db, me

blueprint = Blueprint("feeds", __name__)


def _saved(newsroom_id: int) -> Response:
    db().commit()
    return redirect(url_for(".index", newsroom_id=newsroom_id))


def feeds_shown(newsroom: Collection) -> list[tuple[Feed, str]]:
    found = db().scalars(feeds.feeds_of(me(), newsroom)).all()
    return [(feed, feeds.shown_address(me(), feed)) for feed in found]


@blueprint.get("/newsrooms/<int:newsroom_id>/feeds")
def index(newsroom_id: int) -> str:
    newsroom = get_newsroom(db(), me(), newsroom_id)
    busy = is_busy(db(), newsroom)
    listed = feeds_shown(newsroom)
    return render_template("newsroom/feeds.html", newsroom=newsroom, busy=busy, feeds=listed)


@blueprint.post("/newsrooms/<int:newsroom_id>/feeds")
def add(newsroom_id: int) -> Response:
    newsroom, form = get_newsroom(db(), me(), newsroom_id), request.form
    minutes = form.get("minutes", feeds.DEFAULT_MINUTES, type=int)
    feeds.add_feed(db(), me(), newsroom, form["url"], form.get("outlet"), minutes)
    return _saved(newsroom_id)


@blueprint.post("/feeds/<int:feed_id>/poll")
def poll(feed_id: int) -> Response:
    feed = feeds.get_feed(db(), me(), feed_id)
    feeds.poll_for(db(), me(), feed)
    return _saved(feed.collection_id)


@blueprint.post("/feeds/<int:feed_id>/remove")
def remove(feed_id: int) -> Response:
    feed = feeds.get_feed(db(), me(), feed_id, to_stop=True)
    feeds.remove_feed(db(), feed)
    return _saved(feed.collection_id)
