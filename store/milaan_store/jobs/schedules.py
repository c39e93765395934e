"""Periodic work, done by one worker each time it falls due."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.db import upsert
from milaan_store.jobs.models import Schedule


def due(session: Session, periods: Mapping[str, float]) -> list[str]:
    later = set(session.scalars(select(Schedule.name).where(Schedule.due_at > now())))
    return [name for name in periods if name not in later]


def claim_turn(session: Session, name: str, seconds: float) -> bool:
    next_time = now() + timedelta(seconds=seconds)
    moved = (
        upsert(session, Schedule)
        .values(name=name, due_at=next_time)
        .on_conflict_do_update(
            index_elements=["name"], set_={"due_at": next_time}, where=Schedule.due_at <= now()
        )
    )
    return session.scalar(moved.returning(Schedule.name)) is not None
