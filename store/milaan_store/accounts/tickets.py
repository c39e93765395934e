"""Sign-ins and password links. Only a digest of each is stored."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from milaan_store.accounts.models import SigningKey, Ticket
from milaan_store.base import now
from milaan_store.db import upsert
from milaan_store.users.models import User
from milaan_store.users.operations import digest_of


class Purpose(StrEnum):
    SIGN_IN = "sign-in"
    PASSWORD = "password"


LIFETIME = {Purpose.SIGN_IN: timedelta(days=14), Purpose.PASSWORD: timedelta(days=7)}


def issue(session: Session, user: User, purpose: Purpose) -> str:
    session.execute(delete(Ticket).where(Ticket.expires_at <= now()))
    secret = secrets.token_urlsafe(32)
    expiry = now() + LIFETIME[purpose]
    session.add(
        Ticket(digest=digest_of(secret), purpose=purpose, user_id=user.id, expires_at=expiry)
    )
    return secret


def holder(session: Session, secret: str, purpose: Purpose) -> User | None:
    return session.scalar(
        select(User)
        .join(Ticket)
        .where(Ticket.digest == digest_of(secret), Ticket.purpose == purpose)
        .where(Ticket.expires_at > now(), User.is_active)
    )


def withdraw(session: Session, secret: str) -> bool:
    """Of two requests that race with one secret, only one gets True."""
    gone = delete(Ticket).where(Ticket.digest == digest_of(secret)).returning(Ticket.digest)
    return session.scalar(gone) is not None


def withdraw_all(session: Session, user: User, *purposes: Purpose) -> None:
    session.execute(delete(Ticket).where(Ticket.user_id == user.id, Ticket.purpose.in_(purposes)))


def signing_key(session: Session, name: str, make: Callable[[], str] = secrets.token_hex) -> str:
    """Generated on first use."""
    if key := session.get(SigningKey, name):
        return key.value
    fresh = upsert(session, SigningKey).values(name=name, value=make())
    session.execute(fresh.on_conflict_do_nothing())
    return session.get_one(SigningKey, name).value
