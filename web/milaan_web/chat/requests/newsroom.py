"""Putting stories on a newsroom's wire, and asking what reuses what."""

from collections.abc import Sequence
from typing import Any

from flask import url_for
from flask_babel import lazy_gettext
from sqlalchemy import select
from werkzeug.datastructures import FileStorage

from milaan_engine.reading import Reading
from milaan_store.accounts.members import require_administrator
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.imports.models import Import
from milaan_store.imports.operations import submit_import
from milaan_store.newsroom import browsing, operations
from milaan_store.newsroom.browsing import ANY_AGENCY, Filter
from milaan_store.newsroom.describing import describe
from milaan_store.newsroom.feeds import feeds_of
from milaan_store.newsroom.models import Story
from milaan_store.webhooks.operations import EVENTS, webhooks_of
from milaan_web.chat.registry import Asked, Request, register
from milaan_web.chat.requests.keeping import undo_adding
from milaan_web.chat.understanding.naming import given_words, named_in
from milaan_web.context import db, me
from milaan_web.paging import paginate

TEMPLATE = "newsroom/chat.html"
STORIES_PER_CLUSTER = 5
SHOWN = 3


def _newsrooms() -> list[Collection]:
    return list(db().scalars(operations.newsrooms_of(me())))


def _meant(asked: Asked, among: list[Collection]) -> Collection | None:
    """The one that is named, or else the last that the conversation spoke of."""
    by_id = {newsroom.id: newsroom for newsroom in among}
    turns = [turn for turn in asked.conversation.turns if turn.id <= asked.turn.id]
    spoken = (by_id.get(turn.arguments.get("collection_id", 0)) for turn in reversed(turns))
    return asked.collection(among) or next(filter(None, spoken), None)


def _choose(asked: Asked) -> None:
    newsrooms = _newsrooms()
    if newsroom := _meant(asked, newsrooms) or next(iter(newsrooms), None):
        asked.note(collection_id=newsroom.id)


def _to_add_to(asked: Asked) -> Collection:
    """With several and no hint, none is guessed: the wrong one may be a shared one."""
    own = [newsroom for newsroom in _newsrooms() if newsroom.owner_id == me().id]
    newsroom = _meant(asked, own) or (own[0] if len(own) == 1 else None)
    newsroom = newsroom or operations.ensure_newsroom(db(), me())
    asked.note(collection_id=newsroom.id)
    return newsroom


def _import(asked: Asked, files: Sequence[FileStorage]) -> None:
    newsroom = _to_add_to(asked)
    jobs = [submit_import(db(), me(), newsroom, file.filename or "", file.stream) for file in files]
    asked.changed(imports=[job.id for job in jobs])


def _add_checked(asked: Asked) -> None:
    readings = [
        Reading(operations.story_name(content.text, content.details), content.text, content.details)
        for check in asked.checks
        if (content := check.content)
    ]
    if not readings:
        _choose(asked)
        return
    stories = operations.add_stories(db(), _to_add_to(asked), readings)
    ids = [added.document_id for added in stories]
    describe(db(), ids)
    new = [added.document_id for added in stories if added.outcome == "added"]
    asked.note(stories=ids[:SHOWN], documents=new, changed=bool(new))


def _create(asked: Asked) -> None:
    if name := given_words(asked.words):
        asked.changed(collection_id=create_collection(db(), me(), name, NEWSROOM).id)


def _show(asked: Asked) -> dict[str, Any]:
    newsrooms, arguments = _newsrooms(), asked.turn.arguments
    newsroom = next((n for n in newsrooms if n.id == arguments.get("collection_id")), None)
    if newsroom is None:
        return {"newsroom": None}
    if asked.turn.request == "feeds":
        return {"newsroom": newsroom, "feeds": db().scalars(feeds_of(me(), newsroom)).all()}
    awaited = asked.turn is asked.conversation.turns[-1] and arguments.keys() & {
        "imports",
        "stories",
    }
    imports = select(Import).where(Import.id.in_(arguments.get("imports", [])))
    return {
        "newsroom": newsroom,
        "pending": bool(awaited) and browsing.is_busy(db(), newsroom),
        "imports": db().scalars(imports).all(),
        "failed": paginate(browsing.failed_stories(newsroom), 1, 1).total,
        "others": [other for other in newsrooms if other is not newsroom][:SHOWN],
        "follow_ups": FOLLOW_UPS,
        **_found(asked, newsroom),
    }


def _found(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    request, place = asked.turn.request, {"collection_id": newsroom.id}
    if request in ("agency-copy", "stories"):
        outlets = browsing.outlets_of(db(), newsroom)
        at = named_in(asked.words, outlets)
        chosen: dict[str, Any] = {
            "agency": ANY_AGENCY if request == "agency-copy" else None,
            "outlet": None if at is None else outlets[at],
        }
        page = paginate(browsing.stories_of(newsroom, Filter(**chosen)), 1, 2 * SHOWN)
        address = url_for("newsroom.stories", newsroom_id=newsroom.id, **chosen)
        return {"stories": page.items, "total": page.total, "address": address}
    changed = request == "changed-facts"
    address = url_for("newsroom.clusters", newsroom_id=newsroom.id, changed=int(changed) or None)
    if sent := asked.turn.arguments.get("stories"):
        own = select(Story.cluster_id).filter_by(**place).where(Story.id.in_(sent)).distinct()
        clusters = browsing.clusters(db(), db().scalars(own).all(), STORIES_PER_CLUSTER)
        return {"sent": True, "clusters": clusters, "address": address}
    page = paginate(browsing.cluster_ids(newsroom, Filter(changed=changed)), 1, SHOWN)
    clusters = browsing.clusters(db(), page.items, STORIES_PER_CLUSTER)
    return {"clusters": clusters, "total": page.total, "address": address}


def _choose_for_feeds(asked: Asked) -> None:
    require_administrator(me())
    _choose(asked)


def _show_feeds(asked: Asked) -> dict[str, Any]:
    return _show(asked) if me().is_admin else {"newsroom": None}


def _show_webhooks(_asked: Asked) -> dict[str, Any]:
    count = paginate(webhooks_of(me()), 1).total if me().is_admin else 0
    return {"count": count, "events": EVENTS}


def _question(name: str, label: Any, **options: Any) -> Request:
    chosen: dict[str, Any] = {
        "template": TEMPLATE,
        "act": _choose,
        "show": _show,
        "order": 85,
    } | options
    return Request(name, label, about="nothing", needs_report=False, **chosen)


FOLLOW_UPS = [
    _question("clusters", lazy_gettext("Show duplicate stories"), take_files=_import, in_help=True),
    _question("changed-facts", lazy_gettext("Which facts changed?")),
    _question("agency-copy", lazy_gettext("Show agency copy")),
]

for request in [
    *FOLLOW_UPS,
    _question("stories", lazy_gettext("Show the stories")),
    _question("newsroom-new", lazy_gettext("New newsroom"), changes=True, act=_create),
    Request(
        "wire",
        lazy_gettext("Put this on the wire"),
        TEMPLATE,
        needs_report=False,
        changes=True,
        act=_add_checked,
        undo=undo_adding,
        in_help=True,
        show=_show,
        take_files=_import,
        offered=lambda _: any(newsroom.owner_id == me().id for newsroom in _newsrooms()),
        order=85,
    ),
    _question("feeds", lazy_gettext("Feeds"), act=_choose_for_feeds, show=_show_feeds),
    _question(
        "webhooks",
        lazy_gettext("Webhooks"),
        template="webhooks/chat.html",
        act=lambda _: require_administrator(me()),
        show=_show_webhooks,
    ),
]:
    register(request)
