from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from milaan_store.base import NEVER_REUSE_IDS, Base, now
from milaan_store.classes.models import Assignment
from milaan_store.jobs.models import Job
from milaan_store.users.models import User


def _of_platform() -> Any:
    return mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"), index=True)


class Platform(Base):
    """Milaan's registration at one learning platform."""

    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployments: Mapped[list[str]]
    login_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    # The sites that may frame a launch. Canvas's issuer is not among them.
    origins: Mapped[list[str]]
    admits_teachers: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class LinkedAccount(Base):
    """Who a member is at a platform.

    By registration and not by issuer alone: every Canvas comes with the same issuer.
    """

    __tablename__ = "lti_accounts"
    __table_args__ = (UniqueConstraint("platform_id", "subject"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = _of_platform()
    subject: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)

    platform: Mapped[Platform] = relationship()
    user: Mapped[User] = relationship()


class Activity(Job):
    """An assignment's place in a platform's course. As a job, it fetches the course's roster."""

    __tablename__ = "lti_activities"

    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), unique=True
    )
    platform_id: Mapped[int] = _of_platform()
    deployment: Mapped[str]
    context: Mapped[str] = mapped_column(index=True)
    # A deep link carries `key`, and its first launch tells the resource link.
    key: Mapped[str] = mapped_column(unique=True)
    resource_link: Mapped[str | None]
    roster_url: Mapped[str | None]
    listed_at: Mapped[datetime | None]

    assignment: Mapped[Assignment] = relationship()
    platform: Mapped[Platform] = relationship()


class Visit(Base):
    """A launch that was accepted. Its pages carry its secret in their forms, as no cookie holds."""

    __tablename__ = "lti_visits"

    digest: Mapped[str] = mapped_column(primary_key=True)
    nonce: Mapped[str] = mapped_column(unique=True)
    platform_id: Mapped[int] = _of_platform()
    # A `Launch`, as a dictionary.
    launch: Mapped[dict[str, Any]]
    expires_at: Mapped[datetime]

    platform: Mapped[Platform] = relationship()
