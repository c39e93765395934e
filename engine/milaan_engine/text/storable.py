import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace what a database refuses (NUL, half a surrogate pair), keeping every offset."""
    return _UNSTORABLE.sub("\ufffd", text)
