"""The chat page. Progress is polled, so an open chat holds no server thread."""

from flask import jsonify, redirect, render_template, request, url_for
from sqlalchemy import select
from werkzeug import Response

from milaan_store.chat import operations, states
from milaan_store.chat.models import Conversation
from milaan_store.checks.models import Check
from milaan_store.corpus.access import get_collection, readable_ids
from milaan_store.corpus.models import Document
from milaan_web.addresses import wants_json
from milaan_web.chat.answering import Thread, thread_of
from milaan_web.chat.receiving import Message, receive
from milaan_web.chat.requests.checking import searchable_collections
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint
from milaan_web.paging import paginate

blueprint = page_blueprint("chat")

blueprint.add_app_template_test(states.worth_retrying)


@blueprint.app_template_global()
def is_unattended(check: Check) -> bool:
    return states.is_unattended(db(), check)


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
        history=paginate(operations.conversations_of(me())),
        collections=searchable_collections(),
    )


@blueprint.get("/chat/<int:conversation_id>/turns")
def turns(conversation_id: int) -> str:
    """The end of the thread, from the turn `?first=` on."""
    conversation = operations.get_conversation(db(), me(), conversation_id)
    thread = thread_of(conversation, request.args.get("first", 0, type=int))
    return render_template("chat/thread.html", conversation=conversation, thread=thread)


@blueprint.post("/chat")
@blueprint.post("/chat/<int:conversation_id>")
def send(conversation_id: int | None = None) -> Response:
    # The whole upload is here before anything takes the database's write lock.
    form, files = request.form, [file for file in request.files.getlist("files") if file.filename]
    if conversation_id is None:
        conversation = operations.start_conversation(db(), me())
    else:
        conversation = operations.get_conversation(db(), me(), conversation_id)
    if "against" in form:
        only = form.get("against", type=int)
        conversation.collection_id = get_collection(db(), me(), only).id if only else None
    message = Message(
        form.get("text", ""),
        files,
        form.get("request"),
        request.args.get("collection_id", type=int),
    )
    receive(conversation, message)
    url = url_for(".show", conversation_id=conversation.id)
    return jsonify(url=url) if wants_json() else redirect(f"{url}#end", 303)


@blueprint.post("/chat/<int:conversation_id>/delete")
def delete(conversation_id: int) -> Response:
    conversation = operations.get_conversation(db(), me(), conversation_id)
    operations.delete_conversation(db(), me(), conversation)
    db().commit()
    return redirect(url_for(".index"), 303)
