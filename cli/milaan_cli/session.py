"""The CLI acts as the administrator."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from milaan_store.audit.recording import Actor, act_as, save_reads, take_reads
from milaan_store.db import engine, transaction
from milaan_store.schema import migrate
from milaan_store.users.models import User
from milaan_store.users.operations import administrator


@contextmanager
def as_administrator() -> Iterator[tuple[Session, User]]:
    """Migrates first, and commits at the end of the block."""
    migrate()
    with transaction() as session:
        user = administrator(session)
        session.commit()
        act_as(session, Actor("cli", user.id))
        try:
            yield session, user
            session.commit()
        finally:
            # What was printed has been read, even if the command then fails or its pipe closes.
            session.close()
            save_reads(engine(), take_reads(session))
