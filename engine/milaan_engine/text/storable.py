import re
from contextlib import suppress

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace what a database refuses (NUL, half a surrogate pair), keeping every offset."""
    with suppress(UnicodeEncodeError):
        # Several times faster than the search.
        if "\0" not in text and (text.isascii() or text.encode("utf-16")):
            return text
    return _UNSTORABLE.sub("\ufffd", text)
