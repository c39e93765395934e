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
from milaan_store.classes import assignments, intake, roster
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment
from milaan_store.classes.progress import progress_of
from milaan_store.corpus.models import Collection
from milaan_web.chat.naming import given_name, ideas_beside_names, is_named_in_full
from milaan_web.chat.registry import Asked, Request, register
from milaan_web.classes import pictures
from milaan_web.classes.views import files_of
from milaan_web.context import db, me

CHOICES_SHOWN = 12
GROUPS_SHOWN = 3
# Two files are a comparison; more may be a class.
LEAST_FILES = 3


def _says(asked: Asked, *ideas: str) -> bool:
    names = [assignment.name for assignment in _readable()]
    return not ideas_beside_names(asked.turn.said or "", names).isdisjoint(ideas)


def _readable() -> list[Assignment]:
    return list(db().scalars(assignments.assignments_of(me())))


def _own() -> list[Assignment]:
    return [one for one in _readable() if one.collection.owner_id == me().id]


def _chosen(asked: Asked) -> Assignment | None:
    """The one that a button, or a request to add to it, has picked already."""
    return _named(asked, _own()) if asked.turn.arguments.get("collection_id") else None


def _named(asked: Asked, among: Sequence[Assignment]) -> Assignment | None:
    collection = asked.collection([assignment.collection for assignment in among])
    return next((one for one in among if one.collection is collection), None)


def _in_hand(asked: Asked, among: Sequence[Assignment]) -> Assignment | None:
    """The one that this conversation last spoke of."""
    by_collection = {one.collection_id: one for one in among}
    turns = [turn for turn in asked.conversation.turns if turn.request.startswith("class")]
    spoken = (by_collection.get(turn.arguments.get("collection_id", 0)) for turn in turns[::-1])
    return next(filter(None, spoken), None)


def _choose(asked: Asked) -> Assignment | None:
    """Never a guess: the answer asks which."""
    among = _readable()
    found = (
        _named(asked, among) or _in_hand(asked, among) or (among[0] if len(among) == 1 else None)
    )
    asked.note(collection_id=found and found.collection_id)
    return found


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


def _receiving(asked: Asked, files: Sequence[FileStorage], *, is_template: bool) -> Assignment:
    """Files join an assignment only on clear words: in the wrong one they would match."""
    own, said = _own(), asked.turn.said or ""
    if chosen := _chosen(asked):
        return chosen
    if name := given_name(said):
        same = next((one for one in own if one.name.casefold() == name.casefold()), None)
        return same if same and not _says(asked, "new") else _new_assignment(name)
    if not _says(asked, "new"):
        in_full = [one for one in own if is_named_in_full(said, one.name)]
        if found := _named(asked, in_full):
            return found
        if own and (is_template or _says(asked, "add", "late")):
            if found := _in_hand(asked, own) or _named(asked, own):
                return found
            raise MilaanError(
                gettext(
                    "Which assignment is it for? Add its name, such as “%(name)s”.",
                    name=own[0].name,
                ),
                "invalid",
            )
        if (found := _in_hand(asked, own)) and not progress_of(db(), found).files:
            return found
    return _new_assignment(_name_from([file.filename or "" for file in files]))


def _hand_in(asked: Asked, files: Sequence[FileStorage], *, is_template: bool = False) -> None:
    assignment = _receiving(asked, files, is_template=is_template)
    hand_in = assignments.deliver(db(), assignment, files_of(files), is_template=is_template)
    asked.note(collection_id=assignment.collection_id, hand_in_id=hand_in.id)


def _from_checks(asked: Asked) -> None:
    loose = [check for check in asked.checks if check.collection_id is None]
    if not loose:
        _open(asked)
        return
    assignment = _chosen(asked) or _new_assignment(_name_from([check.name for check in loose]))
    intake.take_in_checks(db(), assignment, loose)
    asked.turn_to([])
    asked.note(collection_id=assignment.collection_id)


def _open(asked: Asked) -> None:
    if _says(asked, "new"):
        name = given_name(asked.turn.said or "")
        asked.note(collection_id=_new_assignment(name).collection_id if name else None)
    else:
        _choose(asked)


def _hide(hidden: bool, asked: Asked) -> None:
    if found := _choose(asked):
        owned = assignments.get_assignment(db(), me(), found.id, to_change=True)
        roster.hide_names(db(), owned, hidden)


def _show(asked: Asked) -> dict[str, Any]:
    among, chosen = _readable(), asked.turn.arguments.get("collection_id")
    assignment = next((one for one in among if one.collection_id == chosen), None)
    if assignment is None:
        return {"choices": [] if _says(asked, "new") else among[:CHOICES_SHOWN]}
    progress = progress_of(db(), assignment)
    context = {"assignment": assignment, "progress": progress, "pending": not progress.is_settled}
    if not progress.is_settled:
        return context
    results = load_results(db(), me(), assignment)
    is_own = assignment.collection.owner_id == me().id
    if is_own and results.rows and not asked.turn.subjects:
        # "Who copied most?", "why?" and the other follow-ups are then about this class.
        asked.turn_to([row.check for row in results.rows])
        asked.note(sent=True)
        db().commit()
    drawn = [(group, pictures.draw(results, group)) for group in results.groups[:GROUPS_SHOWN]]
    return context | {"results": results, "drawn": drawn}


def _is_class(asked: Asked) -> bool:
    return asked.turn.request.startswith("class") and bool(asked.turn.arguments.get("sent"))


def _may_be_class(asked: Asked) -> bool:
    return sum(check.collection_id is None for check in asked.checks) >= LEAST_FILES


_request = partial(
    Request,
    template="classes/answer.html",
    about="nothing",
    needs_report=False,
    show=_show,
    order=75,
)
register(_request("class", lazy_gettext("Check a whole class"), act=_open, take_files=_hand_in))
register(
    _request(
        "class-from-these",
        lazy_gettext("Make these an assignment"),
        about="latest",
        act=_from_checks,
        take_files=_hand_in,
        offered=_may_be_class,
        in_help=False,
    )
)
register(
    _request(
        "class-template",
        lazy_gettext("Set the question paper"),
        act=_open,
        take_files=partial(_hand_in, is_template=True),
        in_help=False,
    )
)
for name, label, act in (
    ("class-groups", lazy_gettext("Who shares text"), _open),
    ("class-rename", lazy_gettext("Correct a name"), _open),
    ("class-hide-names", lazy_gettext("Hide names"), partial(_hide, True)),
    ("class-show-names", lazy_gettext("Show names"), partial(_hide, False)),
):
    offered = _is_class if name == "class-groups" else None
    register(_request(name, label, act=act, offered=offered, in_help=False))
