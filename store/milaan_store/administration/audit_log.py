"""Reading the log. It shows an administrator no name that they could not see elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any

from sqlalchemy import Select, null, select, true
from sqlalchemy.orm import Session

from milaan_store.accounts.members import normal_name, require_administrator
from milaan_store.audit.models import AuditEvent
from milaan_store.checks.models import Check
from milaan_store.checks.operations import may_read_check
from milaan_store.corpus.access import may_read
from milaan_store.corpus.models import Collection, Document
from milaan_store.users.models import User


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    at: datetime
    user: str | None
    via: str
    address: str | None
    action: str
    kind: str
    object_id: int | None
    # Both are None once the object is deleted; the name also where the viewer may not read it.
    name: str | None
    owner: str | None
    detail: str | None


def events(
    viewer: User,
    *,
    user: str | None = None,
    action: str | None = None,
    kind: str | None = None,
    object_id: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Select[AuditEvent]:
    """The newest first. Days are UTC's, and both ends count."""
    require_administrator(viewer)
    equal = {"action": action, "kind": kind, "object_id": object_id}
    query = select(AuditEvent).filter_by(**{key: value for key, value in equal.items() if value})
    if user:
        named = select(User.id).where(User.name == normal_name(user)).scalar_subquery()
        query = query.where(AuditEvent.user_id == named)
    if since:
        query = query.where(AuditEvent.at >= datetime.combine(since, time.min, UTC))
    if until:
        query = query.where(AuditEvent.at <= datetime.combine(until, time.max, UTC))
    return query.order_by(AuditEvent.id.desc())


def entries(session: Session, viewer: User, found: Sequence[AuditEvent]) -> list[Entry]:
    """For up to a thousand events."""
    actors = select(User.id, User.name).where(User.id.in_({event.user_id for event in found}))
    users = dict(session.execute(actors).all())
    objects = _objects(session, viewer, found)
    return [
        Entry(
            event.id,
            event.at,
            # An erased member is known by the number in the entry of the erasure.
            users.get(event.user_id, f"#{event.user_id}") if event.user_id else None,
            event.via,
            event.address,
            event.action,
            event.kind,
            event.object_id,
            *objects.get((event.kind, event.object_id), (None, None)),
            event.detail,
        )
        for event in found
    ]


def _objects(
    session: Session, viewer: User, found: Sequence[AuditEvent]
) -> dict[tuple[str, int | None], tuple[str | None, str | None]]:
    """Name and owner, by kind and id."""
    collections = select(Collection.id, Collection.name, User.name, may_read(viewer))
    documents = select(Document.id, Document.name, User.name, may_read(viewer))
    checks = select(Check.id, Check.name, User.name, may_read_check(viewer))
    members = select(User.id, User.name, null(), true())
    queries: dict[str, Select[Any, Any, Any, Any]] = {
        "user": members,
        "collection": collections.join(Collection.owner),
        "document": documents.join(Document.collection).join(Collection.owner),
        "check": checks.join(Check.owner),
    }
    objects: dict[tuple[str, int | None], tuple[str | None, str | None]] = {}
    for kind, query in queries.items():
        ids = {event.object_id for event in found if event.kind == kind}
        for id_, name, owner, readable in session.execute(
            query.where(query.selected_columns[0].in_(ids))
        ):
            objects[kind, id_] = (name if readable else None, owner)
    return objects
