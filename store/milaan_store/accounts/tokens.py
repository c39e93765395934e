"""A user's own list of API tokens."""

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.lookup import by_id
from milaan_store.users.models import ApiToken, User
from milaan_store.users.operations import create_token, digest_of

MAX_NAME_LENGTH = 100


def tokens_of(user: User) -> Select[ApiToken]:
    return select(ApiToken).where(ApiToken.user_id == user.id).order_by(ApiToken.id.desc())


def add_token(session: Session, user: User, name: str) -> tuple[ApiToken, str]:
    """The row, and the secret that is not stored."""
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise MilaanError(
            Worded("A token's name has 1 to {most} characters.", most=MAX_NAME_LENGTH), "invalid"
        )
    secret = create_token(session, user, name.strip())
    token = session.scalars(tokens_of(user).filter_by(digest=digest_of(secret))).one()
    record(session, Action.CREATE, "token", [token.id])
    return token, secret


def remove_token(session: Session, user: User, token_id: int) -> None:
    session.delete(by_id(session, tokens_of(user), token_id, "such token"))


def revoke_all_tokens(session: Session, user: User) -> None:
    revoked = session.scalars(delete(ApiToken).filter_by(user_id=user.id).returning(ApiToken.id))
    record(session, Action.DELETE, "token", revoked.all(), "with the old password")
