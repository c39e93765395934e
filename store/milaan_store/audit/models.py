from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import NEVER_REUSE_IDS, Base, now


class Action(StrEnum):
    READ = "read"
    SHARE = "share"
    UNSHARE = "unshare"
    DELETE = "delete"
    SET_RETENTION = "set-retention"
    BACKUP = "backup"
    RESTORE = "restore"
    INVITE = "invite"
    PASSWORD_LINK = "password-link"
    SET_PASSWORD = "set-password"
    SIGN_IN = "sign-in"
    SUSPEND = "suspend"
    REINSTATE = "reinstate"
    SET_ROLE = "set-role"
    SET_STORAGE = "set-storage"
    SET_WEB_SEARCH = "set-web-search"
    CREATE = "create"
    CHANGE = "change"
    RENAME = "rename"
    EXCLUDE = "exclude"
    VERDICT = "verdict"


class AuditEvent(Base):
    """Outlives what it tells of, so it has no foreign key, and no document's name or words."""

    __tablename__ = "audit_events"
    __table_args__ = (Index(None, "kind", "object_id", "at"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)
    # None for a visitor with a share link, and for what Milaan does by itself.
    user_id: Mapped[int | None] = mapped_column(index=True)
    # web, api, cli, link, lti, retention or worker.
    via: Mapped[str]
    address: Mapped[str | None]
    action: Mapped[str]
    kind: Mapped[str]
    object_id: Mapped[int | None]
    detail: Mapped[str | None]
