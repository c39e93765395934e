"""Where each new document goes: over the one that its sender meant, or beside its namesakes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute, Session

from milaan_engine.stories.records import origin_of_record
from milaan_store.corpus.models import Content, Document
from milaan_store.db import chunks

# PostgreSQL cannot index a longer name in Devanagari.
MAX_NAME_LENGTH = 800


@dataclass(frozen=True, slots=True)
class Claim:
    """What a sender says of a document. Both `identity` and `digest` are digests."""

    name: str
    identity: str
    digest: str
    origin: str | None
    replaces: bool


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    name: str
    identity: str | None
    digest: str
    details: dict[str, Any]
    key: int


def find_meant(
    session: Session, collection_id: int, claims: Sequence[Claim]
) -> list[Stored | None]:
    """For each claim, the collection's document that it is a version of."""
    identities = _stored(session, collection_id, Document.identity, {c.identity for c in claims})
    names = _stored(session, collection_id, Document.name, {claim.name for claim in claims})
    meant, taken = [], {stored.id for stored in identities.values()}
    for claim in claims:
        found, namesake = identities.get(claim.identity), names.get(claim.name)
        if namesake and claim.replaces:
            found = namesake
        elif not found and namesake and namesake.id not in taken and _is_same(claim, namesake):
            found = namesake
            taken.add(namesake.id)
        meant.append(found)
    return meant


def _is_same(claim: Claim, namesake: Stored) -> bool:
    if namesake.identity is None:
        # Stored before origins were. A full path or an address is its own origin.
        origins = {namesake.name, origin_of_record(namesake.name, namesake.details)} - {None}
        return claim.digest == namesake.digest or claim.origin in origins
    return claim.origin is None and claim.digest == namesake.digest


def _stored(
    session: Session, collection_id: int, column: InstrumentedAttribute[Any], values: Iterable[str]
) -> dict[str, Stored]:
    fields = (Document.id, Document.name, Document.identity, Document.digest, Document.details)
    own = select(*fields, Content.key).join(Content).where(Document.collection_id == collection_id)
    return {
        getattr(row, column.key): Stored(*row)
        for some in chunks(values)
        for row in session.execute(own.where(column.in_(some)))
    }


def free_names(session: Session, collection_id: int, wanted: Sequence[str]) -> list[str]:
    """A name that is taken gets the first free number, as in "essay.docx (2)"."""
    own = select(Document.name).filter_by(collection_id=collection_id)
    names: dict[int, str] = {}
    taken: set[str] = set()
    first, last = 1, 2
    while waiting := [at for at in range(len(wanted)) if at not in names]:
        offers = {
            name: [_numbered(name, number) for number in range(first, last)]
            for name in {wanted[at] for at in waiting}
        }
        for some in chunks(name for offered in offers.values() for name in offered):
            taken.update(session.scalars(own.where(Document.name.in_(some))))
        free = {name: iter(offered) for name, offered in offers.items()}
        for at in waiting:
            if name := next((name for name in free[wanted[at]] if name not in taken), None):
                names[at] = name
                taken.add(name)
        first, last = last, 2 * last
    return [names[at] for at in range(len(wanted))]


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name[: MAX_NAME_LENGTH - 12]} ({number})"
