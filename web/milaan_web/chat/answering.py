"""Makes each turn's answer from the present state of what it is about."""

from dataclasses import dataclass
from typing import Any

from flask import render_template
from markupsafe import Markup

from milaan_store.chat.models import Conversation, Turn
from milaan_store.checks.models import Check
from milaan_web.chat.acting import carry_out
from milaan_web.chat.registry import Asked, Request, all_requests
from milaan_web.chat.subjects import doubtful_documents
from milaan_web.language import answering_in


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
    request = all_requests()[asked.turn.request]
    with answering_in(asked.noted("language")):
        template, context = _shown(asked, request)
        html = render_template(
            "chat/answer.html",
            template=template,
            may_undo=request.may_undo(asked),
            asked=asked,
            conversation=asked.conversation,
            **context,
        )
    return Answer(asked.turn, request, asked.checks, Markup(html), context.get("pending", False))


def _shown(asked: Asked, request: Request) -> tuple[str, dict[str, Any]]:
    if asked.noted("undone"):
        return "chat/answers/undone.html", {}
    if asked.turn.waiting or (asked.unfinished and request.waits):
        return "chat/answers/progress.html", {"pending": True}
    if asked.noted("which"):
        return "chat/answers/which.html", {"choices": doubtful_documents(asked)}
    if asked.noted("error") or (request.needs_report and not asked.done):
        return "chat/answers/no_report.html", {}
    return request.template, request.show(asked) if request.show else {}
