"""Carries out the requests that wait, each once."""

from flask import g

from milaan_engine.errors import MilaanError
from milaan_store.chat.models import Conversation
from milaan_store.chat.operations import claim_waiting
from milaan_web.chat.registry import Asked, all_requests
from milaan_web.chat.subjects import follow_references, gather_class, inherit
from milaan_web.context import db
from milaan_web.language import answering_in


def carry_out(conversation: Conversation) -> None:
    """Acts on each waiting request whose checks have finished. Commits."""
    for turn in [turn for turn in conversation.turns if turn.waiting]:
        asked, request = Asked(conversation, turn), all_requests()[turn.request]
        if request.is_of_reports and not gather_class(asked):
            continue
        if (asked.unfinished and request.waits) or not claim_waiting(db(), turn):
            continue
        try:
            with answering_in(asked.noted("language")):
                # Only now are the names in a ZIP known, and what the request before was about.
                inherit(asked, request)
                is_clear = follow_references(asked, request)
                if is_clear and request.act and (asked.done or not request.needs_report):
                    request.act(asked)
        except MilaanError as error:
            db().rollback()
            turn.waiting = False
            asked.note(error=[error.code, error.message])
        db().commit()
        db().expire_all()
        g.pop("chat_reports", None)
    # A claim that was lost still holds SQLite's write lock.
    db().commit()
