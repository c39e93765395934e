"""Choosing what to check against."""

from functools import partial
from typing import Any

from flask_babel import lazy_gettext

from milaan_engine.text.skeletons import folds
from milaan_store.chat.follow_ups import check_again, has_sources
from milaan_store.checks.search import Search
from milaan_store.classes.assignments import choose_sources
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.models import Collection
from milaan_web.chat.choosing import class_of
from milaan_web.chat.registry import Asked, Request, always
from milaan_web.chat.understanding.naming import unusual_words
from milaan_web.context import db, me

_THIS = set(folds("this that one selected is isi us usi ek इस इसी उस उसी एक"))


def searchable_collections() -> list[Collection]:
    return [found for found in readable_collections(db(), me()) if not found.allowed_texts]


def _search_in(asked: Asked, collection: Collection | None) -> None:
    ids, checks = [collection.id] if collection else None, asked.free(asked.checks)
    before = {str(check.id): Search.from_json(check.search).collection_ids for check in checks}
    asked.changed(done=True, menu=asked.conversation.collection_id, before=before)
    asked.conversation.collection_id = collection.id if collection else None
    check_again(db(), me(), checks, dict.fromkeys((check.id for check in checks), ids))
    if assignment := class_of(asked):
        asked.note(whole_class=True, class_before=assignment.collection_ids)
        choose_sources(db(), assignment, ids)
        asked.note(class_after=assignment.collection_ids)


def _undo(asked: Asked) -> None:
    there = {collection.id for collection in searchable_collections()}
    asked.conversation.collection_id = asked.noted("menu") if asked.noted("menu") in there else None
    before = {int(id_): ids for id_, ids in asked.noted("before").items()}
    check_again(db(), me(), [check for check in asked.checks if check.id in before], before)
    assignment = class_of(asked)
    if assignment and assignment.collection_ids != asked.noted("class_after"):
        asked.note(overtaken=True)
    elif assignment:
        ids = asked.noted("class_before")
        choose_sources(db(), assignment, ids and [id_ for id_ in ids if id_ in there])


def _only(asked: Asked) -> None:
    choices = searchable_collections()
    collection = asked.collection(choices)
    # "Only Class 12" names a collection in ordinary words, and no other may stand in for it.
    points = not asked.words or not _THIS.isdisjoint(folds(asked.words))
    names_none = points and not unusual_words(asked.words)
    if collection is None and not asked.noted("collection_id") and names_none:
        # "This" is the one in the menu under the message box.
        in_menu = [c for c in choices if asked.words and c.id == asked.conversation.collection_id]
        fitting = in_menu or choices
        collection = fitting[0] if len(fitting) == 1 else None
    asked.note(collection_id=collection and collection.id)
    if collection and has_sources(db(), me(), [collection.id]):
        _search_in(asked, collection)


def _show_only(asked: Asked) -> dict[str, Any]:
    choices = searchable_collections()
    collection = asked.collection(choices) if asked.noted("collection_id") else None
    return {"choices": choices, "collection": collection}


_request = partial(Request, needs_report=False, changes=True, undo=_undo, in_help=True)

REQUESTS = [
    _request(
        "only",
        lazy_gettext("Only one collection"),
        "chat/answers/only.html",
        act=_only,
        show=_show_only,
        offered=always,
        order=40,
    ),
    _request(
        "everywhere",
        lazy_gettext("Search all collections"),
        "chat/answers/everywhere.html",
        act=lambda asked: _search_in(asked, None),
        offered=lambda asked: asked.conversation.collection_id is not None,
        order=41,
    ),
]
