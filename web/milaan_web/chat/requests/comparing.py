"""Comparing the documents of a conversation with one another."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_store.chat import comparisons
from milaan_store.chat.models import Comparison
from milaan_store.checks.models import Check
from milaan_store.jobs.lanes import priority_of_batch
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.subjects import documents_of
from milaan_web.chat.understanding.naming import unusual_words
from milaan_web.context import db, me

PAIRS_SHOWN = 5


def _chosen(asked: Asked) -> list[Check]:
    """What was named or last sent together; else the document in hand and the last other one."""
    chosen = [check for check in asked.checks if check.content]
    readable = [check for check in documents_of(asked.conversation) if check.content]
    if len(chosen) > 1:
        return chosen
    if len(readable) > 2 and len(unusual_words(asked.words)) > (asked.noted("named") or 0):
        # A name is unknown. All pairs are shown, and none is passed off as that one.
        return readable
    return ([check for check in readable if check not in chosen] + chosen)[-2:]


def _compare(asked: Asked) -> None:
    chosen = _chosen(asked)
    if len(chosen) > 1:
        asked.turn_to(chosen)
    if len(chosen) > 1 and not comparisons.were_compared(chosen):
        slowest = min(max(check.priority for check in chosen), Priority.LONG)
        priority = priority_of_batch(slowest, len(chosen))
        enqueue(db(), Comparison(turn_id=asked.turn.id, priority=priority))


def _show_pairs(asked: Asked) -> dict[str, Any]:
    checks = {check.id: check for check in asked.checks if check.content}
    job = comparisons.comparison_of(db(), asked.turn.id)
    if len(checks) < 2 or (job and job.status != "done"):
        return {"count": len(checks), "job": job, "pending": bool(job and not job.is_finished)}
    matches = comparisons.matches_of(db(), asked.turn.id, list(checks.values()))
    pairs = [[*checks]] if len(checks) == 2 else comparisons.closest_pairs(matches, PAIRS_SHOWN)

    def side(ours: int, theirs: int) -> tuple[Any, Check]:
        return comparisons.view(db(), me(), checks[ours], checks[theirs], matches), checks[theirs]

    return {"count": len(checks), "pairs": [[side(a, b), side(b, a)] for a, b in pairs]}


def _has_several(asked: Asked) -> bool:
    return len(asked.checks) > 1 or len(documents_of(asked.conversation)) > 1


REQUESTS = [
    Request(
        "compare",
        lazy_gettext("Compare these two"),
        "chat/answers/compare.html",
        needs_report=False,
        act=_compare,
        show=_show_pairs,
        offered=lambda asked: bool(asked.free(asked.checks)) and _has_several(asked),
        order=50,
        in_help=True,
    ),
    Request(
        "most",
        lazy_gettext("Who copied most?"),
        "chat/answers/most.html",
        about="all",
        offered=_has_several,
        order=70,
        in_help=True,
    ),
]
