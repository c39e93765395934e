"""Writing the log. A change is recorded in its own transaction; reads are gathered first."""

import logging
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import Engine, insert, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from milaan_store.audit.models import Action, AuditEvent
from milaan_store.base import now
from milaan_store.db import chunks

log = logging.getLogger(__name__)

# A page that polls, or a reader who clicks through a report, makes one entry in this time.
SAME_READ = timedelta(minutes=10)

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Actor:
    via: str
    user_id: int | None = None
    address: str | None = None


@dataclass(slots=True)
class _Trail:
    actor: Actor
    # The details of what was read, by kind and id.
    reads: dict[tuple[str, int], str | None] = field(default_factory=dict)


def act_as(session: Session, actor: Actor) -> None:
    """Whatever the session reads, shares or deletes from now on is this actor's doing."""
    session.info["trail"] = _Trail(actor)


def act_as_holder(session: Session, user_id: int) -> None:
    """For a visitor whose password link has shown who they are."""
    act_as(session, Actor("link", user_id, _trail(session).actor.address))


def _trail(session: Session) -> _Trail:
    """A session with no actor is a worker's, and what it reads is forgotten."""
    return session.info.get("trail") or _Trail(Actor("worker"))


def _row(actor: Actor, action: Action, kind: str, object_id: int | None, detail: str | None) -> Row:
    event = {"at": now(), "action": action, "kind": kind, "object_id": object_id, "detail": detail}
    return asdict(actor) | event


def _write(session: Session, rows: list[Row]) -> None:
    if rows:
        # RETURNING makes one statement of many rows.
        statement = insert(AuditEvent).returning(AuditEvent.id)
        session.execute(statement.execution_options(render_nulls=True), rows).all()


def record(
    session: Session,
    action: Action,
    kind: str,
    object_ids: Iterable[int | None],
    detail: str | None = None,
) -> None:
    actor = _trail(session).actor
    _write(session, [_row(actor, action, kind, object_id, detail) for object_id in object_ids])


def note_read(session: Session, kind: str, object_id: int, detail: str | None = None) -> None:
    """Writes nothing yet, so that reading takes no lock: see `take_reads`."""
    _trail(session).reads.setdefault((kind, object_id), detail)


def is_audited(session: Session) -> bool:
    return "trail" in session.info


def take_reads(session: Session) -> list[Row]:
    """The reads noted so far that the log still lacks, to pass to `save_reads`."""
    trail = _trail(session)
    reads, trail.reads = trail.reads, {}
    recent = select(AuditEvent.object_id, AuditEvent.detail).filter_by(
        action=Action.READ, **asdict(trail.actor)
    )
    recent = recent.where(AuditEvent.at > now() - SAME_READ)
    rows = []
    for kind in dict.fromkeys(kind for kind, _ in reads):
        for ids in chunks(object_id for of, object_id in reads if of == kind):
            same = recent.where(AuditEvent.kind == kind, AuditEvent.object_id.in_(ids))
            logged = set(session.execute(same))
            unlogged = (id_ for id_ in ids if (id_, reads[kind, id_]) not in logged)
            rows += [
                _row(trail.actor, Action.READ, kind, id_, reads[kind, id_]) for id_ in unlogged
            ]
    return rows


def save_reads(database: Engine, rows: list[Row]) -> None:
    try:
        with Session(database) as session, session.begin():
            _write(session, rows)
    except SQLAlchemyError:
        # On a full disk people may still read their reports.
        for row in rows:
            log.error("Not in the audit log: %s", " ".join(f"{k}={v}" for k, v in row.items()))
