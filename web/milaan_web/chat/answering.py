"""Makes each turn's answer from the present state of what it is about."""

from dataclasses import dataclass
from typing import Any

from flask import render_template
from markupsafe import Markup

from milaan_store.chat.models import Conversation, Turn
from milaan_store.checks.models import Check
from milaan_web.chat.receiving import carry_out
from milaan_web.chat.registry import Asked, Request, all_requests


@dataclass(frozen=True)
class Answer:
    turn: Turn
    request: Request
    checks: list[Check]
    html: Markup
    pending: bool


@dataclass(frozen=True)
class Thread:
    answers: list[Answer]
    suggestions: list[Request]

    @property
    def pending(self) -> bool:
        return any(answer.pending for answer in self.answers)


def thread_of(conversation: Conversation, first_turn: int = 0) -> Thread:
    """The answers from the turn with this id on."""
    carry_out(conversation)
    turns = [Asked(conversation, turn) for turn in conversation.turns]
    answers = [_answer(asked) for asked in turns if asked.turn.id >= first_turn]
    latest = next((asked for asked in reversed(turns) if asked.turn.subjects), None)
    if latest is None or latest.unfinished or not latest.done:
        return Thread(answers, [])
    asked_last = turns[-1].turn.request
    offered = [
        request
        for request in all_requests().values()
        if request.offered and request.name != asked_last and request.offered(latest)
    ]
    return Thread(answers, [] if asked_last == "help" else offered)


def _answer(asked: Asked) -> Answer:
    turn, request = asked.turn, all_requests()[asked.turn.request]
    context: dict[str, Any] = {}
    if turn.waiting or (asked.unfinished and request.waits):
        template, context = "chat/answers/progress.html", {"pending": True}
    elif "error" in turn.arguments or (request.needs_report and not asked.done):
        template = "chat/answers/no_report.html"
    else:
        template, context = request.template, request.show(asked) if request.show else {}
    html = render_template(template, asked=asked, conversation=asked.conversation, **context)
    return Answer(turn, request, asked.checks, Markup(html), context.get("pending", False))
