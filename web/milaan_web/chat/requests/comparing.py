"""Comparing the documents of a conversation with one another."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_store.chat.follow_ups import check_against_each_other, closest_pairs
from milaan_store.checks.models import Check
from milaan_web.chat.receiving import documents_of
from milaan_web.chat.registry import Asked, Request, register
from milaan_web.context import db, me

PAIRS_SHOWN = 5


def _were_compared(checks: list[Check]) -> bool:
    groups = {check.group for check in checks}
    return len(checks) > 1 and len(groups) == 1 and None not in groups


def _compare(asked: Asked) -> None:
    """What was named or last sent together; else the document in hand and the last other one."""
    chosen = [check for check in asked.free(asked.checks) if check.content is not None]
    if _were_compared(chosen):
        return
    readable = [check for check in asked.free(documents_of(asked.conversation)) if check.content]
    if len(chosen) == 1:
        chosen = [check for check in readable if check not in chosen][-1:] + chosen
    elif not asked.turn.arguments.get("named"):
        together = [check for check in readable if check.group == readable[-1].group]
        chosen = together if _were_compared(together) else readable[-2:]
    if len(chosen) > 1 and not _were_compared(chosen):
        chosen = check_against_each_other(db(), me(), chosen)
    asked.turn_to(chosen)


def _show_pairs(asked: Asked) -> dict[str, Any]:
    done = sorted(asked.done, key=lambda check: check.id)
    pairs = [(done[0], done[1])] if len(done) == 2 else closest_pairs(db(), done, PAIRS_SHOWN)
    return {
        "pairs": [
            [
                (asked.report(ours).against(-theirs.id), theirs)
                for ours, theirs in (pair, pair[::-1])
            ]
            for pair in pairs
        ]
    }


def _has_several(asked: Asked) -> bool:
    return len(asked.checks) > 1 or len(documents_of(asked.conversation)) > 1


register(
    Request(
        "compare",
        lazy_gettext("Compare these two"),
        "chat/answers/compare.html",
        needs_report=False,
        act=_compare,
        show=_show_pairs,
        offered=lambda asked: bool(asked.free(asked.checks)) and _has_several(asked),
        order=50,
    )
)
register(
    Request(
        "most",
        lazy_gettext("Who copied most?"),
        "chat/answers/most.html",
        about="all",
        offered=_has_several,
        order=70,
    )
)
