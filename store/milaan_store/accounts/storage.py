"""How much a member stores, and may: her documents' and checks' texts, and her files."""

from math import inf

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.settings import current
from milaan_store import hooks
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.users.models import User

MB = 2**20
MAX_MB = 10_000_000


def default_mb(user: User) -> int | None:
    return None if user.is_admin else current().member_storage_mb


def limit_mb(user: User) -> int | None:
    return user.storage_mb or default_mb(user)


def set_limit(session: Session, user: User, megabytes: int | None) -> None:
    """None is the default. A limit below what is stored deletes nothing."""
    if megabytes is not None and not 0 < megabytes <= MAX_MB:
        raise MilaanError(Worded("A storage limit is 1 to {most:,} MB.", most=MAX_MB), "invalid")
    if megabytes != user.storage_mb:
        limit = f"{megabytes} MB" if megabytes else "the default"
        record(session, Action.SET_STORAGE, "user", [user.id], limit)
    user.storage_mb = megabytes


def _text_bytes(session: Session, user: User) -> int:
    return sum(hooks.run(hooks.STORED_TEXTS, session, user))


def stored_bytes(session: Session, user: User) -> int:
    return _text_bytes(session, user) + sum(hooks.run(hooks.STORED_FILES, session, user))


def room_left(session: Session, user: User) -> float:
    limit = limit_mb(user)
    return limit * MB - stored_bytes(session, user) if limit else inf


def require_room(session: Session, user: User, size: int, *, with_files: bool = True) -> None:
    """Documents are measured without the files, as they may be about to take the place of one."""
    limit = limit_mb(user)
    used = stored_bytes if with_files else _text_bytes
    if limit and size > 0 and used(session, user) + size > limit * MB:
        raise MilaanError(
            Worded(
                "This would pass the account's storage limit of {limit:,} MB. Delete something,"
                " or ask an administrator for more.",
                limit=limit,
            ),
            "storage-limit",
        )
