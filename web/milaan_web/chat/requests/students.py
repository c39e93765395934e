"""Who is who in a class: names, corrections, receipts and the class list."""

from collections.abc import Callable, Sequence
from functools import partial

import regex
from flask_babel import lazy_gettext
from werkzeug.datastructures import FileStorage

from milaan_store.classes import corrections, roster
from milaan_store.classes.class_list import set_class_list
from milaan_store.classes.models import Assignment, Change, Submission
from milaan_web.chat.choosing import choose_class
from milaan_web.chat.registry import Asked
from milaan_web.chat.requests.classes import class_request, require_class
from milaan_web.chat.understanding.naming import mentions, unusual_words
from milaan_web.context import db

_NEW_NAME = regex.compile(
    r"""(?P<rest>.+)\b(?:to|as|should\ be)\s+["“]?(?P<name>.+?)["”]?(?:\s+(?:please|pls))?[.\s]*$
    |(?P<rest>.+)(?:नाम|\bnaam)\s+(?:(?:बदलकर|बदल\ के|badal\ ?(?:ke|kar))\s+)?
        ["“]?(?P<name>.+?)["”]?\s+(?:कर|रख|kar|kr|rakh|कीजिए|kijiye)""",
    regex.IGNORECASE | regex.VERBOSE,
)


def _hide(hidden: bool, asked: Asked) -> None:
    if (assignment := choose_class(asked, to_change=True)) and assignment.names_hidden != hidden:
        roster.hide_names(db(), assignment, hidden)
        asked.changed()


def _unhide(hidden: bool, asked: Asked) -> None:
    roster.hide_names(db(), require_class(asked), not hidden)


def _students(assignment: Assignment, words: str) -> list[list[list[Submission]]]:
    """For each name in the words, the students who fit it, each with her files."""
    files: dict[int, list[Submission]] = {}
    for one in roster.submissions_of(db(), assignment):
        files.setdefault(one.code, []).append(one)
    students = list(files.values())
    names = [roster.shown_name(assignment, own[0]) for own in students]
    return [[students[at] for at in fit] for fit in mentions(words, names)]


def _rename(assignment: Assignment, words: str) -> Change | None:
    given = _NEW_NAME.match(words)
    if not given or not unusual_words(given["name"]):
        return None
    match _students(assignment, given["rest"]):
        case [[files]]:
            return corrections.rename(db(), assignment, files[0], given["name"])
    return None


def _join(assignment: Assignment, words: str) -> Change | None:
    match _students(assignment, words):
        case [[one], [other]] | [[one, other]]:
            return corrections.answer(db(), assignment, [(one[0].id, other[0].id)], True)
    return None


def _split(assignment: Assignment, words: str) -> Change | None:
    match _students(assignment, words):
        case [[[first, second]]] | [[[first, *_]], [[second, *_]]] | [[[first, *_], [second, *_]]]:
            return corrections.answer(db(), assignment, [(first.id, second.id)], False)
    return None


def _correct(correction: Callable[[Assignment, str], Change | None], asked: Asked) -> None:
    """Where the words leave any doubt, the answer leads to the class's table instead."""
    assignment = choose_class(asked, to_change=True)
    if assignment and (change := correction(assignment, asked.words)):
        db().flush()
        asked.changed(change_id=change.id)


def _uncorrect(asked: Asked) -> None:
    assignment = require_class(asked)
    change = corrections.get_change(db(), assignment, asked.noted("change_id"))
    corrections.undo(db(), assignment, change)


def _set_list(asked: Asked, files: Sequence[FileStorage]) -> None:
    set_class_list(db(), require_class(asked), files[0].stream)
    asked.changed()


def _open(asked: Asked) -> None:
    choose_class(asked, to_change=True)


REQUESTS = [
    *(
        class_request(
            name, label, changes=True, act=partial(_hide, hidden), undo=partial(_unhide, hidden)
        )
        for name, label, hidden in (
            ("class-hide-names", lazy_gettext("Hide names"), True),
            ("class-show-names", lazy_gettext("Show names"), False),
        )
    ),
    *(
        class_request(name, label, changes=True, act=partial(_correct, correction), undo=_uncorrect)
        for name, label, correction in (
            ("class-rename", lazy_gettext("Correct a name"), _rename),
            ("class-join", lazy_gettext("Join two students"), _join),
            ("class-split", lazy_gettext("Tell two students apart"), _split),
        )
    ),
    class_request("class-questions", lazy_gettext("The same student?"), act=_open),
    class_request("class-receipt", lazy_gettext("Show the receipt"), act=_open),
    class_request(
        "class-list", lazy_gettext("Who has not handed in?"), act=_open, take_files=_set_list
    ),
]
