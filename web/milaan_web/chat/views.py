"""The chat page. Progress is polled, so an open chat holds no server thread."""

import secrets

from flask import jsonify, redirect, render_template, request, url_for
from sqlalchemy import select
from werkzeug import Response

from milaan_store.chat import comparisons, operations, states
from milaan_store.chat.models import Conversation
from milaan_store.checks.models import Check
from milaan_store.checks.reports import source_texts
from milaan_store.classes.models import Assignment
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.documents import text_digest
from milaan_store.corpus.models import Document
from milaan_store.errors import not_found
from milaan_web.addresses import wants_json
from milaan_web.chat.answering import Thread, thread_of
from milaan_web.chat.choosing import readable_classes
from milaan_web.chat.receiving import CHOICES, Message, receive
from milaan_web.chat.registry import Request, all_requests
from milaan_web.chat.requests.searching import searchable_collections
from milaan_web.chat.subjects import CHOICES_SHOWN
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint
from milaan_web.paging import paginate
from milaan_web.reports.presenting import source_blocks

blueprint = page_blueprint("chat")

blueprint.add_app_template_test(states.worth_retrying)


@blueprint.app_template_global()
def is_unattended(check: Check) -> bool:
    return states.is_unattended(db(), check)


@blueprint.app_template_global()
def chat_request(name: str) -> Request:
    return all_requests()[name]


@blueprint.app_template_global()
def latest_classes() -> list[Assignment]:
    return readable_classes()[:CHOICES_SHOWN]


@blueprint.get("/")
def index() -> str:
    readable = select(Document.id).where(Document.collection_id.in_(readable_ids(me())))
    return _page(None, Thread([], []), is_empty=db().scalar(readable.limit(1)) is None)


@blueprint.get("/chat/<int:conversation_id>")
def show(conversation_id: int) -> str:
    conversation = operations.get_conversation(db(), me(), conversation_id)
    return _page(conversation, thread_of(conversation))


def _page(conversation: Conversation | None, thread: Thread, is_empty: bool = False) -> str:
    return render_template(
        "chat/chat.html",
        conversation=conversation,
        thread=thread,
        is_empty=is_empty,
        once=secrets.token_hex(16),
        history=paginate(operations.conversations_of(me())),
        collections=searchable_collections(),
    )


@blueprint.get("/chat/<int:conversation_id>/turns")
def turns(conversation_id: int) -> str:
    """The end of the thread, from the turn `?first=` on."""
    conversation = operations.get_conversation(db(), me(), conversation_id)
    thread = thread_of(conversation, request.args.get("first", 0, type=int))
    return render_template("chat/thread.html", conversation=conversation, thread=thread)


@blueprint.get("/chat/<int:conversation_id>/pair")
def pair(conversation_id: int) -> str:
    """Two documents of the comparison `?turn=`, side by side."""
    conversation = operations.get_conversation(db(), me(), conversation_id)
    turn_id, first, second = (request.args.get(name, 0, int) for name in ("turn", "one", "other"))
    turns = [turn for turn in conversation.turns if turn.id == turn_id]
    checks = {check.id: check for check in operations.checks_about(db(), me(), turns)}
    if first == second or not all(id_ in checks and checks[id_].content for id_ in (first, second)):
        raise not_found("such pair")
    matches = comparisons.matches_of(db(), turn_id, list(checks.values()))
    report = comparisons.view(db(), me(), checks[first], checks[second], matches)
    key = checks[second].source_key
    blocks = source_blocks(report, source_texts(db(), [key]).get(key, ""))
    return render_template("reports/pair.html", report=report, key=key, source_blocks=blocks)


@blueprint.post("/chat")
@blueprint.post("/chat/<int:conversation_id>")
def send(conversation_id: int | None = None) -> Response:
    # The whole upload is here before anything takes the database's write lock.
    form, files = request.form, [file for file in request.files.getlist("files") if file.filename]
    choices = {name: request.args.get(name, type=int) for name in CHOICES}
    message = Message(
        form.get("text", ""),
        files,
        form.get("request"),
        {name: value for name, value in choices.items() if value is not None},
        _key(form.get("once"), form.get("text"), [file.filename for file in files]),
        against=form.get("against", 0, type=int) if "against" in form else None,
    )
    conversation = receive(conversation_id, message)
    url = url_for(".show", conversation_id=conversation.id)
    return jsonify(url=url) if wants_json() else redirect(f"{url}#end", 303)


def _key(once: str | None, *content: object) -> str | None:
    """Without scripts, a page that is gone back to sends its old `once` with a new message."""
    return text_digest(repr((once, content))) if once else None


@blueprint.post("/chat/<int:conversation_id>/delete")
def delete(conversation_id: int) -> Response:
    conversation = operations.get_conversation(db(), me(), conversation_id)
    operations.delete_conversation(db(), me(), conversation)
    db().commit()
    return redirect(url_for(".index"), 303)
