import hashlib
import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.base import storable
from milaan_store.db import upsert
from milaan_store.users.models import ApiToken, User


def administrator(session: Session) -> User:
    """The first administrator, whom the CLI acts as. Made, unclaimed, if there is none."""
    first = select(User).where(User.is_admin).order_by(User.id).limit(1)
    if found := session.scalar(first):
        return found
    session.execute(
        upsert(session, User).values(name="admin", is_admin=True).on_conflict_do_nothing()
    )
    return session.scalars(first).one()


def digest_of(secret: str) -> str:
    """For random secrets, which need no slow hash."""
    return hashlib.sha256(storable(secret).encode()).hexdigest()


def create_token(session: Session, user: User, name: str) -> str:
    """Returns the token, which is not stored and cannot be shown again."""
    secret = f"mln_{secrets.token_urlsafe(32)}"
    session.add(ApiToken(user_id=user.id, name=name, digest=digest_of(secret)))
    return secret


def user_for_token(session: Session, secret: str) -> User | None:
    return session.scalar(
        select(User).join(ApiToken).where(ApiToken.digest == digest_of(secret), User.is_active)
    )
