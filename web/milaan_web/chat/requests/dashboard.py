"""The dashboard's main figures, in the chat."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_store.dashboard.figures import figures_of
from milaan_store.dashboard.health import health_of
from milaan_store.dashboard.selection import Selection
from milaan_web.chat.registry import Asked, Request
from milaan_web.context import db, me


def _show(asked: Asked) -> dict[str, Any]:
    selection = Selection(me(), asked.collection())
    return {
        "selection": selection,
        "figures": figures_of(db(), selection),
        "health": health_of(db(), me()),
    }


REQUESTS = [
    Request(
        "dashboard",
        lazy_gettext("Dashboard"),
        "dashboard/answer.html",
        about="nothing",
        needs_report=False,
        show=_show,
        order=90,
        in_help=True,
    ),
]
