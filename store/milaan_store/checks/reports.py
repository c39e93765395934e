"""A finished check as its viewer may see it now."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.recording import is_audited, note_read
from milaan_store.checks.models import Check, CheckContent, StoredMatch
from milaan_store.checks.operations import may_read_check
from milaan_store.corpus.access import may_read
from milaan_store.corpus.documents import texts_by_key
from milaan_store.corpus.models import WEB, Collection, Content, Document
from milaan_store.corpus.pool import is_opened_to
from milaan_store.db import chunks
from milaan_store.references import SourceKind, ids_of, key_of_check
from milaan_store.users.models import User


@dataclass(frozen=True, slots=True)
class Source:
    """A document of the corpus, or another check of the same group."""

    key: int
    name: str
    document_id: int | None = None
    collection_id: int | None = None
    collection: str | None = None
    author: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    check_id: int | None = None


def visible_sources(session: Session, viewer: User, keys: Iterable[int]) -> dict[int, Source]:
    """Leaves out what was deleted or replaced, and what the viewer may not read.

    A web page is public, so whoever may read a report sees the pages that it matched.
    """
    documents = (
        select(
            Content.key,
            Document.name,
            Document.id,
            Collection.id,
            Collection.name,
            Document.author,
            Document.details,
        )
        .join_from(Content, Document)
        .join(Collection)
        .where(may_read(viewer) | is_opened_to(viewer) | (Collection.kind == WEB))
    )
    checks = (
        select(Check.id, Check.name, CheckContent.details)
        .join(CheckContent)
        .where(may_read_check(viewer))
    )
    sources: dict[int, Source] = {}
    wanted = set(keys)
    for ids in chunks(ids_of(SourceKind.CONTENT, wanted)):
        for row in session.execute(documents.where(Content.key.in_(ids))):
            sources[row.key] = Source(*row)
    for ids in chunks(ids_of(SourceKind.CHECK, wanted)):
        for id_, name, details in session.execute(checks.where(Check.id.in_(ids))):
            key = key_of_check(id_)
            sources[key] = Source(key, name, author=details.get("author"), check_id=id_)
    return sources


def source_texts(session: Session, keys: Iterable[int]) -> dict[int, str]:
    """Looks at nobody's rights: pass the keys of `visible_sources`."""
    wanted = list(keys)
    texts = texts_by_key(session, ids_of(SourceKind.CONTENT, wanted), to_show=True)
    query = select(CheckContent.check_id, CheckContent.text)
    for ids in chunks(ids_of(SourceKind.CHECK, wanted)):
        for id_, text in session.execute(query.where(CheckContent.check_id.in_(ids))):
            texts[key_of_check(id_)] = text
    _note_excerpts(session, texts)
    return texts


def report_json(
    check: Check, sources: Mapping[int, Source], matches: Iterable[StoredMatch] | None = None
) -> dict[str, Any]:
    """With all the check's matches, unless some are given."""
    content, matches = check.content, check.matches if matches is None else matches
    if content is None or check.similarity is None:
        raise MilaanError(Worded("{name} has no report", name=check.name), "no-report")
    return {
        "id": check.id,
        "document": check.name,
        "text": content.text,
        "similarity": check.similarity,
        "shares": {kind: getattr(check, kind) for kind in ("copied", "reworded", "translated")},
        "words": check.word_count,
        "documents_searched": check.documents_searched,
        "scorer": check.scorer,
        "matches": [_match_json(match, sources.get(match.source)) for match in matches],
        "unchecked": content.unread + content.unjudged,
        "flags": content.flags,
        "pages": content.pages,
        "metadata": content.details,
    }


def _match_json(match: StoredMatch, source: Source | None) -> dict[str, Any]:
    """A match outlives its source, but then names nothing of it."""
    links = [{"a": link[:2], "b": link[2:4], "kind": link[4]} for link in match.links]
    return {
        "start": match.start,
        "end": match.end,
        "source": source and source.name,
        "source_collection": source and source.collection,
        "source_document_id": source and source.document_id,
        "source_start": match.source_start,
        "source_end": match.source_end,
        "kind": match.kind,
        "label": match.label,
        "score": round(match.score, 2),
        "links": links,
        "changes": match.changes,
        "excluded": match.excluded,
        "basis": match.basis,
        "cover": match.cover and round(match.cover, 3),
        "source_cover": match.source_cover and round(match.source_cover, 3),
        "pairs": [
            pair._asdict() | {"links": [links[at] for at in pair.links]} for pair in match.pairs
        ],
    }


def _note_excerpts(session: Session, keys: Iterable[int]) -> None:
    """For sources of matches, each by its `Reference.key`."""
    for some in chunks(keys) if is_audited(session) else []:
        for document_id in session.scalars(
            select(Content.document_id).where(Content.key.in_(some))
        ):
            note_read(session, "document", document_id, "as a source")
        for check_id in ids_of(SourceKind.CHECK, some):
            note_read(session, "check", check_id, "as a source")
