"""Conversations for programs."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.chat import operations
from milaan_store.chat.models import Conversation
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.chat.answering import thread_of
from milaan_web.chat.receiving import CHOICES, Message, receive
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("chat")


class ListedConversationSchema(Schema):
    id = fields.Integer()
    title = fields.String(allow_none=True)
    updated_at = fields.DateTime()


class TurnSchema(Schema):
    id = fields.Integer()
    said = fields.String(allow_none=True)
    request = fields.String(metadata={"description": "What the message was taken for."})
    reading = fields.String(metadata={"description": "The same, in the finest name that it has."})
    changed = fields.Boolean(metadata={"description": "Whether it changed what is stored."})
    offered = fields.List(fields.String(), metadata={"description": "Readings, when it is unsure."})
    checks = fields.List(fields.Integer())
    pending = fields.Boolean()
    answer = fields.String(metadata={"description": "The answer as plain text."})


class ConversationSchema(Schema):
    id = fields.Integer()
    pending = fields.Boolean(metadata={"description": "Ask again until this is false."})
    turns = fields.List(fields.Nested(TurnSchema))
    suggestions = fields.List(fields.String())


class MessageSchema(Schema):
    text = fields.String(metadata={"description": "A text to check, or a request in words."})
    request = fields.String(metadata={"description": "A request by name, as a button makes it."})
    collection_id = fields.Integer(metadata={"description": "For `only` and `keep`."})
    turn_id = fields.Integer(metadata={"description": "The turn that it answers, or undoes."})
    check_id = fields.Integer(metadata={"description": "The document that it is about."})
    source = fields.Integer(metadata={"description": "The key of the source that it is about."})
    number = fields.Integer(metadata={"description": "Of a passage, of words, or of days."})


class FilesSchema(Schema):
    files = fields.List(fields.File(), required=True)
    text = fields.String()


class OnceSchema(Schema):
    idempotency_key = fields.String(data_key="Idempotency-Key", validate=validators.Length(1, 255))


def _described(conversation: Conversation) -> dict[str, Any]:
    thread = thread_of(conversation)
    return {
        "id": conversation.id,
        "pending": thread.pending,
        "suggestions": [request.name for request in thread.suggestions],
        "turns": [
            {
                "id": answer.turn.id,
                "said": answer.turn.said,
                "request": answer.request.family,
                "reading": answer.request.name,
                "changed": bool(answer.turn.arguments.get("changed")),
                "offered": answer.turn.arguments.get("readings", []),
                "checks": [check.id for check in answer.checks],
                "pending": answer.pending,
                "answer": answer.html.striptags(),
            }
            for answer in thread.answers
        ],
    }


def _send(conversation_id: int, message: Message) -> dict[str, Any]:
    return _described(receive(conversation_id, message))


@blueprint.get("/conversations")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(ListedConversationSchema))
def list_conversations(query_data: dict[str, int]) -> Page:
    """Your conversations, newest first."""
    return paginate(operations.conversations_of(me()), **query_data)


@blueprint.post("/conversations")
@blueprint.output(ConversationSchema, status_code=201)
def start_conversation() -> dict[str, Any]:
    """Start an empty conversation."""
    conversation = operations.start_conversation(db(), me())
    db().commit()
    return _described(conversation)


@blueprint.get("/conversations/<int:conversation_id>")
@blueprint.output(ConversationSchema)
def get_conversation(conversation_id: int) -> dict[str, Any]:
    """Every turn with its answer: in the language of its message, or else of Accept-Language."""
    return _described(operations.get_conversation(db(), me(), conversation_id))


@blueprint.post("/conversations/<int:conversation_id>/messages")
@blueprint.input(MessageSchema)
@blueprint.input(OnceSchema, location="headers")
@blueprint.output(ConversationSchema, status_code=202)
def send_message(
    conversation_id: int, json_data: dict[str, Any], headers_data: dict[str, Any]
) -> dict[str, Any]:
    """Send a text or a request."""
    choices = {name: json_data.pop(name) for name in CHOICES if name in json_data}
    return _send(conversation_id, Message(**json_data, **headers_data, choices=choices))


@blueprint.post("/conversations/<int:conversation_id>/files")
@blueprint.input(FilesSchema, location="files")
@blueprint.input(OnceSchema, location="headers")
@blueprint.output(ConversationSchema, status_code=202)
def send_files(
    conversation_id: int, files_data: dict[str, Any], headers_data: dict[str, Any]
) -> dict[str, Any]:
    """Send files, with or without a request in words."""
    return _send(conversation_id, Message(**files_data, **headers_data))


@blueprint.delete("/conversations/<int:conversation_id>")
@blueprint.output({}, status_code=204)
def delete_conversation(conversation_id: int) -> None:
    """Delete a conversation with its checks. What was added to a collection stays there."""
    conversation = operations.get_conversation(db(), me(), conversation_id)
    operations.delete_conversation(db(), me(), conversation)
    db().commit()
