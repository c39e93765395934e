"""Which assignment a request is about."""

from collections.abc import Sequence

from milaan_store.classes import assignments
from milaan_store.classes.models import Assignment
from milaan_store.classes.roster import shown_name, submissions_of
from milaan_web.chat.registry import Asked
from milaan_web.chat.understanding.naming import mentions, named_in, unusual_words
from milaan_web.context import db, me

CLASSES_SEARCHED = 12


def readable_classes() -> list[Assignment]:
    return list(db().scalars(assignments.assignments_of(me())))


def own_classes() -> list[Assignment]:
    return [one for one in readable_classes() if one.collection.owner_id == me().id]


def class_of(asked: Asked) -> Assignment | None:
    """The user's own, if the documents in hand are its submissions."""
    ids = {check.collection_id for check in asked.checks} - {None}
    return next((one for one in own_classes() if one.collection_id in ids), None) if ids else None


def class_named(asked: Asked, among: Sequence[Assignment]) -> Assignment | None:
    collection = asked.collection([assignment.collection for assignment in among])
    return next((one for one in among if one.collection is collection), None)


def class_called(words: str) -> Assignment | None:
    """The user's own, by its full name."""
    own = own_classes() if words else []
    at = named_in(words, [one.name for one in own], in_full=True)
    return None if at is None else own[at]


def class_of_student(words: str) -> Assignment | None:
    """Of the user's latest classes, the only one with a student whom the words name."""
    fitting = [
        one
        for one in (own_classes()[:CLASSES_SEARCHED] if unusual_words(words) else [])
        if mentions(words, [shown_name(one, file) for file in submissions_of(db(), one)])
    ]
    return fitting[0] if len(fitting) == 1 else None


def class_in_hand(asked: Asked, among: Sequence[Assignment]) -> Assignment | None:
    """The one that this conversation last spoke of."""
    by_collection = {one.collection_id: one for one in among}
    turns = [turn for turn in asked.earlier if turn.request.startswith("class")]
    spoken = (by_collection.get(turn.arguments.get("collection_id", 0)) for turn in turns)
    return next(filter(None, spoken), None)


def choose_class(asked: Asked, *, to_change: bool = False) -> Assignment | None:
    """Never a guess: the answer asks which."""
    among = readable_classes()
    only = among[0] if len(among) == 1 else None
    found = class_named(asked, among) or class_in_hand(asked, among) or only
    asked.note(collection_id=found and found.collection_id)
    return found and assignments.get_assignment(db(), me(), found.id, to_change=to_change)
