"""Adding what was checked, or what is attached, to a collection."""

from collections.abc import Sequence
from typing import Any

from flask_babel import lazy_gettext
from sqlalchemy import select
from werkzeug.datastructures import FileStorage

from milaan_store.checks.operations import get_check, keep_check
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.collections import DEFAULT_COLLECTION, ensure_collection
from milaan_store.corpus.models import ASSIGNMENT, NEWSROOM, Collection
from milaan_store.imports.models import Import
from milaan_store.imports.operations import submit_import
from milaan_web.chat.naming import ideas_beside_names, is_named_in_full
from milaan_web.chat.registry import Asked, Request, all_requests, register
from milaan_web.context import db, me

# An assignment and a newsroom each take documents in their own way.
_TAKEN_BY = {ASSIGNMENT: "class-from-these", NEWSROOM: "wire"}


def _own_collections(*kinds: str) -> list[Collection]:
    readable = readable_collections(db(), me())
    return [found for found in readable if found.owner_id == me().id and found.kind in kinds]


def _handed_on(asked: Asked) -> Request | None:
    """A late essay that became a mere source would later match itself, and its classmates too."""
    said = asked.turn.said or ""
    named = asked.collection(_own_collections("corpus", *_TAKEN_BY))
    if named is None or named.kind not in _TAKEN_BY or not is_named_in_full(said, named.name):
        return None
    if "collection" in ideas_beside_names(said, [named.name]):
        return None
    asked.turn.request = _TAKEN_BY[named.kind]
    asked.note(collection_id=named.id)
    return all_requests()[asked.turn.request]


def _keep(asked: Asked) -> None:
    """Asks where, unless there is no choice: the wrong collection may be a shared one."""
    if (other := _handed_on(asked)) and other.act:
        other.act(asked)
        return
    own = _own_collections("corpus")
    collection = asked.collection(own)
    if collection is None and any(found.name != DEFAULT_COLLECTION for found in own):
        asked.note(collection_id=None)
        return
    checks = [get_check(db(), me(), c.origin_id or c.id, to_change=True) for c in asked.checks]
    readable = [check for check in checks if check.content is not None]
    if not readable:
        return
    collection = collection or ensure_collection(db(), me())
    new = [check for check in readable if check.document_id is None]
    for check in new:
        keep_check(db(), check, collection)
    asked.note(collection_id=collection.id, added=len(new), kept_before=len(readable) - len(new))


def _keep_in_default(asked: Asked) -> None:
    asked.note(collection_id=ensure_collection(db(), me()).id)
    _keep(asked)


def _import(asked: Asked, files: Sequence[FileStorage]) -> None:
    if (other := _handed_on(asked)) and other.take_files:
        other.take_files(asked, files)
        return
    collection = asked.collection(_own_collections("corpus")) or ensure_collection(db(), me())
    jobs = [submit_import(db(), me(), collection, f.filename or "", f.stream) for f in files]
    asked.note(collection_id=collection.id, imports=[job.id for job in jobs])


def _show(asked: Asked) -> dict[str, Any]:
    own, ids = _own_collections("corpus"), asked.turn.arguments.get("imports", [])
    imports = db().scalars(select(Import).where(Import.id.in_(ids))).all() if ids else []
    return {
        "choices": [found for found in own if found.name != DEFAULT_COLLECTION],
        "collection": asked.collection(own),
        "default": DEFAULT_COLLECTION,
        "imports": imports,
        "pending": any(not job.is_finished for job in imports),
    }


TEMPLATE = "chat/answers/keep.html"
LABEL = lazy_gettext("Add this to the corpus")

register(
    Request(
        "keep",
        LABEL,
        TEMPLATE,
        needs_report=False,
        act=_keep,
        show=_show,
        take_files=_import,
        offered=lambda asked: any(check.document_id is None for check in asked.done),
        order=60,
    )
)
register(
    Request(
        "keep-in-default",
        LABEL,
        TEMPLATE,
        needs_report=False,
        act=_keep_in_default,
        show=_show,
        in_help=False,
    )
)
