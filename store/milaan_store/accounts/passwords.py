import secrets
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.accounts import tickets
from milaan_store.accounts.tokens import revoke_all_tokens
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import storable
from milaan_store.users.models import User

MIN_LENGTH = 10
MAX_LENGTH = 1000

_hasher = PasswordHasher()


def _normal(password: str) -> str:
    """Keyboards differ in whether they send ज़ as one code point or as two."""
    return unicodedata.normalize("NFKC", storable(password))


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())


def set_password(session: Session, user: User, password: str, *, keep_tokens: bool = False) -> None:
    """Also ends the user's sign-ins and password links, and the tokens of an earlier password."""
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        message = Worded(
            "A password has {least} to {most} characters.", least=MIN_LENGTH, most=MAX_LENGTH
        )
        raise MilaanError(message, "password-length")
    record(session, Action.SET_PASSWORD, "user", [user.id])
    if user.password_hash and not keep_tokens:
        revoke_all_tokens(session, user)
    user.password_hash = _hasher.hash(_normal(password))
    tickets.withdraw_all(session, user, *tickets.Purpose)


def is_password_of(user: User | None, password: str) -> bool:
    """Takes as long for a missing user as for a real one, so the time gives no name away."""
    stored = user.password_hash if user else None
    try:
        return _hasher.verify(stored or _decoy(), _normal(password[: MAX_LENGTH + 1]))
    except VerificationError:
        return False
