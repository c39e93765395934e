from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import Base
from milaan_store.jobs.models import Job


class Ticket(Base):
    """A secret that stands for a user for a while: a browser's sign-in, or a password link."""

    __tablename__ = "tickets"

    digest: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]


class SigningKey(Base):
    """Kept in the database because web processes may share no disk."""

    __tablename__ = "signing_keys"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class PasswordMail(Job):
    """A member's latest password link by e-mail."""

    __tablename__ = "password_mails"

    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
