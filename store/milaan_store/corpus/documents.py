"""Adding, replacing and removing documents, in bulk."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.results import Span
from milaan_engine.text.sentences import split_sentences
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now, storable
from milaan_store.corpus.models import ASSIGNMENT, Collection, Content, Document
from milaan_store.db import chunks, scrub_after_commit
from milaan_store.errors import not_found
from milaan_store.imports.overview import forget_imports
from milaan_store.uploads.operations import erase_unused_uploads

# PostgreSQL cannot index a longer name in Devanagari.
MAX_NAME_LENGTH = 800
_KEYS_LOCK = 0x6B657973

# Told the collection's id and kind.
ChangeHook = Callable[[Session, int, str], None]
_CHANGE_HOOKS: list[ChangeHook] = []


@dataclass(slots=True)
class NewDocument:
    name: str
    text: str
    details: dict[str, Any] = field(default_factory=dict)
    # Split here unless the caller has them already.
    sentences: list[Span] | None = None


@dataclass(frozen=True, slots=True)
class Added:
    name: str
    document_id: int
    key: int
    outcome: Literal["added", "replaced", "unchanged"]


def text_digest(text: str) -> str:
    return hashlib.blake2b(storable(text).encode(), digest_size=16).hexdigest()


def validate_name(name: str) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise MilaanError(f"A document's name has 1 to {MAX_NAME_LENGTH} characters.", "invalid")


def refuse_assignment(collection: Collection) -> None:
    """A document of its own would pass for a classmate's, or replace a student's text."""
    if collection.kind == ASSIGNMENT:
        raise MilaanError(
            "An assignment takes only submissions. Add them on its page under Classes, "
            "or with `milaan class add`.",
            "conflict",
        )


def unchanged_names(
    session: Session, collection_id: int, documents: Sequence[NewDocument]
) -> set[str]:
    """The names under which the collection has these very texts."""
    texts = {document.name: document.text for document in documents}
    query = select(Document.name, Document.digest).filter_by(collection_id=collection_id)
    return {
        name
        for names in chunks(texts)
        for name, digest in session.execute(query.where(Document.name.in_(names)))
        if name in texts and digest == text_digest(texts[name])
    }


def add_documents(
    session: Session,
    collection: Collection,
    documents: Sequence[NewDocument],
    *,
    handed_in: bool = False,
) -> list[Added]:
    """One result a document, in order. Of two with one name, the later wins.

    Needs no model: a worker analyses what lacks an analysis before its next search.
    """
    if not handed_in:
        refuse_assignment(collection)
    latest = {storable(document.name): document for document in documents}
    for name in latest:
        validate_name(name)
    _note_change(session, collection.id)
    results: dict[str, Added] = {}
    for names in chunks(latest):
        results |= _add(session, collection.id, {name: latest[name] for name in names})
    return [results[storable(document.name)] for document in documents]


def _add(session: Session, collection_id: int, given: dict[str, NewDocument]) -> dict[str, Added]:
    known = {
        row.name: row
        for row in session.execute(
            select(Document.name, Document.id, Document.digest, Document.details, Content.key)
            .join(Content)
            .where(Document.collection_id == collection_id, Document.name.in_(given))
        )
    }
    results: dict[str, Added] = {}
    rows: dict[str, dict[str, Any]] = {}
    sentences: dict[str, list[Span]] = {}
    for name, document in given.items():
        digest, old = text_digest(document.text), known.get(name)
        if old and old.digest == digest:
            results[name] = Added(name, old.id, old.key, "unchanged")
            if document.details and document.details != old.details:
                session.execute(update(Document).filter_by(id=old.id).values(_described(document)))
            continue
        sentences[name] = _sentences(document)
        rows[name] = _described(document) | {
            "collection_id": collection_id,
            "name": name,
            "digest": digest,
            "sentence_count": len(sentences[name]),
        }
    if not rows:
        return results

    ids = {name: known[name].id for name in rows if name in known}
    if ids:
        session.execute(delete(Content).where(Content.document_id.in_(ids.values())))
        session.execute(update(Document), [rows[name] | {"id": ids[name]} for name in ids])
        scrub_after_commit(session)
    if fresh := [row for name, row in rows.items() if name not in known]:
        inserted = insert(Document).returning(Document.name, Document.id)
        ids |= dict(session.execute(inserted.execution_options(render_nulls=True), fresh).all())
    contents = []
    for name, key in zip(rows, new_keys(session, len(rows)), strict=True):
        results[name] = Added(name, ids[name], key, "replaced" if name in known else "added")
        contents.append(
            {
                "key": key,
                "document_id": ids[name],
                "collection_id": collection_id,
                "sentences": sentences[name],
                "text": given[name].text,
            }
        )
    session.execute(insert(Content).returning(Content.key), contents).all()
    return results


def _described(document: NewDocument) -> dict[str, Any]:
    author = document.details.get("author")
    return {
        "details": document.details,
        "author": None if author is None else str(author),
        "updated_at": now(),
    }


def _sentences(document: NewDocument) -> list[Span]:
    return split_sentences(document.text) if document.sentences is None else document.sentences


def new_keys(session: Session, count: int) -> range:
    """Keys come from the clock, not from a counter.

    A counter starts again when a database is restored or made anew, and a worker's index
    would then answer for another text under the same key.
    """
    if session.get_bind().dialect.name == "postgresql":
        # Writers of different collections must not draw the same keys.
        session.execute(select(func.pg_advisory_xact_lock(_KEYS_LOCK)))
    from_clock = time.time_ns() // 1000
    first = max(from_clock, (session.scalar(select(func.max(Content.key))) or 0) + 1)
    return range(first, first + count)


def _note_change(session: Session, collection_id: int) -> None:
    """Also makes the writers of one collection take turns."""
    kind = session.scalar(
        update(Collection)
        .where(Collection.id == collection_id)
        .values(revision=Collection.revision + 1)
        .returning(Collection.kind)
    )
    if kind is None:
        raise not_found("such collection")
    for hook in _CHANGE_HOOKS:
        hook(session, collection_id, kind)


def on_change(hook: ChangeHook) -> ChangeHook:
    """Runs in each transaction that adds or removes documents. Register it in a `models` module."""
    _CHANGE_HOOKS.append(hook)
    return hook


def remove_documents(session: Session, collection: Collection, document_ids: Iterable[int]) -> int:
    """Erases the texts, their analyses and the checks made of them. Returns how many there were."""
    _note_change(session, collection.id)
    removed = 0
    for ids in chunks(document_ids):
        chosen = delete(Document).where(
            Document.collection_id == collection.id, Document.id.in_(ids)
        )
        names = dict(session.execute(chosen.returning(Document.id, Document.name)).all())
        forget_imports(session, collection, list(names.values()))
        record(session, Action.DELETE, "document", names, f"from collection {collection.id}")
        removed += len(names)
    erase_unused_uploads(session)
    scrub_after_commit(session)
    return removed


def texts_by_key(session: Session, keys: Iterable[int]) -> dict[int, str]:
    """Looks at nobody's rights. A key whose text is gone is left out."""
    texts: dict[int, str] = {}
    for some in chunks(map(int, keys)):
        query = select(Content.key, Content.text).where(Content.key.in_(some))
        texts.update(session.execute(query).all())
    return texts
