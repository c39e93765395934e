"""Putting stories on a newsroom's wire, and asking what reuses what."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import regex
from flask import url_for
from flask_babel import lazy_gettext
from sqlalchemy import select
from werkzeug.datastructures import FileStorage

from milaan_engine.reading import Reading
from milaan_engine.stories.times import IST
from milaan_engine.text.skeletons import folds
from milaan_store.accounts.members import require_administrator
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.collections import create_collection
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.imports.models import Import
from milaan_store.imports.operations import submit_import
from milaan_store.newsroom import browsing, operations
from milaan_store.newsroom.browsing import ANY_AGENCY, Filter
from milaan_store.newsroom.describing import describe
from milaan_store.newsroom.models import Story
from milaan_store.webhooks.operations import EVENTS, webhooks_of
from milaan_web.chat.registry import Asked, Request, all_requests
from milaan_web.chat.requests.keeping import undo_adding
from milaan_web.chat.understanding.naming import (
    given_words,
    mentions,
    named_in,
    unusual_words,
    without,
)
from milaan_web.context import db, me
from milaan_web.paging import paginate

TEMPLATE = "newsroom/chat.html"
STORIES_PER_CLUSTER = 5
SHOWN = 3
HEADLINES_SEARCHED = 1000
_DAYS = [
    set(folds(words))
    for words in ("today today's aaj आज", "yesterday yesterday's kal कल", "parso parson परसों")
]
_KINDS = {
    "rewrite": set(folds("rewrite rewrites rewritten पुनर्लेखन")),
    "translation": set(folds("translation translations translated anuvad अनुवाद अनूदित")),
}
FOLLOW_UPS = ("lifted", "clusters", "changed-facts", "agency-copy")


def _newsrooms() -> list[Collection]:
    return list(db().scalars(operations.newsrooms_of(me())))


def _meant(asked: Asked, among: list[Collection]) -> Collection | None:
    """The one that is named, or else the last that the conversation spoke of."""
    by_id = {newsroom.id: newsroom for newsroom in among}
    turns = [turn for turn in asked.conversation.turns if turn.id <= asked.turn.id]
    spoken = (by_id.get(turn.arguments.get("collection_id", 0)) for turn in reversed(turns))
    return asked.collection(among) or next(filter(None, spoken), None)


def choose_newsroom(asked: Asked) -> None:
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
        choose_newsroom(asked)
        return
    stories = operations.add_stories(db(), _to_add_to(asked), readings)
    ids = [added.document_id for added in stories]
    describe(db(), ids)
    new = [added.document_id for added in stories if added.outcome == "added"]
    asked.note(stories=ids[:SHOWN], documents=new, changed=bool(new))


def _create(asked: Asked) -> None:
    if name := given_words(asked.words):
        asked.changed(collection_id=create_collection(db(), me(), name, NEWSROOM).id)


def newsroom_shown(asked: Asked) -> tuple[Collection | None, list[Collection]]:
    """The turn's, and some others that it may have meant."""
    newsrooms = _newsrooms()
    newsroom = next((n for n in newsrooms if n.id == asked.noted("collection_id")), None)
    return newsroom, [other for other in newsrooms if other is not newsroom][:SHOWN]


def days_named(asked: Asked, *names: str) -> list[date]:
    """Outside these names: India Today and आज तक are outlets."""
    today = asked.turn.created_at.astimezone(IST).date()
    words = regex.sub(r"(?i)day before yesterday('s)?", "परसों", asked.words)
    said = set(folds(without(words, *names)))
    return [today - timedelta(back) for back, days in enumerate(_DAYS) if said & days]


def _filter(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    outlets, said = browsing.outlets_of(db(), newsroom), set(folds(asked.words))
    named = [outlets[at]] if (at := named_in(asked.words, outlets)) is not None else []
    days = days_named(asked, newsroom.name, *named)
    kinds = [kind for kind, words in _KINDS.items() if said & words]
    return {
        "agency": ANY_AGENCY if asked.turn.request == "agency-copy" else None,
        "outlet": next(iter(named), None),
        "kind": kinds[0] if len(kinds) == 1 else None,
        "since": min(days, default=None),
        "until": max(days, default=None),
    }


def _headlined(asked: Asked, newsroom: Collection) -> list[int] | None:
    """The stories that the message names. None if it seems to name none."""
    chosen = _filter(asked, newsroom)
    words = without(asked.words, newsroom.name, chosen["outlet"] or "")
    if not unusual_words(words):
        return None
    query = browsing.stories_of(newsroom, Filter(**chosen)).limit(HEADLINES_SEARCHED)
    latest = db().execute(query.with_only_columns(Story.id, Story.headline)).all()
    fits = mentions(words, [headline for _, headline in latest])
    return [latest[at][0] for fit in fits for at in fit][: 2 * SHOWN]


def _find_stories(asked: Asked) -> None:
    choose_newsroom(asked)
    if newsroom := newsroom_shown(asked)[0]:
        asked.note(found=_headlined(asked, newsroom))


def note_stories_meant(asked: Asked) -> None:
    """Those that it names, or else those of the last answer."""
    newsrooms = _newsrooms()
    newsroom = _meant(asked, newsrooms) or next(iter(newsrooms), None)
    last = asked.earlier[0].arguments if asked.earlier else {}
    named = _headlined(asked, newsroom) if newsroom else None
    asked.note(found=named or last.get("found") or last.get("stories"))


def stories_found(asked: Asked) -> Sequence[Story]:
    readable = Story.collection_id.in_(readable_ids(me()))
    found = select(Story).where(Story.id.in_(asked.noted("found") or ()), readable)
    return db().scalars(found.order_by(Story.published_at.desc())).all()


def _show(asked: Asked) -> dict[str, Any]:
    (newsroom, others), arguments = newsroom_shown(asked), asked.turn.arguments
    if newsroom is None:
        return {"newsroom": None}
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
        "others": others,
        "follow_ups": [all_requests()[name] for name in FOLLOW_UPS],
        **_found(asked, newsroom),
    }


def _found(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    request, chosen = asked.turn.request, _filter(asked, newsroom)
    if request in ("agency-copy", "stories"):
        page = paginate(browsing.stories_of(newsroom, Filter(**chosen)), 1, 2 * SHOWN)
        stories = stories_found(asked) if asked.noted("found") else page.items
        total = len(stories) if asked.noted("found") else page.total
        address = url_for("newsroom.stories", newsroom_id=newsroom.id, **chosen)
        return {"stories": stories, "total": total, "address": address, "chosen": chosen}
    # What came with new stories speaks of those.
    chosen = {} if asked.noted("stories") or asked.noted("imports") else chosen
    chosen["changed"] = 1 if request == "changed-facts" else None
    address = url_for("newsroom.clusters", newsroom_id=newsroom.id, **chosen)
    if sent := asked.noted("stories"):
        own = select(Story.cluster_id).filter_by(collection_id=newsroom.id)
        ids = db().scalars(own.where(Story.id.in_(sent)).distinct()).all()
        clusters = browsing.clusters(db(), ids, STORIES_PER_CLUSTER)
        return {"sent": True, "clusters": clusters, "address": address}
    page = paginate(browsing.cluster_ids(newsroom, Filter(**chosen)), 1, SHOWN)
    clusters = browsing.clusters(db(), page.items, STORIES_PER_CLUSTER)
    return {"clusters": clusters, "total": page.total, "address": address, "chosen": chosen}


def _show_webhooks(_asked: Asked) -> dict[str, Any]:
    count = paginate(webhooks_of(me()), 1).total if me().is_admin else 0
    return {"count": count, "events": EVENTS}


def newsroom_request(name: str, label: Any, **options: Any) -> Request:
    chosen: dict[str, Any] = {
        "template": TEMPLATE,
        "act": choose_newsroom,
        "show": _show,
        "order": 85,
    } | options
    return Request(name, label, about="nothing", needs_report=False, **chosen)


REQUESTS = [
    newsroom_request(
        "clusters", lazy_gettext("Show duplicate stories"), take_files=_import, in_help=True
    ),
    newsroom_request("changed-facts", lazy_gettext("Which facts changed?")),
    newsroom_request("agency-copy", lazy_gettext("Show agency copy")),
    newsroom_request("stories", lazy_gettext("Show the stories"), act=_find_stories),
    newsroom_request("newsroom-new", lazy_gettext("New newsroom"), changes=True, act=_create),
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
    newsroom_request(
        "webhooks",
        lazy_gettext("Webhooks"),
        template="webhooks/chat.html",
        act=lambda _: require_administrator(me()),
        show=_show_webhooks,
    ),
]
