"""Turns a message into turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import regex
from werkzeug.datastructures import FileStorage

from milaan_engine.errors import MilaanError
from milaan_store.chat import operations
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.corpus.access import get_collection, readable_collections
from milaan_store.newsroom.operations import newsrooms_of
from milaan_web.chat.acting import carry_out
from milaan_web.chat.choosing import class_called, class_of_student
from milaan_web.chat.registry import Asked, all_requests
from milaan_web.chat.subjects import documents_of, inherit, names_of
from milaan_web.chat.submitting import submit
from milaan_web.chat.understanding.listening import UNSURE, Heard, Listener
from milaan_web.chat.understanding.message import understand
from milaan_web.chat.understanding.naming import split_reason
from milaan_web.chat.understanding.recogniser import TEXT, recogniser
from milaan_web.context import db, me
from milaan_web.idempotency import request_digest, require_same_request
from milaan_web.language import answering_in

# What a button may say besides its request.
CHOICES = ("collection_id", "turn_id", "check_id", "source", "number")
# A request, and the arguments of its turn.
Step = tuple[Heard, dict[str, Any]]
_VISIBLE = regex.compile(r"[^\s\p{Cf}]")
_BLANK_LINE = regex.compile(r"\n\s*\n")


@dataclass
class Message:
    """Typed words and files, or else the request of a button."""

    text: str = ""
    files: Sequence[FileStorage] = field(default_factory=list)
    request: str | None = None
    choices: dict[str, int] = field(default_factory=dict)
    idempotency_key: str | None = None
    # From the menu under the message box: a collection's id, or 0 for all.
    against: int | None = None


def receive(conversation_id: int | None, message: Message) -> Conversation:
    """Commits. A message that cannot be taken raises, and leaves nothing behind."""
    key = message.idempotency_key
    taken_by = operations.conversation_with(db(), me(), key, conversation_id) if key else None
    if (id_ := taken_by or conversation_id) is not None:
        conversation = operations.get_conversation(db(), me(), id_)
    else:
        conversation = operations.start_conversation(db(), me())
    digest = key and request_digest(vars(message) | {"files": list(message.files)})
    if taken_by:
        taken = next(turn for turn in conversation.turns if turn.idempotency_key == key)
        require_same_request(taken.arguments.get("digest"), digest)
    else:
        if (only := message.against) is not None:
            conversation.collection_id = get_collection(db(), me(), only).id if only else None
        if message.request:
            _press(conversation, message.request, dict(message.choices))
        else:
            _read(conversation, message.text.replace("\r\n", "\n").strip(), message.files)
        if key:
            last = conversation.turns[-1]
            last.idempotency_key, last.arguments = key, last.arguments | {"digest": digest}
    db().commit()
    carry_out(conversation)
    return conversation


def _language_so_far(conversation: Conversation) -> str | None:
    return conversation.turns[-1].arguments.get("language") if conversation.turns else None


def _press(conversation: Conversation, name: str, choices: dict[str, Any]) -> None:
    if name not in all_requests() or name == UNSURE:
        raise MilaanError("The chat has no such request.", "invalid")
    turn_id, turns = choices.pop("turn_id", None), conversation.turns
    answered = next((turn for turn in turns if turn.id == turn_id), None)
    if turn_id is not None and answered is None:
        raise MilaanError("The chat has no such request.", "invalid")
    choices["language"] = _language_so_far(conversation)
    source = answered or (turns[-1] if turns else None)
    if name == "check" and source and source.said and source.request in (UNSURE, "check"):
        # It was a text after all. From now on only its check holds it.
        text, source.said = source.said, None
        if source.request == UNSURE:
            turns.remove(source)
        _check(conversation, None, [text], [], choices)
        return
    if answered:
        choices |= {"answers": answered.id, "words_of": answered.arguments.get("words_of", turn_id)}
    _ask(conversation, name, None, choices)


def _read(conversation: Conversation, message: str, files: Sequence[FileStorage]) -> None:
    if not files and not _VISIBLE.search(message):
        raise MilaanError("Paste a text, attach a file, or ask a question.", "empty")
    names = [collection.name for collection in readable_collections(db(), me())]
    titles = names_of(documents_of(conversation))
    names += [name.rpartition(".")[0].partition(" · ")[0] for name in titles]
    listener = Listener(all_requests(), bool(files), [*filter(None, names)])
    understood = understand(message, listener)
    asked, texts = understood.asked, [understood.text] if understood.text else []
    language = listener.language_of(" ".join(heard.words for heard in asked))
    noted = {"language": language or _language_so_far(conversation)}

    steps = [_step(heard, noted, is_new=bool(texts or files)) for heard in asked]
    taker = next((step for step in steps if all_requests()[step[0].request].take_files), None)
    if taker and files and not texts and (take := all_requests()[taker[0].request].take_files):
        heard, arguments = taker
        taking = _ask(conversation, heard.request, heard.words, arguments, alone=True)
        with answering_in(noted["language"]):
            take(taking, files)
        steps = [step for step in steps if step is not taker and step[0].request != "check"]
    elif texts or files:
        if texts and any(heard.request == "compare" for heard in asked):
            paragraphs = _BLANK_LINE.split(texts[0])
            texts = paragraphs if len(paragraphs) == 2 else texts
        note = next((heard.words for heard in asked if heard.request == "check"), None)
        _check(conversation, note, texts, files, noted)
        steps = [step for step in steps if step[0].request != "check"]
    else:
        steps = _set_in_context(conversation, steps)
    for at, (heard, arguments) in enumerate(steps):
        same_words = {"same_words": True} if at and heard.words == steps[0][0].words else {}
        _ask(conversation, heard.request, heard.words, arguments | same_words)


def _step(heard: Heard, noted: dict[str, Any], is_new: bool) -> Step:
    request = all_requests()[heard.request]
    if is_new and request.is_personal:
        # The words may be the student's own: "Mark this as fine."
        heard = replace(heard, request="how-to", readings=[request.name])
    elif request.instead and (other := request.instead(heard.words)):
        return replace(heard, request=other[0]), noted | other[1]
    offers = heard.request in (UNSURE, "how-to")
    return heard, noted | ({"readings": heard.readings} if offers else {})


def _set_in_context(conversation: Conversation, steps: list[Step]) -> list[Step]:
    """A request may be of a class or a story that the chat has no report of."""
    heard, noted = steps[0]
    request = all_requests()[heard.request]
    if not request.may_be_of_a_class:
        return steps
    documents, named = documents_of(conversation), class_called(heard.words)
    if not documents and not named:
        spoken = {turn.arguments.get("collection_id") for turn in conversation.turns}
        if not request.changes and any(n.id in spoken for n in db().scalars(newsrooms_of(me()))):
            instead = "lifted" if request.family == "download" else "stories"
            return [(replace(heard, request=instead), noted), *steps[1:]]
        named = class_of_student(split_reason(heard.words)[0])
    if not named or any(check.collection_id == named.collection_id for check in documents):
        return steps
    opening = replace(heard, request="class"), noted | {"collection_id": named.collection_id}
    return [opening, *steps]


def _check(
    conversation: Conversation,
    said: str | None,
    texts: Sequence[str],
    files: Sequence[FileStorage],
    noted: dict[str, Any],
) -> None:
    checks, repeated = submit(conversation, texts, files)
    # A long note beside files may have been meant as one more text.
    may_be_text = bool(files and said and recogniser().odds(said)[TEXT] > 0.5)
    arguments = noted | {"sent": True, "repeated": repeated, "may_be_text": may_be_text}
    subjects = [Subject(check_id=check.id) for check in checks]
    turn = Turn(said=said, request="check", arguments=arguments, subjects=subjects)
    operations.add_turn(db(), conversation, turn)


def _ask(
    conversation: Conversation,
    name: str,
    said: str | None,
    arguments: dict[str, Any],
    *,
    alone: bool = False,
) -> Asked:
    """`alone` is for a request that brought its own files, and is carried out by taking them."""
    request = all_requests()[name]
    turn = Turn(said=said, request=name, arguments=arguments)
    turn.waiting = not alone and (request.act is not None or request.about != "nothing")
    asked = Asked(conversation, operations.add_turn(db(), conversation, turn))
    if not alone:
        inherit(asked, request)
    return asked
