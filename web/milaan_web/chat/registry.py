"""How a feature teaches the chat a request.

Add it to the `REQUESTS` of one of the `MODULES`, with a template for its answer and example
messages in `fitting/chat/messages`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal

from flask import g
from flask_babel import LazyString
from werkzeug.datastructures import FileStorage

from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.chat.operations import checks_about
from milaan_store.checks.models import Check
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Status
from milaan_store.reports.building import Report, build_report
from milaan_web.chat.understanding.naming import named_in, split_reason
from milaan_web.context import db, me

# In `requests`. They are named and not imported, since they build on this module.
MODULES = [
    "asking",
    "checking",
    "classes",
    "comparing",
    "dashboard",
    "newsroom",
    "desk",
    "excluding",
    "guidance",
    "handing_in",
    "judging",
    "keeping",
    "searching",
    "sharing",
    "students",
    "theses",
    "undoing",
    "web",
]


@dataclass
class Asked:
    """One turn, with what it is about."""

    conversation: Conversation
    turn: Turn

    @cached_property
    def checks(self) -> list[Check]:
        return checks_about(db(), me(), [self.turn]) if self.turn.subjects else []

    @property
    def earlier(self) -> list[Turn]:
        """The latest first."""
        return [turn for turn in reversed(self.conversation.turns) if turn.id < self.turn.id]

    @property
    def _typed(self) -> tuple[str, str]:
        turns = [self.turn, *(turn for turn in self.earlier if turn.id == self.noted("words_of"))]
        said = turns[-1].said or ""
        return split_reason(said) if all_requests()[self.turn.request].takes_reason else (said, "")

    @property
    def words(self) -> str:
        """What was typed: in this turn, or in the one whose question its button answers."""
        return self._typed[0]

    @property
    def reason(self) -> str:
        return self._typed[1]

    def noted(self, name: str) -> Any:
        return self.turn.arguments.get(name)

    @property
    def done(self) -> list[Check]:
        """The checks that have a report, the most similar first."""
        done = [check for check in self.checks if check.status == Status.DONE]
        return sorted(done, key=lambda check: -(check.similarity or 0))

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == Status.FAILED]

    @property
    def unfinished(self) -> list[Check]:
        return [check for check in self.checks if not check.is_finished]

    @property
    def is_one_of_several(self) -> bool:
        known = {one.check_id for turn in self.earlier for one in turn.subjects}
        return bool(self.noted("named") or known - {check.id for check in self.checks})

    def free(self, checks: Sequence[Check]) -> list[Check]:
        """Those that the chat may stop, run again or copy: not another's, and not a class's."""
        return [check for check in checks if check.owner_id == me().id and not check.collection_id]

    def report(self, check: Check | None = None) -> Report:
        """By default, of the most similar check. Turns about one check share the work."""
        check = check or self.done[0]
        reports = g.setdefault("chat_reports", {})
        if check.id not in reports:
            reports[check.id] = build_report(db(), me(), check)
        return reports[check.id]

    def collection(self, among: Sequence[Collection] | None = None) -> Collection | None:
        """The one that the button or the message names."""
        among = readable_collections(db(), me()) if among is None else among
        if chosen := self.turn.arguments.get("collection_id"):
            return next((collection for collection in among if collection.id == chosen), None)
        at = named_in(self.words, [collection.name for collection in among])
        return None if at is None else among[at]

    def note(self, **arguments: Any) -> None:
        """Keep ids and numbers for the answer. Never a document's words."""
        self.turn.arguments = self.turn.arguments | arguments

    def changed(self, **arguments: Any) -> None:
        """Something is stored differently now. The arguments are what `Request.undo` needs."""
        self.note(changed=True, **arguments)

    def turn_to(self, checks: Sequence[Check]) -> None:
        """Make the turn, and so the follow-ups after it, about these checks."""
        self.turn.subjects.clear()
        db().flush()
        self.turn.subjects.extend(
            Subject(check_id=check.id, with_siblings=False) for check in checks
        )
        self.checks = list(checks)


@dataclass(frozen=True)
class Request:
    name: str
    # On its button, and in the user's bubble once that is pressed.
    label: LazyString
    # Gets `asked`, and whatever `show` returns.
    template: str
    # The checks last spoken of, every check of the conversation, or none.
    about: Literal["latest", "all", "nothing"] = "latest"
    # Without a finished report to speak of, the chat says so instead of answering.
    needs_report: bool = True
    # The wider request that this is one way of making, and whose name the API gives it.
    kind_of: str | None = None
    # It changes what is stored. So it takes surer words, and a question never makes it.
    changes: bool = False
    # A judgement or a disclosure: it takes one document, and never one that came with it unread.
    is_personal: bool = False
    # A name or "the second one" in its message may be a source's or a passage's.
    points_at: Literal["document", "source", "passage"] = "document"
    # What follows "because" is `Asked.reason`, and refers to no document or source.
    takes_reason: bool = False
    # Runs once, when the checks that it is about have finished. The chat commits.
    act: Callable[[Asked], None] | None = None
    # Takes back what `act` told `Asked.changed`, and nothing else.
    undo: Callable[[Asked], None] | None = None
    # The request to make instead, given the message's words.
    instead: Callable[[str], tuple[str, dict[str, int]] | None] | None = None
    # False for a request that is about checks in progress, and cannot wait for them.
    waits: bool = True
    # Runs whenever the answer is shown. Return `pending=True` to be shown again soon.
    show: Callable[[Asked], dict[str, Any]] | None = None
    # Takes the files that came with it to where they are checked. Else the chat checks them first.
    take_files: Callable[[Asked, Sequence[FileStorage]], None] | None = None
    # Whether to offer its button, given the latest turn that is about a report.
    offered: Callable[[Asked], bool] | None = None
    # Buttons are offered, and listed by "help", in this order.
    order: int = 100
    in_help: bool = False
    # What it does, for someone who asks about it.
    explanation: LazyString | None = None

    @property
    def family(self) -> str:
        return self.kind_of or self.name

    def may_undo(self, asked: Asked) -> bool:
        """Files that a request took elsewhere are deleted there."""
        is_standing = asked.noted("changed") and not asked.noted("undone")
        return bool(self.undo and is_standing and not asked.noted("imports"))

    @property
    def is_of_reports(self) -> bool:
        return self.about != "nothing" and (self.needs_report or self.name == "compare")

    @property
    def may_be_of_a_class(self) -> bool:
        """Else a class that it names is where to search, where to add, or a source."""
        return self.is_of_reports and self.family != "exclude-source"

    @property
    def keeps_files(self) -> bool:
        return self.take_files is not None


@cache
def all_requests() -> dict[str, Request]:
    modules = (import_module(f"milaan_web.chat.requests.{name}") for name in MODULES)
    listed = [request for module in modules for request in module.REQUESTS]
    return {request.name: request for request in sorted(listed, key=lambda one: one.order)}


def always(_asked: Asked) -> bool:
    return True
