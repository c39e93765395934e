"""Checking, stopping, checking again and deleting."""

from functools import partial

from flask_babel import lazy_gettext
from sqlalchemy import select

from milaan_store.chat.examples import add_examples, example_essay
from milaan_store.chat.follow_ups import check_again
from milaan_store.chat.states import worth_retrying
from milaan_store.checks.operations import CheckOptions, delete_checks, get_check, submit_reading
from milaan_store.checks.search import Search
from milaan_store.classes import assignments, intake
from milaan_store.classes.models import Submission
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import cancel, retry
from milaan_web.chat.choosing import class_of
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.requests.newsroom import note_stories_meant, stories_found
from milaan_web.context import db, me


def _examples(asked: Asked) -> None:
    add_examples(db(), me())
    stranded = asked.free([check for check in asked.failed if check.error_code == "empty-corpus"])
    asked.turn_to(stranded)
    asked.conversation.collection_id = None
    check_again(db(), me(), stranded, dict.fromkeys(check.id for check in stranded))
    asked.changed()


def _try_example(asked: Asked) -> None:
    add_examples(db(), me())
    options = CheckOptions(priority=Priority.INTERACTIVE)
    asked.turn_to([submit_reading(db(), me(), example_essay(), options)])
    asked.changed(sent=True)


def _stop(asked: Asked) -> None:
    running = asked.free(asked.unfinished)
    for check in running:
        cancel(db(), check)
    asked.note(was_idle=not running)


def _retry(asked: Asked) -> None:
    """What has failed, if anything has. Else all of it, since the corpus may have grown."""
    failed = [check for check in asked.free(asked.failed) if worth_retrying(check)]
    for check in failed:
        retry(db(), check)
    if failed:
        return
    if assignment := class_of(asked):
        assignments.check_again(db(), assignment)
    done = asked.free(asked.done)
    where = {check.id: Search.from_json(check.search).collection_ids for check in done}
    check_again(db(), me(), done, where)


def _delete(asked: Asked) -> None:
    """Only the button that names the document does it."""
    if asked.noted("check_id") is None or len(asked.checks) != 1:
        note_stories_meant(asked)
        return
    check = get_check(db(), me(), asked.checks[0].id, to_change=True)
    submission = db().scalar(select(Submission).filter_by(check_id=check.id))
    assignment = class_of(asked)
    if submission and assignment:
        asked.turn_to([])
        intake.withdraw(db(), assignment, [submission])
    elif asked.free([check]):
        asked.turn_to([])
        delete_checks(db(), [check.id])
    else:
        return
    asked.changed()


RESULT = "chat/answers/result.html"
EXAMPLES = "chat/answers/examples.html"
_change = partial(Request, needs_report=False, changes=True)

REQUESTS = [
    Request("check", lazy_gettext("Check it as a text"), RESULT, about="nothing"),
    _change("retry", lazy_gettext("Try again"), RESULT, act=_retry),
    _change(
        "stop",
        lazy_gettext("Stop"),
        "chat/answers/stopped.html",
        about="all",
        act=_stop,
        waits=False,
    ),
    _change("examples", lazy_gettext("Add the example corpus"), EXAMPLES, "all", act=_examples),
    _change(
        "try-example",
        lazy_gettext("Try it with an example essay"),
        EXAMPLES,
        about="nothing",
        act=_try_example,
    ),
    Request(
        "delete",
        lazy_gettext("Delete a document"),
        "chat/answers/delete.html",
        needs_report=False,
        act=_delete,
        show=lambda asked: {"assignment": class_of(asked), "stories": stories_found(asked)},
    ),
]
