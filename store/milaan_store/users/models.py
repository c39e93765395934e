from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now


class User(Base):
    __tablename__ = "users"
    __table_args__ = (Index(None, "issuer", "subject", unique=True), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    # From an administrator or a provider, never from the member.
    email: Mapped[str | None] = mapped_column(index=True, unique=True)
    # Who she is at an OpenID provider.
    issuer: Mapped[str | None]
    subject: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_active: Mapped[bool] = mapped_column(default=True)
    # These three count only in a college.
    department: Mapped[str | None]
    is_head: Mapped[bool] = mapped_column(default=False)
    is_officer: Mapped[bool] = mapped_column(default=False)
    # None is the default: see `accounts.storage`.
    storage_mb: Mapped[int | None]
    language: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def is_claimed(self) -> bool:
        return bool(self.password_hash or self.subject)


class ApiToken(Base):
    __tablename__ = "api_tokens"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    user: Mapped[User] = relationship()
