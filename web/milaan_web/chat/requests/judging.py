"""The reviewer's verdict and note."""

from functools import partial

from flask_babel import lazy_gettext

from milaan_store.checks.models import Check
from milaan_store.checks.operations import get_check
from milaan_store.reports.models import Review, Verdict
from milaan_store.reports.reviews import give_verdict
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.understanding.naming import given_words
from milaan_web.context import db, me


def _reviewed(asked: Asked) -> tuple[Check, Review]:
    check = get_check(db(), me(), asked.checks[0].id, to_change=True)
    return check, db().get(Review, check.id, populate_existing=True) or Review(note="")


def _give(verdict: str | None, asked: Asked) -> None:
    check, review = _reviewed(asked)
    asked.note(before=review.verdict, after=verdict, changed=review.verdict != verdict)
    give_verdict(db(), check, verdict)
    _add_note(asked)


def _take_back(asked: Asked) -> None:
    if asked.checks:
        check, review = _reviewed(asked)
        if review.verdict == asked.noted("after"):
            give_verdict(db(), check, asked.noted("before"))
        else:
            asked.note(overtaken=True)
        _remove_note(asked)


def _note_in(asked: Asked) -> str | None:
    return given_words(asked.words) if asked.turn.request == "verdict-note" else asked.reason


def _add_note(asked: Asked) -> None:
    if note := _note_in(asked):
        check, review = _reviewed(asked)
        give_verdict(db(), check, review.verdict, f"{review.note}\n{note}")
        asked.changed()


def _remove_note(asked: Asked) -> None:
    if asked.checks and (note := _note_in(asked)):
        check, review = _reviewed(asked)
        before, _, after = review.note.rpartition(note)
        give_verdict(db(), check, review.verdict, before.rstrip("\n") + after)


TEMPLATE = "chat/answers/verdict.html"
_change = partial(Request, template=TEMPLATE, kind_of="verdict", changes=True, is_personal=True)

REQUESTS = [
    Request(
        "verdict",
        lazy_gettext("Give a verdict"),
        TEMPLATE,
        is_personal=True,
        order=65,
        in_help=True,
    ),
    _change("verdict-note", lazy_gettext("Add a note"), act=_add_note, undo=_remove_note),
    *(
        _change(name, label, act=partial(_give, verdict), undo=_take_back, takes_reason=True)
        for name, label, verdict in (
            ("verdict-fine", lazy_gettext("Verdict: no concern"), Verdict.FINE),
            ("verdict-discuss", lazy_gettext("Verdict: talk to the writer"), Verdict.DISCUSS),
            ("verdict-plagiarism", lazy_gettext("Verdict: plagiarism"), Verdict.PLAGIARISM),
            ("verdict-withdraw", lazy_gettext("Withdraw the verdict"), None),
        )
    ),
]
