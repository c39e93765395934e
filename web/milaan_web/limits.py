"""How much, and how often, a client may send."""

from collections.abc import Callable
from typing import TypeVar

from flask import Flask, current_app, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from milaan_store import settings
from milaan_store.jobs.redis_address import connection_pool

MAX_FILES = 5000
# Room for the longest text that is checked, with each Devanagari letter escaped to nine bytes.
MAX_TEXT_BYTES = 48 * 2**20
MAX_ANONYMOUS_BYTES = 64 * 2**10
FORM_OVERHEAD_BYTES = 2 * 2**20

View = TypeVar("View", bound=Callable[..., object])

limiter = Limiter(get_remote_address)


def init_limits(app: Flask) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=settings.max_upload_bytes() + FORM_OVERHEAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_TEXT_BYTES,
        MAX_FORM_PARTS=MAX_FILES + 100,
        RATELIMIT_STORAGE_URI="memory://",
        RATELIMIT_IN_MEMORY_FALLBACK_ENABLED=True,
        RATELIMIT_HEADERS_ENABLED=True,
    )
    if broker := settings.broker_url():
        # Web processes count together where there is a Redis, and each alone while it is down.
        app.config.update(
            RATELIMIT_STORAGE_URI="redis://",
            RATELIMIT_STORAGE_OPTIONS={"connection_pool": connection_pool(broker)},
        )
    limiter.init_app(app)


def takes_bytes(limit: int) -> Callable[[View], View]:
    """Gives a view a limit of its own, whoever calls it."""

    def mark(view: View) -> View:
        vars(view)["max_bytes"] = limit
        return view

    return mark


def limit_body(*, signed_in: bool) -> None:
    """Files are spooled to disk; any other body is read into memory."""
    if own := getattr(current_app.view_functions[request.endpoint or ""], "max_bytes", None):
        # The margin is for the form's other fields.
        request.max_content_length = own + MAX_ANONYMOUS_BYTES
    elif not signed_in:
        request.max_content_length = MAX_ANONYMOUS_BYTES
    elif request.mimetype != "multipart/form-data":
        request.max_content_length = MAX_TEXT_BYTES
