"""One Undo takes back one change."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_store.chat.operations import claim_waiting
from milaan_web.chat.registry import Asked, Request, all_requests
from milaan_web.context import db


def _undo(asked: Asked) -> None:
    """That of its button, or else the last. It never reaches past one that it cannot take back."""
    answered = [turn for turn in asked.earlier if turn.id == asked.noted("answers")]
    pressed = [turn for turn in answered if "changed" in turn.arguments]
    waiting = [
        turn for turn in asked.earlier if turn.waiting and all_requests()[turn.request].changes
    ]
    if waiting and not pressed and claim_waiting(db(), waiting[0]):
        # It is still to be made, once a check has finished.
        Asked(asked.conversation, waiting[0]).note(undone=True)
        asked.note(of=waiting[0].request, done=True)
        return
    turns = pressed or asked.earlier
    standing = (t for t in turns if t.arguments.get("changed") and not t.arguments.get("undone"))
    if (turn := next(standing, None)) is None:
        return
    change = Asked(asked.conversation, turn)
    asked.note(of=turn.request)
    request = all_requests()[turn.request]
    if request.undo and request.may_undo(change):
        request.undo(change)
        change.note(undone=True)
        asked.note(done=True, overtaken=change.noted("overtaken"))
        asked.turn_to(change.checks)


def _show(asked: Asked) -> dict[str, Any]:
    return {"undone": all_requests().get(asked.noted("of"))}


REQUESTS = [
    Request(
        "undo",
        lazy_gettext("Undo"),
        "chat/answers/undo.html",
        about="nothing",
        needs_report=False,
        kind_of="reset",
        changes=True,
        act=_undo,
        show=_show,
    ),
]
