"""Turns a message into turns, and carries out what they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import regex
from flask import g
from werkzeug.datastructures import FileStorage

from milaan_engine.errors import MilaanError
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.chat.operations import add_turn, checks_about, claim_waiting, is_repeated
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, submit_file, submit_text
from milaan_store.checks.search import Search
from milaan_store.corpus.access import readable_collections
from milaan_store.jobs.models import Priority
from milaan_web.chat.naming import all_named_in
from milaan_web.chat.recognition import Recognition, recognise, split_lead
from milaan_web.chat.registry import Asked, Request, all_requests
from milaan_web.context import db, me
from milaan_web.reports.wording import title

# More than this is a batch, which should not go ahead of other people's single checks.
MAX_INTERACTIVE_CHECKS = 5
_OPENING = regex.compile(r"\S{1,40}(?:[^\S\n]+\S{1,40}){0,5}")
_BLANK_LINE = regex.compile(r"\n\s*\n")


@dataclass
class Message:
    """Typed words and files, or else the request of a button."""

    text: str = ""
    files: Sequence[FileStorage] = field(default_factory=list)
    request: str | None = None
    collection_id: int | None = None
    idempotency_key: str | None = None


def receive(conversation: Conversation, message: Message) -> None:
    """Commits. A message that cannot be taken raises, and leaves nothing behind."""
    if message.idempotency_key and is_repeated(db(), conversation, message.idempotency_key):
        db().commit()
        return
    if message.request:
        _press(conversation, message)
    else:
        _read(conversation, message.text.replace("\r\n", "\n").strip(), message.files)
    conversation.turns[-1].idempotency_key = message.idempotency_key
    db().commit()
    carry_out(conversation)


def _press(conversation: Conversation, message: Message) -> None:
    request = all_requests().get(message.request or "")
    if request is None or request.name == "unsure":
        raise MilaanError("The chat has no such request.", "invalid")
    last = conversation.turns[-1] if conversation.turns else None
    if request.name == "check" and last and last.request == "unsure" and last.said:
        # It was a text after all. From now on only its check holds it.
        checks = submit(conversation, [last.said], [])
        conversation.turns.remove(last)
        _add_check_turn(conversation, None, checks)
    else:
        _ask(conversation, request, None).note(collection_id=message.collection_id)


def _read(conversation: Conversation, text: str, files: Sequence[FileStorage]) -> None:
    if not text and not files:
        raise MilaanError("Paste a text, attach a file, or ask a question.", "empty")
    lead, rest = split_lead(text)
    collections = [collection.name for collection in readable_collections(db(), me())]
    # A pasted text is named after its opening words, which the next text may share.
    names = [title(check) for check in documents_of(conversation) if not check.name.endswith("…")]
    found = recognise(lead or text, collections, names) if text else Recognition("unsure")
    texts = [rest] if lead or found.kind == "text" else []
    said = lead or (None if texts else text or None)
    request = all_requests()[found.request] if found.kind == "request" and found.request else None

    if request and request.take_files and files:
        request.take_files(_ask(conversation, request, said, alone=True), files)
    elif texts or files:
        paragraphs = _BLANK_LINE.split(rest)
        if lead and found.request == "compare" and len(paragraphs) == 2:
            texts = paragraphs
        follows = request is not None and request.name != "check"
        _add_check_turn(conversation, None if follows else said, submit(conversation, texts, files))
        if request and follows:
            _ask(conversation, request, said)
    elif request:
        _ask(conversation, request, said)
    else:
        _ask(conversation, all_requests()["unsure"], said).note(guess=found.request)


def submit(
    conversation: Conversation, texts: Sequence[str], files: Sequence[FileStorage]
) -> list[Check]:
    """What is sent together is also checked against one another."""
    count, only = len(texts) + len(files), conversation.collection_id
    options = CheckOptions(
        Search([only] if only else None),
        priority=Priority.INTERACTIVE if count <= MAX_INTERACTIVE_CHECKS else Priority.NORMAL,
        group=str(uuid4()) if count > 1 else None,
    )
    checks = [submit_text(db(), me(), _name_for(text), text, options) for text in texts]
    return checks + [submit_file(db(), me(), f.filename or "", f.stream, options) for f in files]


def _name_for(text: str) -> str:
    opening = _OPENING.search(text)
    return f"{opening[0] if opening else ''}…"


def documents_of(conversation: Conversation) -> list[Check]:
    """Everything that was sent in this conversation, oldest first."""
    checks = checks_about(db(), me(), conversation.turns)
    return [check for check in checks if check.origin_id is None]


def _add_check_turn(conversation: Conversation, said: str | None, checks: list[Check]) -> None:
    subjects = [Subject(check_id=check.id) for check in checks]
    turn = Turn(said=said, request="check", arguments={"sent": True}, subjects=subjects)
    add_turn(db(), conversation, turn)


def _ask(
    conversation: Conversation, request: Request, said: str | None, *, alone: bool = False
) -> Asked:
    """`alone` is for a request that brought its own files, and is carried out by taking them."""
    turn = Turn(said=said, request=request.name, arguments={})
    if not alone and request.about != "nothing":
        named = _named_documents(conversation, said)
        turn.subjects = named or _inherited_subjects(conversation, request)
        turn.arguments = {"named": len(named), "had_subjects": bool(turn.subjects)}
    turn.waiting = request.act is not None and not alone
    return Asked(conversation, add_turn(db(), conversation, turn))


def _named_documents(conversation: Conversation, said: str | None) -> list[Subject]:
    documents = documents_of(conversation) if said else []
    named = all_named_in(said or "", [title(check) for check in documents])
    return [Subject(check_id=documents[at].id, with_siblings=False) for at in named]


def _inherited_subjects(conversation: Conversation, request: Request) -> list[Subject]:
    turns = [turn for turn in conversation.turns if turn.subjects]
    chosen = [t for t in turns if t.arguments.get("sent")] if request.about == "all" else turns[-1:]
    subjects = {s.check_id: s.with_siblings for turn in chosen for s in turn.subjects}
    return [Subject(check_id=id_, with_siblings=siblings) for id_, siblings in subjects.items()]


def carry_out(conversation: Conversation) -> None:
    """Acts on each waiting request whose checks have finished. Commits."""
    for turn in [turn for turn in conversation.turns if turn.waiting]:
        asked, request = Asked(conversation, turn), all_requests()[turn.request]
        if (asked.unfinished and request.waits) or not claim_waiting(db(), turn):
            continue
        try:
            if request.act and (asked.done or not request.needs_report):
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
