from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.jobs.models import Job


class Certificate(Job):
    """It is bound into a thesis, so it never changes, and it outlives its check.

    It holds none of the checked text. A worker sets its PDF, once.
    """

    __tablename__ = "certificates"

    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    check_id: Mapped[int | None] = mapped_column(
        ForeignKey("checks.id", ondelete="SET NULL"), index=True
    )
    code: Mapped[str] = mapped_column(unique=True)
    # Withdrawing erases all that follows.
    withdrawn_at: Mapped[datetime | None]
    # What the issuer typed, and the figures: all that anyone with the code may see.
    facts: Mapped[dict[str, Any] | None]
    logo: Mapped[bytes | None] = mapped_column(deferred=True)
    # What to typeset. The PDF takes its place.
    printout: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    pdf: Mapped[bytes | None] = mapped_column(deferred=True)
