"""The messages of the engine, the store and the worker, which are English, in Hindi.

A `hi.po` holds each under the context "detail": a `Worded` one by its wording, any other whole.
"""

from functools import cache

from milaan_engine.errors import Worded
from milaan_web.errors.causes import CAUSES
from milaan_web.language import current_language
from milaan_web.translations import merged_catalogue


def explain(code: str | None, message: str) -> str:
    """A `MilaanError` for the viewer. Where its very message has no Hindi, its code has."""
    # A view may have raised it in Hindi already.
    if current_language() == "en" or message.endswith("।"):
        return message
    return _in_hindi(message) or f"{CAUSES.get(code or '', CAUSES['error'])} ({message})"


def translated(message: str) -> str:
    """In the viewer's language, if there is a translation."""
    return message if current_language() == "en" else _in_hindi(message) or message


@cache
def details() -> dict[str, str]:
    """The Hindi for each English wording."""
    return {str(one.id): str(one.string) for one in merged_catalogue() if one.context == "detail"}


def _in_hindi(message: str) -> str | None:
    if not isinstance(message, Worded):
        return details().get(message)
    values = {
        name: _in_hindi(value) if name == "cause" or isinstance(value, Worded) else value
        for name, value in message.values.items()
    }
    hindi = details().get(message.wording)
    return hindi.format_map(values) if hindi and None not in values.values() else None
