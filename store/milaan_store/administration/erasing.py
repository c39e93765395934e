"""Erasing a member, with all that is hers."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.db import scrub_after_commit
from milaan_store.deleting import deletion, pause_jobs
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_store.users.models import User


@deletion
def erase_member(session: Session, user: User) -> None:
    """Foreign keys carry it to her collections, checks, chats, tokens and webhooks."""
    if user.is_active:
        # So that it takes two steps, and she adds nothing meanwhile.
        raise MilaanError("Suspend a member before erasing them.", "conflict")
    pause_jobs(session)
    # Her entries in the log stay, and this one says whose they were.
    record(session, Action.DELETE, "user", [user.id], f"was {user.name}")
    session.execute(delete(User).where(User.id == user.id))
    erase_unused_uploads(session)
    scrub_after_commit(session)
