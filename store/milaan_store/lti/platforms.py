"""The administrator's side: registering a platform."""

import logging
import re
from collections.abc import Mapping

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.fetching import MAX_ADDRESS_LENGTH, parse_address
from milaan_store.lti.models import Platform

log = logging.getLogger(__name__)

MAX_NAME_LENGTH = 100
MAX_LISTED = 200
# It goes into a Content-Security-Policy, where * and ; have a meaning.
_HOST = re.compile(r"[a-z0-9.-]+")
_CANVAS = re.compile(r"https://canvas\.(?:beta\.|test\.)?instructure\.com/?")


def all_platforms() -> Select[Platform]:
    return select(Platform).order_by(Platform.name, Platform.id)


def origin_of(address: str) -> str:
    url = parse_address(address)
    if not _HOST.fullmatch(url.host or ""):
        raise MilaanError(Worded("{host} is no site's name.", host=url.host), "invalid")
    port = "" if url.port in (None, {"http": 80, "https": 443}[str(url.scheme)]) else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}"


def _address(address: str) -> str:
    origin_of(address)
    return address


def _listed(written: str) -> list[str]:
    return list(dict.fromkeys(written.replace(",", " ").split()))


def register(
    session: Session, given: Mapping[str, str], platform: Platform | None = None
) -> Platform:
    """Or changes `platform`. Its issuer stays, since accounts and students are known by it."""
    names = "name", "issuer", "client_id", "deployments", "login_url", "token_url", "keys_url"
    typed = {name: given.get(name, "").strip() for name in names}
    issuer = platform.issuer if platform else _address(typed["issuer"])
    deployments, sites = _listed(typed["deployments"]), _listed(given.get("origins", ""))
    if not (typed["name"] and typed["client_id"] and deployments):
        raise MilaanError("Give a name, the client ID and a deployment ID.", "invalid")
    if not sites and _CANVAS.fullmatch(issuer):
        raise MilaanError("For Canvas, give the address at which people open it.", "invalid")
    longest = max(map(len, [typed["client_id"], *deployments]))
    if longest > MAX_ADDRESS_LENGTH or max(len(deployments), len(sites)) > MAX_LISTED:
        raise MilaanError("An ID or a list is too long.", "invalid")
    values = {
        "name": typed["name"][:MAX_NAME_LENGTH],
        "client_id": typed["client_id"],
        "deployments": deployments,
        "origins": list(dict.fromkeys(map(origin_of, sites or [issuer]))),
        "admits_teachers": "admits_teachers" in given,
        **{name: _address(typed[name]) for name in names if name.endswith("_url")},
    }
    same = select(Platform).filter_by(issuer=issuer, client_id=typed["client_id"])
    if session.scalar(same) not in (None, platform):
        raise MilaanError("That issuer and client ID are registered already.", "conflict")
    action = Action.CHANGE if platform else Action.CREATE
    platform = platform or Platform(issuer=issuer)
    for name, value in values.items():
        setattr(platform, name, value)
    session.add(platform)
    session.flush()
    record(session, action, "platform", [platform.id], issuer)
    return platform


def platform_for(session: Session, issuer: str, client_id: str | None) -> Platform:
    """A platform may leave the client ID out of its login request."""
    query = select(Platform).filter_by(issuer=issuer)
    found = session.scalars(query.filter_by(client_id=client_id) if client_id else query).all()
    if len(found) != 1:
        log.warning(
            "No one platform has the issuer %.200r and the client %.200r.", issuer, client_id
        )
        raise MilaanError(
            "This platform is not registered in Milaan. Ask an administrator.", "forbidden"
        )
    return found[0]
