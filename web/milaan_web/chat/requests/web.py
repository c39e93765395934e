"""Checking against the web too."""

from flask_babel import lazy_gettext

from milaan_store.classes.assignments import choose_web
from milaan_store.jobs.operations import retry
from milaan_store.websearch.settings import web_settings
from milaan_web.chat.choosing import class_of
from milaan_web.chat.registry import Asked, Request
from milaan_web.context import db


def _search(asked: Asked) -> None:
    readable = [check for check in asked.free(asked.checks) if check.content]
    is_on = web_settings(db()).is_on
    asked.note(is_off=not is_on, searched=is_on and bool(readable))
    if is_on and readable:
        asked.changed()
    # Only its button sends out the words of a whole class.
    elif is_on and asked.noted("collection_id") and (assignment := class_of(asked)):
        choose_web(db(), assignment, True)
        asked.changed(searched=True)
    for check in readable if is_on else ():
        check.search = check.search | {"web": True}
        db().flush()
        retry(db(), check)


REQUESTS = [
    Request(
        "web",
        lazy_gettext("Search the internet"),
        "chat/answers/web.html",
        needs_report=False,
        # Words that have been sent out cannot be called back.
        changes=True,
        act=_search,
        show=lambda asked: {"assignment": class_of(asked)},
        offered=lambda asked: web_settings(db()).is_on and _is_unsearched(asked),
    ),
]


def _is_unsearched(asked: Asked) -> bool:
    return any(not check.searches_web for check in asked.free(asked.done))
