"""E-mail, and a web page or Word document saved as one file (MHTML), which is the same thing."""

import email
import email.policy
from typing import Any

from milaan_engine.reading.html import html_body
from milaan_engine.reading.plain import decode
from milaan_engine.reading.runs import Body, Run


def mime_body(data: bytes) -> Body:
    message = _parsed(data)
    if (main := message.get_body(("html", "plain"))) is None:
        return Body([])
    if main.get_content_subtype() == "plain":
        return Body([Run(decode(_content(main)))])
    addresses = {
        address: part
        for part in message.walk()
        for address in (part["Content-Location"], f"cid:{str(part['Content-ID']).strip('<>')}")
        if address and not part.is_multipart()
    }

    def linked(address: str) -> bytes | None:
        found = (part for own, part in addresses.items() if own.endswith(address.lstrip("./")))
        return next(map(_content, found), None)

    is_letter = "To" in message
    body = html_body(_content(main), linked, whole=is_letter)
    # A letter's distant pictures are logos and trackers.
    body.lacks_pictures &= not is_letter
    return body


def attachments_of(data: bytes) -> dict[str, bytes]:
    message = _parsed(data)
    main = message.get_body(("html", "plain"))
    attachments: dict[str, bytes] = {}
    for number, part in enumerate(_attachments(message, main), 1):
        name = (part.get_filename() or "").replace("\\", "/").rpartition("/")[2].lstrip(".")
        if not name or name in attachments:
            kind = {"rfc822": "eml", "plain": "txt"}.get(subtype := part.get_content_subtype())
            name = f"{number}-{name}" if name else f"{number}.{kind or subtype}"
        attachments[name] = _content(part)
    return attachments


def _attachments(part: Any, main: Any) -> list[Any]:
    if part.get_content_maintype() != "multipart":
        return [] if part is main or "signature" in part.get_content_subtype() else [part]
    found = [one for inner in part.iter_parts() for one in _attachments(inner, main)]
    # The other parts of these are the body's own pictures, or the body in another form.
    is_one = part.get_content_subtype() in ("related", "alternative")
    return [one for one in found if not is_one or _is_file(one)]


def _is_file(part: Any) -> bool:
    return bool(part.is_attachment() or (part.get_filename() and not part["Content-ID"]))


def _parsed(data: bytes) -> Any:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)


def _content(part: Any) -> bytes:
    """Text comes as UTF-8 if its part names another encoding."""
    if part.get_content_maintype() == "message":
        return bytes(part.get_payload(0))
    if part.get_content_maintype() == "text" and part.get_content_charset("us-ascii") not in (
        "us-ascii",
        "unicode",
    ):
        return str(part.get_content()).encode()
    return bytes(part.get_payload(decode=True) or b"")
