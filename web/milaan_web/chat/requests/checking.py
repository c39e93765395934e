"""Checking, and choosing what to check against."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_store.chat.examples import add_examples, example_essay
from milaan_store.chat.follow_ups import check_again
from milaan_store.chat.states import worth_retrying
from milaan_store.checks.operations import CheckOptions, submit_reading
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import cancel, retry
from milaan_web.chat.registry import Asked, Request, always, register
from milaan_web.context import db, me


def searchable_collections() -> list[Collection]:
    return [found for found in readable_collections(db(), me()) if not found.allowed_texts]


def _search_in(asked: Asked, collection: Collection | None) -> None:
    asked.conversation.collection_id = collection.id if collection else None
    for check in asked.free(asked.checks):
        if check.content is not None:
            check_again(db(), check, collection)


def _only(asked: Asked) -> None:
    choices = searchable_collections()
    collection = asked.collection(choices)
    if collection is None and asked.turn.said:
        # "This" is the one in the menu under the message box.
        collection = next((c for c in choices if c.id == asked.conversation.collection_id), None)
    if collection is None and len(choices) == 1:
        collection = choices[0]
    asked.note(collection_id=collection and collection.id, done=collection is not None)
    if collection:
        _search_in(asked, collection)


def _show_only(asked: Asked) -> dict[str, Any]:
    choices = searchable_collections()
    return {"choices": choices, "collection": asked.collection(choices)}


def _examples(asked: Asked) -> None:
    add_examples(db(), me())
    stranded = [check for check in asked.failed if check.error_code == "empty-corpus"]
    asked.turn_to(stranded)
    _search_in(asked, None)


def _try_example(asked: Asked) -> None:
    add_examples(db(), me())
    options = CheckOptions(priority=Priority.INTERACTIVE)
    asked.turn_to([submit_reading(db(), me(), example_essay(), options)])
    asked.note(sent=True)


def _stop(asked: Asked) -> None:
    for check in asked.free(asked.unfinished):
        cancel(db(), check)


def _retry(asked: Asked) -> None:
    for check in filter(worth_retrying, asked.free(asked.failed)):
        retry(db(), check)


RESULT = "chat/answers/result.html"
EXAMPLES = "chat/answers/examples.html"

register(
    Request("check", lazy_gettext("Check it as a text"), RESULT, about="nothing", in_help=False)
)
register(Request("report", lazy_gettext("Show the result"), RESULT, in_help=False))
register(
    Request(
        "retry", lazy_gettext("Try again"), RESULT, needs_report=False, act=_retry, in_help=False
    )
)
register(
    Request(
        "stop",
        lazy_gettext("Stop"),
        "chat/answers/stopped.html",
        about="all",
        needs_report=False,
        act=_stop,
        waits=False,
        in_help=False,
    )
)
register(
    Request(
        "only",
        lazy_gettext("Only one collection"),
        "chat/answers/only.html",
        needs_report=False,
        act=_only,
        show=_show_only,
        offered=always,
        order=40,
    )
)
register(
    Request(
        "everywhere",
        lazy_gettext("Search all collections"),
        "chat/answers/everywhere.html",
        needs_report=False,
        act=lambda asked: _search_in(asked, None),
        offered=lambda asked: asked.conversation.collection_id is not None,
        order=41,
    )
)
register(
    Request(
        "examples",
        lazy_gettext("Add the example corpus"),
        EXAMPLES,
        about="all",
        needs_report=False,
        act=_examples,
        in_help=False,
    )
)
register(
    Request(
        "try-example",
        lazy_gettext("Try it with an example essay"),
        EXAMPLES,
        about="nothing",
        needs_report=False,
        act=_try_example,
        in_help=False,
    )
)
