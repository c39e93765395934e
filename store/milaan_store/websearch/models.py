from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from milaan_store.base import Base
from milaan_store.jobs.models import Job

DEFAULT_CACHE_DAYS = 180


class WebSettings(Base):
    """One row at most. With none, nothing is sent."""

    __tablename__ = "web_settings"

    id: Mapped[int] = mapped_column(primary_key=True)
    is_on: Mapped[bool]
    wikipedia: Mapped[bool]
    # The address of another wiki's api.php.
    mediawiki_url: Mapped[str]
    searxng_url: Mapped[str]
    brave_key: Mapped[str]
    # For the User-Agent: how a site's operator reaches whoever runs this Milaan.
    contact: Mapped[str]
    cache_days: Mapped[int]


class WebSearch(Job):
    """Fills `CheckContent.web` while its check waits. The check then deletes it."""

    __tablename__ = "web_searches"

    check_id: Mapped[int] = mapped_column(ForeignKey("checks.id", ondelete="CASCADE"), unique=True)
