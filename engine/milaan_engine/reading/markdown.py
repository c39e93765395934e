"""Markdown with its pictures inside it, as Google Docs exports it."""

import base64
import re

from milaan_engine.reading.plain import decode
from milaan_engine.reading.runs import Body, Run

_PICTURE = re.compile(r"data:image/\w+;base64,([A-Za-z\d+/]{100,}+)=*")


def has_pictures(text: str) -> bool:
    return bool(_PICTURE.search(text))


def markdown_body(data: bytes) -> Body:
    text = decode(data)
    pictures = [base64.b64decode(f"{code}==") for code in _PICTURE.findall(text)]
    return Body([Run(_PICTURE.sub("", text))], pictures)
