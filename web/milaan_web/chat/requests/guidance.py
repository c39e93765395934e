"""Help, and what to say when a message is not understood."""

from typing import Any

from flask_babel import lazy_gettext

from milaan_web.chat.registry import Asked, Request, all_requests, always, register


def _help(_asked: Asked) -> dict[str, Any]:
    listed = [request for request in all_requests().values() if request.in_help]
    return {"requests": listed}


def _unsure(asked: Asked) -> dict[str, Any]:
    guess = asked.turn.arguments.get("guess") or ""
    return {
        "guess": all_requests().get(guess) if guess != "check" else None,
        "is_last": asked.turn is asked.conversation.turns[-1],
    }


for name, show in (("help", _help), ("unsure", _unsure), ("thanks", None)):
    register(
        Request(
            name,
            lazy_gettext("Help"),
            f"chat/answers/{name}.html",
            about="nothing",
            needs_report=False,
            show=show,
            offered=always if name == "help" else None,
            order=1000,
            in_help=False,
        )
    )
