"""From a platform's login request to a visit, with no cookie.

The browser keeps a proof, and the platform signs its digest as the nonce. So a token is of no use
in another browser, and nothing is stored for a stranger who only begins.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.accounts.tickets import signing_key
from milaan_store.base import now, storable
from milaan_store.classes.models import LAUNCHED
from milaan_store.db import scrub_after_commit, upsert
from milaan_store.fetching import with_query
from milaan_store.lookup import by_id
from milaan_store.lti import protocol
from milaan_store.lti.launches import Launch
from milaan_store.lti.models import Platform, Visit
from milaan_store.lti.platforms import all_platforms
from milaan_store.users.operations import digest_of

# Longer than a token is fresh, since the row is what refuses a replay.
LIFETIME = timedelta(hours=3)


@dataclass(frozen=True, slots=True)
class Login:
    proof: str
    state: str
    # At the platform, which posts its token and the state to Milaan.
    address: str


@dataclass(frozen=True, slots=True)
class Visitor:
    secret: str
    platform: Platform
    launch: Launch


def begin(platform: Platform, redirect_uri: str, hints: dict[str, str]) -> Login:
    proof = secrets.token_urlsafe(32)
    state = f"{platform.id}-{secrets.token_hex(16)}"
    address = with_query(
        platform.login_url,
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=redirect_uri,
        state=state,
        nonce=digest_of(proof),
        **hints,
    )
    return Login(proof, state, address)


def platform_of(session: Session, state: str) -> Platform:
    number = state.partition("-")[0][:9]
    return by_id(
        session, all_platforms(), int(number) if number.isdecimal() else 0, "such platform"
    )


def enter(session: Session, platform: Platform, token: str, proof: str) -> Visitor:
    if not proof:
        raise MilaanError("This launch did not begin here. Open the activity again.", "forbidden")
    launch = protocol.verified(platform, token, digest_of(proof))
    if launch.deployment not in platform.deployments:
        message = Worded(
            "The deployment ID {id} is not registered in Milaan. Ask an administrator.",
            id=launch.deployment,
        )
        raise MilaanError(message, "forbidden")
    secret = secrets.token_urlsafe(32)
    new = upsert(session, Visit).values(
        digest=digest_of(secret),
        nonce=digest_of(proof),
        platform_id=platform.id,
        launch=launch.model_dump(),
        expires_at=now() + LIFETIME,
    )
    if session.scalar(new.on_conflict_do_nothing().returning(Visit.digest)) is None:
        raise MilaanError("This launch has been used. Open the activity again.", "forbidden")
    return Visitor(secret, platform, launch)


def find_visitor(session: Session, secret: str) -> Visitor | None:
    live = select(Visit).where(Visit.digest == digest_of(secret), Visit.expires_at > now())
    visit = session.scalar(live)
    if visit is None or visit.launch["deployment"] not in visit.platform.deployments:
        return None
    launch = Launch.model_validate(visit.launch, by_alias=False, by_name=True)
    if launch.locks_between(visit.expires_at - LIFETIME, now()):
        return None
    return Visitor(secret, visit.platform, launch)


def visitor_with(session: Session, secret: str) -> Visitor:
    if visitor := find_visitor(session, secret):
        return visitor
    raise MilaanError("This page is out of date. Open the activity again.", "gone")


def identities(session: Session, platform: Platform, subjects: list[str]) -> list[str]:
    """Who each is for certain, in every assignment. The platform's own id is not kept."""
    key = signing_key(session, "lti-students").encode()
    signed = (storable(repr((platform.issuer, subject))).encode() for subject in subjects)
    return [LAUNCHED + hmac.new(key, one, "sha256").hexdigest()[:32] for one in signed]


def erase_expired_visits(session: Session) -> None:
    expired = delete(Visit).where(Visit.expires_at <= now()).returning(Visit.digest)
    if session.scalars(expired).all():
        scrub_after_commit(session)
