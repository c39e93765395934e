"""Share links."""

import hmac
import math
import secrets
from fractions import Fraction
from typing import Any

import regex
from flask import current_app
from flask_babel import lazy_gettext

from milaan_store.checks.operations import get_check
from milaan_store.reports import sharing
from milaan_store.reports.models import ShareLink
from milaan_web.addresses import link_to
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.understanding.naming import numbers_in
from milaan_web.context import db, me

_DAYS_IN: dict[regex.Pattern[str], Fraction | int] = {
    regex.compile(r"(?i)\b(?:days?|din|dino)\b|दिन"): 1,
    regex.compile(r"(?i)\b(?:weeks?|haft[ae])\b|हफ़?्त|सप्ताह"): 7,
    regex.compile(r"(?i)\b(?:months?|mahin[ae])\b|महीन"): 30,
    regex.compile(r"(?i)\b(?:years?|saal|साल|वर्ष)\b"): 365,
    regex.compile(r"(?i)\b(?:hours?|hrs|ghant[ae])\b|घंट|घण्ट"): Fraction(1, 24),
}


def _secret(asked: Asked) -> str:
    """An answer is made whenever it is shown, and a link's secret is never stored."""
    key = str(current_app.secret_key).encode()
    return hmac.new(key, f"share {asked.noted('nonce')}".encode(), "sha256").hexdigest()


def _days(asked: Asked) -> int:
    if asked.noted("number") is not None:
        return asked.noted("number")
    for unit, days in _DAYS_IN.items():
        if found := unit.search(asked.words):
            before = " ".join(asked.words[: found.start()].split()[-1:])
            count = numbers_in(before) or [2 if before in ("two", "do", "दो") else 1]
            return math.ceil(days * count[0])
    return sharing.DEFAULT_DAYS


def _links(asked: Asked) -> list[ShareLink]:
    return [link for check in asked.checks for link in db().scalars(sharing.live_links(check))]


def _share(asked: Asked) -> None:
    report = asked.report(get_check(db(), me(), asked.done[0].id, to_change=True))
    asked.note(nonce=secrets.token_hex(16))
    link, _ = sharing.create_link(db(), report, _days(asked), _secret(asked))
    asked.changed(link=link.id)


def _revoke(asked: Asked) -> None:
    """The turn's own link, or else all of the report's."""
    links = [link for link in _links(asked) if asked.noted("link") in (None, link.id)]
    for link in links:
        sharing.revoke_link(db(), get_check(db(), me(), link.check_id, to_change=True), link.id)
    asked.note(revoked=len(links), changed=bool(links))


def _show(asked: Asked) -> dict[str, Any]:
    link = next((link for link in _links(asked) if link.id == asked.noted("link")), None)
    return {"link": link, "url": link_to("reports.shared", token=_secret(asked))}


TEMPLATE = "chat/answers/share.html"

REQUESTS = [
    Request(
        "share",
        lazy_gettext("Make a share link"),
        TEMPLATE,
        changes=True,
        is_personal=True,
        act=_share,
        undo=_revoke,
        show=_show,
        order=82,
        in_help=True,
        explanation=lazy_gettext(
            "A share link shows one report to anyone who has it, "
            "without your verdict or other students' names."
        ),
    ),
    Request(
        "unshare",
        lazy_gettext("Revoke the share links"),
        TEMPLATE,
        kind_of="share",
        changes=True,
        is_personal=True,
        act=_revoke,
    ),
]
