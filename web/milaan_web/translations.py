"""Hindi for the whole interface: each feature's `hi.po`, merged when first needed.

What the command line words too, such as a report, takes `gettext` and the formats from here.
Flask-Babel's need a running app.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime
from functools import cache
from io import BytesIO
from pathlib import Path

from babel import dates, numbers
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask_babel import Domain, get_locale
from markupsafe import Markup

PACKAGE = Path(__file__).parent
spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """With or without a request, whatever its viewer's language."""
    token = spoken.set(language)
    try:
        yield
    finally:
        spoken.reset(token)


def _language() -> str:
    return spoken.get() or str(get_locale() or "en")


def merged_catalogue() -> Catalog:
    merged = Catalog(locale="hi", fuzzy=False)
    for path in sorted(PACKAGE.rglob("hi.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale="hi", abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    return merged


@cache
def _hindi() -> Translations:
    compiled = BytesIO()
    write_mo(compiled, merged_catalogue())
    compiled.seek(0)
    return Translations(compiled)


class MergedDomain(Domain):
    """Compiles in memory, so that there is no build step and no `.mo` file to go stale."""

    def get_translations(self) -> NullTranslations:
        return _hindi() if _language() == "hi" else NullTranslations()


DOMAIN = MergedDomain()
gettext, ngettext, pgettext = DOMAIN.gettext, DOMAIN.ngettext, DOMAIN.pgettext
lazy_gettext, lazy_pgettext = DOMAIN.lazy_gettext, DOMAIN.lazy_pgettext


def format_decimal(number: float) -> str:
    return numbers.format_decimal(number, locale=_language())


def format_date(day: date | None, pattern: str) -> str:
    return dates.format_date(day, pattern, _language())


def format_datetime(time: datetime, pattern: str) -> str:
    """In UTC. One without a zone stays as it is."""
    return dates.format_datetime(time, pattern, UTC, _language())


def when(time: datetime) -> Markup:
    """In UTC; the page's script rewrites it in the viewer's own zone."""
    shown = format_datetime(time, "d MMM y, HH:mm 'UTC'")
    return Markup('<time datetime="{}">{}</time>').format(time.isoformat(timespec="seconds"), shown)
