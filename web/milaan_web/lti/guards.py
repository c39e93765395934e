"""What stands in for the cookie and the CSRF token, where a frame gets neither."""

from flask import g, request

from milaan_engine.errors import MilaanError
from milaan_store.audit.recording import Actor, act_as
from milaan_store.lti import visits
from milaan_store.lti.platforms import origin_of
from milaan_store.users.models import User
from milaan_web.addresses import site_address
from milaan_web.context import db
from milaan_web.language import LANGUAGES


def tool_address(page: str) -> str:
    """As the platform knows it."""
    return f"{site_address().rstrip('/')}/lti/{page}"


def require_own_form() -> None:
    """Else another site could put its own launch into this browser, and collect her work."""
    # A browser sends Sec-Fetch-Site only over HTTPS.
    if site := request.headers.get("Sec-Fetch-Site"):
        is_own = site == "same-origin"
    else:
        is_own = request.origin in (request.host_url.rstrip("/"), origin_of(site_address()))
    if not is_own:
        raise MilaanError("This launch did not begin here. Open the activity again.", "forbidden")


def _speak(*wishes: str | None) -> None:
    g.language = next((wish for wish in wishes if wish in LANGUAGES), None)


def welcome(visitor: visits.Visitor) -> visits.Visitor:
    g.platform, g.visitor = visitor.platform, visitor
    _speak(request.form.get("language"), visitor.launch.locale[:2].lower())
    act_for(None)
    return visitor


def this_visitor() -> visits.Visitor:
    # Also the refusal of a visit that has ended is in her language.
    _speak(request.form.get("language"))
    require_own_form()
    return welcome(visits.visitor_with(db(), request.form.get("visit", "")))


def act_for(member: User | None) -> None:
    act_as(db(), Actor("lti", member.id if member else None, request.remote_addr))
