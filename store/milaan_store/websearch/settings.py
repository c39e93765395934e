"""Whether a check may search the web, and through whom."""

import re
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.corpus.models import WEB, Collection
from milaan_store.fetching import parse_address, user_agent
from milaan_store.websearch.models import DEFAULT_CACHE_DAYS, WebSettings

MAX_CACHE_DAYS = 3650
WIKIMEDIA_HOSTS = ("dumps.wikimedia.org",)
# Both go into a header.
_CONTACT = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,100}\.\w{2,20}|https?://[!-'*-~]{3,200}", re.ASCII)
_KEY = re.compile(r"[!-~]{0,200}")


def web_settings(session: Session) -> WebSettings:
    blank = dict.fromkeys(("mediawiki_url", "searxng_url", "brave_key", "contact"), "")
    unset = WebSettings(id=1, is_on=False, wikipedia=False, cache_days=DEFAULT_CACHE_DAYS, **blank)
    return session.get(WebSettings, 1) or unset


def require_web(session: Session) -> WebSettings:
    settings = web_settings(session)
    if not settings.is_on:
        raise MilaanError(
            "Searching the web is off. An administrator can turn it on under Sources, "
            "or with `milaan web on`.",
            "web-off",
        )
    return settings


def identifying_headers(session: Session) -> dict[str, str]:
    return {"User-Agent": user_agent(web_settings(session).contact)}


def provider_names(settings: WebSettings) -> list[str]:
    chosen = {
        "Wikipedia": settings.wikipedia,
        "MediaWiki": settings.mediawiki_url,
        "SearXNG": settings.searxng_url,
        "Brave": settings.brave_key,
    }
    return [name for name, is_chosen in chosen.items() if is_chosen]


def configure_web(session: Session, **changes: Any) -> WebSettings:
    """For an administrator. `changes` are columns of `WebSettings`."""
    settings = web_settings(session)
    for name, value in changes.items():
        setattr(settings, name, value.strip() if isinstance(value, str) else value)
    _validate(settings)
    session.add(settings)
    session.execute(
        update(Collection).filter_by(kind=WEB).values(retention_days=settings.cache_days)
    )
    asked = ", ".join(provider_names(settings)) if settings.is_on else "off"
    record(session, Action.SET_WEB_SEARCH, "settings", [None], asked)
    return settings


def require_contact(settings: WebSettings) -> None:
    if not _CONTACT.fullmatch(settings.contact):
        raise MilaanError(
            "Give an e-mail or web address as the contact. Wikimedia asks for one.", "invalid"
        )


def require_contact_for(session: Session, url: str) -> None:
    if parse_address(url).host in WIKIMEDIA_HOSTS and not web_settings(session).contact:
        raise MilaanError(
            "Wikimedia asks for a contact. An administrator can give one under Sources, "
            "or with `milaan web contact ADDRESS`.",
            "invalid",
        )


def _validate(settings: WebSettings) -> None:
    for address in filter(None, (settings.mediawiki_url, settings.searxng_url)):
        parse_address(address)
    if settings.contact or (settings.is_on and settings.wikipedia):
        require_contact(settings)
    if not _KEY.fullmatch(settings.brave_key):
        raise MilaanError("This is not a key of Brave's Search API.", "invalid")
    if not 0 < settings.cache_days <= MAX_CACHE_DAYS:
        wording = Worded("A retention period is 1 to {most:,} days.", most=MAX_CACHE_DAYS)
        raise MilaanError(wording, "invalid")
    if settings.is_on and not provider_names(settings):
        raise MilaanError("Choose at least one search service.", "invalid")
