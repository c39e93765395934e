"""Adding what was checked to a collection."""

from functools import partial
from typing import Any

from flask_babel import lazy_gettext

from milaan_engine.text.skeletons import folds
from milaan_store.chat.follow_ups import take_out
from milaan_store.checks.operations import get_check, keep_check
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.collections import DEFAULT_COLLECTION, ensure_collection
from milaan_store.corpus.models import ASSIGNMENT, NEWSROOM, Collection
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.understanding.naming import named_in, unusual_words
from milaan_web.context import db, me

# An assignment and a newsroom each take documents in their own way.
_TAKEN_BY = {ASSIGNMENT: "class-from-these", NEWSROOM: "wire"}
_CORPUS = set(folds("corpus collection library sangrah संग्रह कॉर्पस कलेक्शन"))


def _own_collections(*kinds: str) -> list[Collection]:
    readable = readable_collections(db(), me())
    return [found for found in readable if found.owner_id == me().id and found.kind in kinds]


def _handed_on(words: str) -> tuple[str, dict[str, int]] | None:
    """A late essay that became a mere source would later match itself, and its classmates too."""
    own = _own_collections("corpus", *_TAKEN_BY)
    at = named_in(words, [collection.name for collection in own], in_full=True)
    if at is None or own[at].kind not in _TAKEN_BY:
        return None
    if _CORPUS & {*folds(words)} - {*folds(own[at].name)}:
        return None
    return _TAKEN_BY[own[at].kind], {"collection_id": own[at].id}


def _keep(asked: Asked) -> None:
    """Asks where, unless there is no choice: the wrong collection may be a shared one."""
    own = _own_collections("corpus")
    collection = asked.collection(own)
    # A word that names no document may be the name of a collection that is not there.
    is_strange = unusual_words(asked.words) and not asked.noted("named")
    has_choice = any(found.name != DEFAULT_COLLECTION for found in own)
    if collection is None and (has_choice or is_strange or asked.noted("collection_id")):
        asked.note(collection_id=None)
        return
    checks = [get_check(db(), me(), c.origin_id or c.id, to_change=True) for c in asked.checks]
    readable = [check for check in checks if check.content is not None]
    if not readable:
        return
    collection = collection or ensure_collection(db(), me())
    kept = [keep_check(db(), check, collection) for check in readable if check.document_id is None]
    new = [added.document_id for added in kept if added.outcome == "added"]
    asked.note(collection_id=collection.id, added=len(new), kept_before=len(readable) - len(new))
    asked.note(changed=bool(new), documents=new)


def undo_adding(asked: Asked) -> None:
    if collection := asked.collection(_own_collections("corpus", NEWSROOM)):
        take_out(db(), collection, asked.noted("documents"))


def _keep_in_default(asked: Asked) -> None:
    asked.note(collection_id=ensure_collection(db(), me()).id)
    _keep(asked)


def _show(asked: Asked) -> dict[str, Any]:
    own = _own_collections("corpus")
    return {
        "choices": [found for found in own if found.name != DEFAULT_COLLECTION],
        "collection": asked.collection(own),
        "default": DEFAULT_COLLECTION,
    }


_request = partial(
    Request,
    label=lazy_gettext("Add this to the corpus"),
    template="chat/answers/keep.html",
    needs_report=False,
    changes=True,
    undo=undo_adding,
    show=_show,
)

REQUESTS = [
    _request(
        "keep",
        act=_keep,
        instead=_handed_on,
        offered=lambda asked: any(check.document_id is None for check in asked.done),
        order=60,
        in_help=True,
        explanation=lazy_gettext(
            "A checked text does not become a source for others unless you add it to the corpus."
        ),
    ),
    _request("keep-in-default", act=_keep_in_default),
]
