"""Help, what Milaan does not do, and what to say when a message is not understood."""

from functools import partial
from typing import Any

from flask_babel import lazy_gettext

from milaan_web.chat.registry import Asked, Request, all_requests, always


def _help(_asked: Asked) -> dict[str, Any]:
    listed = [request for request in all_requests().values() if request.in_help]
    return {"requests": listed}


_request = partial(Request, about="nothing", needs_report=False, order=1000)
_HELP = lazy_gettext("Help")

REQUESTS = [
    _request("help", _HELP, "chat/answers/help.html", show=_help, offered=always),
    _request("how-to", lazy_gettext("How is it done?"), "chat/answers/how_to.html", kind_of="help"),
    _request("unsure", _HELP, "chat/answers/unsure.html"),
    _request("thanks", lazy_gettext("Thank you"), "chat/answers/thanks.html"),
    _request("leave", lazy_gettext("Leave it as it is"), "chat/answers/leave.html"),
    *(
        _request(name, label, "chat/answers/cannot.html", kind_of="cannot")
        for name, label in (
            ("cannot", lazy_gettext("Mark, correct or rewrite it")),
            ("cannot-machine", lazy_gettext("Did a machine write it?")),
        )
    ),
]
