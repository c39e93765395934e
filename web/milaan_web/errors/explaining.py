"""The messages of the engine, the store and the worker, which are stored in English, in Hindi.

`hi.po` holds them under the context "detail". There `{name}` stands for any words, which are kept,
and `{cause}` for a further message.
"""

import re
from functools import cache

from milaan_web.errors.causes import CAUSES
from milaan_web.language import current_language
from milaan_web.translations import merged_catalogue

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A message may quote a request's own words, of any length.
_LONGEST = 600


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
    """The Hindi for each English message. Of two that fit, the first is taken."""
    return {str(one.id): str(one.string) for one in merged_catalogue() if one.context == "detail"}


@cache
def _pattern(english: str) -> re.Pattern[str]:
    parts = PLACEHOLDER.split(english)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [f"(?P<{name}>.+?)" for name in parts[1::2]]
    return re.compile("".join(parts))


def _in_hindi(message: str) -> str | None:
    if len(message) > _LONGEST:
        return None
    for english, hindi in details().items():
        if found := _pattern(english).fullmatch(message):
            words = found.groupdict()
            if "cause" in words:
                words["cause"] = _in_hindi(words["cause"])
            return hindi.format_map(words) if all(words.values()) else None
    return None
