"""What an enquiry needs: one report of several files, the pages, a certificate and a referral."""

from typing import Any

from flask_babel import gettext, lazy_gettext

from milaan_store.certificates.operations import issued_by
from milaan_store.checks.operations import delete_checks, get_check
from milaan_store.college import cases
from milaan_store.originals.joining import by_number, check_as_one
from milaan_store.originals.operations import originals_of
from milaan_store.settings import is_college
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.subjects import documents_of
from milaan_web.chat.understanding.naming import given_words
from milaan_web.college.cases import DECISIONS
from milaan_web.context import db, me

MAX_TITLE_LENGTH = 200


def _join(asked: Asked) -> None:
    """Those in hand, or else all that were sent one by one."""
    wholes = {turn.arguments.get("whole") for turn in asked.earlier}
    parts = asked.checks if len(asked.checks) > 1 else asked.free(documents_of(asked.conversation))
    parts = [check for check in parts if check.id not in wholes]
    if len(parts) < 2:
        return
    if all(any(map(str.isdigit, check.name)) and "…" not in check.name for check in parts):
        parts.sort(key=by_number)
    ids, title = [check.id for check in parts], given_words(asked.words) or gettext("Thesis")
    whole = check_as_one(db(), me(), ids, title[:MAX_TITLE_LENGTH])
    asked.turn_to([whole])
    asked.changed(whole=whole.id, parts=ids)


def _parts(asked: Asked) -> list[Any]:
    sent = {check.id: check for check in documents_of(asked.conversation)}
    return [sent[id_] for id_ in asked.noted("parts") or () if id_ in sent]


def _part_again(asked: Asked) -> None:
    wholes = [get_check(db(), me(), check.id, to_change=True).id for check in asked.checks]
    asked.turn_to(_parts(asked))
    delete_checks(db(), wholes)


def _show_certificates(asked: Asked) -> dict[str, Any]:
    issued = issued_by(me()).filter_by(check_id=asked.done[0].id)
    return {"issued": db().scalars(issued).all()}


def _show_referral(asked: Asked) -> dict[str, Any]:
    check = asked.done[0]
    if not is_college() or check.owner_id != me().id:
        return {"check": check}
    return {
        "check": check,
        "case": cases.case_about(db(), check),
        "officers": db().scalars(cases.officers_for(me())).all(),
        "decisions": DECISIONS,
        "most": cases.MAX_LENGTH,
    }


REQUESTS = [
    Request(
        "one-thesis",
        lazy_gettext("Check as one thesis"),
        "chat/answers/thesis.html",
        needs_report=False,
        changes=True,
        act=_join,
        undo=_part_again,
        show=lambda asked: {"joined": _parts(asked)},
        order=72,
        in_help=True,
    ),
    Request(
        "original-pages",
        lazy_gettext("Original pages"),
        "chat/answers/pages.html",
        kind_of="download",
        show=lambda asked: {"originals": originals_of(db(), asked.report().content)},
    ),
    Request(
        "certificate",
        lazy_gettext("Certificate"),
        "certificates/answer.html",
        kind_of="download",
        is_personal=True,
        show=_show_certificates,
        order=81,
        in_help=True,
    ),
    Request(
        "refer",
        lazy_gettext("Refer to an officer"),
        "college/answer.html",
        is_personal=True,
        takes_reason=True,
        show=_show_referral,
    ),
]
