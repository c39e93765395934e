"""A whole class: making an assignment, adding late files, and asking about it."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from flask_babel import gettext, lazy_gettext
from sqlalchemy import select
from werkzeug.datastructures import FileStorage

from milaan_engine.errors import MilaanError
from milaan_engine.text.skeletons import folds
from milaan_store.classes import assignments, corrections, intake, question_paper, receipts
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment, Change
from milaan_store.classes.progress import progress_of
from milaan_store.corpus.models import Collection
from milaan_web.chat.choosing import (
    choose_class,
    class_in_hand,
    class_named,
    own_classes,
    readable_classes,
)
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.subjects import turn_to_class
from milaan_web.chat.understanding.naming import given_words, named_in
from milaan_web.classes import pictures
from milaan_web.classes.views import files_of
from milaan_web.context import db, me

CHOICES_SHOWN = 12
GROUPS_SHOWN = 3
# Two files are a comparison; more may be a class.
LEAST_FILES = 3
_A_CLASS = set(folds("assignment class kaksha असाइनमेंट कक्षा क्लास"))


def require_class(asked: Asked) -> Assignment:
    if assignment := choose_class(asked, to_change=True):
        return assignment
    own = own_classes()
    if own:
        raise _which(own)
    raise MilaanError(gettext("You have no assignment yet."), "not-found")


def _which(own: Sequence[Assignment]) -> MilaanError:
    which = gettext(
        "Which assignment is it for? Add its name, such as “%(name)s”.", name=own[0].name
    )
    return MilaanError(which, "invalid")


def _new_assignment(name: str) -> Assignment:
    taken = set(db().scalars(select(Collection.name).filter_by(owner_id=me().id)))
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return assignments.create_assignment(db(), me(), next(n for n in names if n not in taken))


def _name_from(paths: Sequence[str]) -> str:
    """After the one ZIP or export that all came out of. An essay's own name may be a student's."""
    if len(paths) == 1 and not paths[0].lower().endswith((".zip", ".csv", ".xlsx", ".xls", ".ods")):
        return gettext("Assignment")
    tops = {PurePosixPath(path.partition("/")[0].partition(":")[0]).stem.strip() for path in paths}
    return (tops.pop()[:150] if len(tops) == 1 else "") or gettext("Assignment")


def _receiving(asked: Asked, paths: Sequence[str]) -> Assignment:
    """Files join an assignment only on clear words: in the wrong one they would match."""
    own, request, name = own_classes(), asked.turn.request, given_words(asked.words)
    if asked.noted("collection_id") and (chosen := class_named(asked, own)):
        return chosen
    if request == "class-new":
        return _new_assignment(name or _name_from(paths))
    if (at := named_in(name or asked.words, [one.name for one in own], in_full=True)) is not None:
        return own[at]
    in_hand = class_in_hand(asked, own)
    if own and not name and request in ("class-add", "class-template"):
        if found := in_hand or class_named(asked, own):
            return found
        raise _which(own)
    if in_hand and not name and not progress_of(db(), in_hand).files:
        return in_hand
    return _new_assignment(name or _name_from(paths))


def _checked_instead(words: str) -> tuple[str, dict[str, int]] | None:
    """A late file is no reason to make a first assignment, which has no Undo."""
    is_meant = own_classes() or given_words(words) or not _A_CLASS.isdisjoint(folds(words))
    return None if is_meant else ("check", {})


def _hand_in(asked: Asked, files: Sequence[FileStorage]) -> None:
    assignment = _receiving(asked, [file.filename or "" for file in files])
    is_template = asked.turn.request == "class-template"
    hand_in = assignments.deliver(db(), assignment, files_of(files), is_template=is_template)
    asked.changed(collection_id=assignment.collection_id, hand_in_id=hand_in.id)


def _from_checks(asked: Asked) -> None:
    loose = [c for c in asked.checks if c.collection_id is None and c.origin_id is None]
    if loose:
        assignment = _receiving(asked, [check.name for check in loose])
        hand_in = intake.take_in_checks(db(), assignment, loose)
        asked.changed(collection_id=assignment.collection_id, hand_in_id=hand_in.id)
    else:
        _open(asked)
    asked.turn_to([])


def _open(asked: Asked) -> None:
    choose_class(asked)


def _create(asked: Asked) -> None:
    if name := given_words(asked.words):
        asked.changed(collection_id=_new_assignment(name).collection_id)


def _show(asked: Asked) -> dict[str, Any]:
    among, chosen = readable_classes(), asked.turn.arguments.get("collection_id")
    assignment = next((one for one in among if one.collection_id == chosen), None)
    if assignment is None:
        return {"choices": [] if asked.turn.request == "class-new" else among[:CHOICES_SHOWN]}
    progress = progress_of(db(), assignment)
    context = {"assignment": assignment, "progress": progress, "pending": not progress.is_settled}
    if not progress.is_settled:
        return context
    results = load_results(db(), me(), assignment)
    is_own = assignment.collection.owner_id == me().id
    if is_own and results.rows and not asked.turn.subjects:
        turn_to_class(asked, assignment)
        db().commit()
    drawn = [(group, pictures.draw(results, group)) for group in results.groups[:GROUPS_SHOWN]]
    context |= {"results": results, "drawn": drawn, "is_own": is_own}
    if is_own and (upload := db().scalar(receipts.uploads_of(assignment).limit(1))):
        is_asked_for = asked.turn.request == "class-receipt"
        context["receipt"] = receipts.receipt_of(db(), assignment, upload) if is_asked_for else None
    if is_own and asked.turn.request == "class-template":
        context["templates"] = question_paper.template_names(db(), assignment)
    if is_own and asked.noted("change_id"):
        made = corrections.changes_of(assignment).where(Change.id == asked.noted("change_id"))
        context["change"] = db().scalar(made)
    return context


def _is_class(asked: Asked) -> bool:
    return asked.turn.request.startswith("class") and bool(asked.turn.arguments.get("sent"))


def _may_be_class(asked: Asked) -> bool:
    return sum(check.collection_id is None for check in asked.checks) >= LEAST_FILES


class_request = partial(
    Request,
    template="classes/answer.html",
    about="nothing",
    needs_report=False,
    show=_show,
    order=75,
)
_handing_in = partial(class_request, changes=True, take_files=_hand_in)

REQUESTS = [
    class_request(
        "class", lazy_gettext("Check a whole class"), act=_open, take_files=_hand_in, in_help=True
    ),
    _handing_in("class-new", lazy_gettext("New assignment"), kind_of="class", act=_create),
    _handing_in(
        "class-add",
        lazy_gettext("Add this to the assignment"),
        about="latest",
        kind_of="class",
        act=_from_checks,
        instead=_checked_instead,
    ),
    _handing_in(
        "class-from-these",
        lazy_gettext("Make these an assignment"),
        about="latest",
        act=_from_checks,
        offered=_may_be_class,
    ),
    _handing_in("class-template", lazy_gettext("Set the question paper"), act=_open),
    class_request("class-groups", lazy_gettext("Who shares text"), act=_open, offered=_is_class),
]
