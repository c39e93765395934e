"""Who may send work to an assignment, and who may search it: hand-in, the pool and sharing."""

from datetime import datetime
from functools import partial
from typing import Any

import regex
from flask_babel import lazy_gettext

from milaan_store.classes.models import Assignment
from milaan_store.corpus.access import readable_collections
from milaan_store.hand_in import links
from milaan_web.chat.choosing import choose_class, own_classes
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.requests.classes import CHOICES_SHOWN, require_class
from milaan_web.chat.understanding.naming import given_words, numbers_in, unusual_words, without
from milaan_web.context import db, me
from milaan_web.hand_in.teacher import class_link, shown_terms, terms_of

_TERMS = regex.compile(
    r"(?i)\b(?:until|till|after|tomorrow|tonight|midnight|noon|evening|morning|next|week|\w+day"
    r"|attempts?|reports?|list|tak|kal|baad|baje|raat|shaam|तक|कल|बाद|बजे|रात|शाम|\w+(?:वार|[vw]aa?r))\b"
    r"|\b(?:set|change|extend|move|allow|renew|badh|badal|badl|बढ|ब\u095d|बदल)"
)


def _choose(asked: Asked) -> Assignment | None:
    """None too where the words hold a time, a term or a name that it would not heed."""
    assignment = choose_class(asked, to_change=True)
    rest = without(asked.words, assignment.name) if assignment else ""
    asked.note(is_unclear=bool(_TERMS.search(rest) or numbers_in(rest) or unusual_words(rest)))
    return None if asked.noted("is_unclear") else assignment


def _note_terms(asked: Asked) -> None:
    _choose(asked)


def _open(asked: Asked) -> None:
    if assignment := _choose(asked):
        link = links.link_of(db(), assignment)
        if link is None or not link.takes_work:
            passed = link.closes_at if link and link.has_run_out else None
            asked.changed(passed=passed and passed.isoformat())
            closes_at = link.closes_at if link and not passed else None
            links.open_link(db(), assignment, closes_at=closes_at)
            asked.note(terms=shown_terms(class_link(assignment)))


def _is_overtaken(asked: Asked) -> bool:
    """Terms that were set since then stay."""
    asked.note(overtaken=shown_terms(class_link(require_class(asked))) != asked.noted("terms"))
    return asked.noted("overtaken")


def _unopen(asked: Asked) -> None:
    if _is_overtaken(asked):
        return
    assignment = require_class(asked)
    links.close_link(db(), assignment)
    if asked.noted("passed") and (link := links.link_of(db(), assignment)) and not link.closes_at:
        link.closes_at = datetime.fromisoformat(asked.noted("passed"))


def _close(asked: Asked) -> None:
    assignment = _choose(asked)
    if assignment and (link := links.link_of(db(), assignment)) and link.takes_work:
        links.close_link(db(), assignment)
        asked.changed(terms=shown_terms(class_link(assignment)))


def _unclose(asked: Asked) -> None:
    if not _is_overtaken(asked):
        links.open_link(db(), require_class(asked))


def _show(asked: Asked) -> dict[str, Any]:
    own = own_classes()
    assignment = next((c for c in own if c.collection_id == asked.noted("collection_id")), None)
    if assignment is None:
        return {"choices": own[:CHOICES_SHOWN]}
    return {"assignment": assignment, "typed_course": given_words(asked.words)} | terms_of(
        assignment
    )


def _show_settings(asked: Asked) -> dict[str, Any]:
    """Of the collection that is named, or else of all; those last spoken of come first."""
    own = [one for one in readable_collections(db(), me()) if one.owner_id == me().id]
    by_id = {one.id: one for one in own}
    spoken = (by_id.get(turn.arguments.get("collection_id", 0)) for turn in asked.earlier)
    named = asked.collection(own)
    listed = [named] if named else dict.fromkeys([*filter(None, spoken), *own])
    return {"collections": list(listed)[:CHOICES_SHOWN]}


_request = partial(
    Request, template="hand_in/answer.html", about="nothing", needs_report=False, order=76
)
_change = partial(_request, kind_of="class-link", changes=True, show=_show)

REQUESTS = [
    _request("class-link", lazy_gettext("Hand-in link"), act=_note_terms, show=_show, in_help=True),
    _change("class-open", lazy_gettext("Open hand-in"), act=_open, undo=_unopen),
    _change("class-close", lazy_gettext("Close hand-in now"), act=_close, undo=_unclose),
    _request(
        "class-pool",
        lazy_gettext("Pool"),
        template="college/pool_answer.html",
        act=_note_terms,
        show=_show,
    ),
    _request(
        "settings",
        lazy_gettext("Rename or share"),
        template="chat/answers/settings.html",
        show=_show_settings,
    ),
]
