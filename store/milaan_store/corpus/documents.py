"""Adding, replacing and removing documents, in bulk."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Reading
from milaan_engine.results import Span
from milaan_engine.text.sentences import split_sentences
from milaan_store import hooks
from milaan_store.accounts.storage import require_room
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import byte_size, now, storable
from milaan_store.corpus.models import ASSIGNMENT, WEB, Collection, Content, Document
from milaan_store.corpus.placing import MAX_NAME_LENGTH, Claim, Stored, find_meant, free_names
from milaan_store.corpus.veils import unveiled
from milaan_store.db import chunks, scrub_after_commit
from milaan_store.deleting import deletion
from milaan_store.errors import not_found
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_store.users.models import User

_KEYS_LOCK = 0x6B657973


@dataclass(slots=True)
class NewDocument:
    name: str
    text: str
    details: dict[str, Any] = field(default_factory=dict)
    # Split here unless the caller has them already.
    sentences: list[Span] | None = None
    # See `origins`. Without one, only the same name with the same text is the same document.
    origin: str | None = None
    # The sender's yes to replacing whatever has this name.
    replaces: bool = False

    @classmethod
    def of(cls, reading: Reading) -> "NewDocument":
        return cls(reading.name, reading.text, reading.metadata, origin=reading.origin)

    def claim(self) -> Claim:
        name, digest = storable(self.name), text_digest(self.text)
        identity = text_digest(self.origin or f"{digest}{name}")
        return Claim(name, identity, digest, self.origin, self.replaces)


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
        raise MilaanError(
            Worded("A document's name has 1 to {most} characters.", most=MAX_NAME_LENGTH), "invalid"
        )


def refuse_assignment(collection: Collection) -> None:
    """A document of its own would pass for a classmate's, or replace a student's text."""
    if collection.kind == ASSIGNMENT:
        raise MilaanError(
            "An assignment takes only submissions. Add them on its page under Classes, "
            "or with `milaan class add`.",
            "conflict",
        )
    if collection.kind == WEB:
        raise MilaanError("This collection holds only the pages of web searches.", "conflict")


def stored_versions(
    session: Session, collection_id: int, documents: Sequence[NewDocument]
) -> list[Stored | None]:
    """For each document, the one that adding it would replace or leave unchanged."""
    return find_meant(session, collection_id, [document.claim() for document in documents])


def add_documents(
    session: Session,
    collection: Collection,
    documents: Sequence[NewDocument],
    *,
    handed_in: bool = False,
) -> list[Added]:
    """One result a document, in order. A namesake gets a number; of two versions the later wins.

    Needs no model: a worker analyses what lacks an analysis before its next search.
    """
    if not handed_in:
        refuse_assignment(collection)
    claims = [document.claim() for document in documents]
    for claim in claims:
        validate_name(claim.name)
    # Two that would replace one document are versions of it.
    last = {claim.name: claim for claim in claims if claim.replaces}
    claims = [last[claim.name] if claim.replaces else claim for claim in claims]
    latest = {claim.identity: (claim, one) for claim, one in zip(claims, documents, strict=True)}
    _note_change(session, collection.id)
    results: dict[str, Added] = {}
    for some in chunks(latest.values()):
        results |= _add(session, collection.id, some)
    return [results[claim.identity] for claim in claims]


def _add(
    session: Session, collection_id: int, given: list[tuple[Claim, NewDocument]]
) -> dict[str, Added]:
    """By identity."""
    meant = find_meant(session, collection_id, [claim for claim, _ in given])
    wanted = [claim.name for (claim, _), old in zip(given, meant, strict=True) if not old]
    names = iter(free_names(session, collection_id, wanted))
    results: dict[str, Added] = {}
    rows: dict[str, dict[str, Any]] = {}
    contents: dict[str, dict[str, Any]] = {}
    for (claim, document), old in zip(given, meant, strict=True):
        if old and old.digest == claim.digest:
            results[claim.identity] = Added(old.name, old.id, old.key, "unchanged")
            _refresh(session, old, claim, document)
            continue
        sentences = _sentences(document)
        contents[claim.identity] = {
            "sentences": sentences,
            "text": document.text,
            "size": byte_size(document.text),
        }
        rows[claim.identity] = _described(document) | {
            "collection_id": collection_id,
            "name": old.name if old else next(names),
            "identity": claim.identity,
            "digest": claim.digest,
            "sentence_count": len(sentences),
            **({"id": old.id} if old else {}),
        }
    if not rows:
        return results

    ids = {identity: row["id"] for identity, row in rows.items() if "id" in row}
    _require_room(
        session, collection_id, sum(one["size"] for one in contents.values()), ids.values()
    )
    if ids:
        session.execute(delete(Content).where(Content.document_id.in_(ids.values())))
        session.execute(update(Document), [rows[identity] for identity in ids])
        scrub_after_commit(session)
    if fresh := [row for row in rows.values() if "id" not in row]:
        inserted = insert(Document).returning(Document.identity, Document.id)
        made = session.execute(inserted.execution_options(render_nulls=True), fresh)
        ids |= {str(identity): id_ for identity, id_ in made}
    for (identity, row), key in zip(rows.items(), new_keys(session, len(rows)), strict=True):
        id_ = ids[identity]
        results[identity] = Added(row["name"], id_, key, "replaced" if "id" in row else "added")
        contents[identity] |= {"key": key, "document_id": id_, "collection_id": collection_id}
    session.execute(insert(Content).returning(Content.key), list(contents.values())).all()
    return results


def stored_bytes(session: Session, user: User) -> int:
    own = Content.collection_id.in_(select(Collection.id).filter_by(owner_id=user.id))
    return int(session.scalar(select(func.sum(Content.size)).where(own)) or 0)


def _require_room(session: Session, collection_id: int, size: int, replaced: Iterable[int]) -> None:
    freed = session.scalar(select(func.sum(Content.size)).where(Content.document_id.in_(replaced)))
    owner = session.get_one(Collection, collection_id).owner
    require_room(session, owner, size - (freed or 0), with_files=False)


def _refresh(session: Session, old: Stored, claim: Claim, document: NewDocument) -> None:
    """The text is the same. Its details may be newer, and its origin known for the first time."""
    values = _described(document) if document.details and document.details != old.details else {}
    if old.identity is None and claim.origin:
        values["identity"] = claim.identity
    if values:
        session.execute(update(Document).filter_by(id=old.id).values(values))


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
    hooks.run(hooks.AFTER_CHANGE, session, collection_id, kind)


@deletion
def remove_documents(session: Session, collection: Collection, document_ids: Sequence[int]) -> int:
    """Erases the texts, their analyses and the checks made of them. Returns how many there were."""
    _note_change(session, collection.id)
    removed = 0
    for ids in chunks(document_ids):
        chosen = delete(Document).where(
            Document.collection_id == collection.id, Document.id.in_(ids)
        )
        names = dict(session.execute(chosen.returning(Document.id, Document.name)).all())
        hooks.run(hooks.AFTER_REMOVING, session, collection, list(names.values()))
        record(session, Action.DELETE, "document", names, f"from collection {collection.id}")
        removed += len(names)
    erase_unused_uploads(session)
    scrub_after_commit(session)
    return removed


def texts_by_key(session: Session, keys: Iterable[int], *, to_show: bool = False) -> dict[int, str]:
    """Looks at nobody's rights. A key whose text is gone is left out.

    Hidden names are in the texts unless they are `to_show`.
    """
    query = select(Content.key, Content.text, Content.veiled)
    return {
        key: text if to_show else unveiled(text, veiled)
        for some in chunks(map(int, keys))
        for key, text, veiled in session.execute(query.where(Content.key.in_(some)))
    }
