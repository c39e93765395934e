"""The database session and the user of the present request."""

from flask import g
from sqlalchemy.orm import Session

from milaan_store.db import new_session
from milaan_store.users.models import User


def db() -> Session:
    """What the view does not commit is rolled back."""
    if "db" not in g:
        g.db = new_session()
    return g.db


def close_db(_error: BaseException | None = None) -> None:
    if session := g.pop("db", None):
        session.close()


def me() -> User:
    """Set for every view that is not `public`."""
    return g.user
