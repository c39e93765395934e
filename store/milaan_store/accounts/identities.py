"""Who an OpenID provider's user is here. Only issuer and subject say so, once they are linked."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.settings import current
from milaan_store.accounts import members, tickets
from milaan_store.audit.models import Action
from milaan_store.audit.recording import act_as_holder, record
from milaan_store.users.models import User

Claims = Mapping[str, Any]

_GOOGLE = "https://accounts.google.com"


def is_set_up() -> bool:
    return bool(current().oidc_issuer and current().oidc_client_id)


def allowed_address(claims: Claims) -> str:
    """The token's e-mail address, if the provider vouches for it and its domain is allowed."""
    address = str(claims.get("email") or "")
    # Microsoft Entra has a claim of its own for this.
    if not any(claims.get(name) in (True, "true") for name in ("email_verified", "xms_edov")):
        raise MilaanError("The provider has not verified your e-mail address.", "forbidden")
    allowed = (current().oidc_domains or "").lower().replace(",", " ").split()
    domains = [address.rpartition("@")[2]]
    if claims["iss"] == _GOOGLE:
        # A private Google account can have a college's address, and keeps it after leaving.
        domains.append(str(claims.get("hd")))
    if not (address.isascii() and all(domain.lower() in allowed for domain in domains)):
        raise MilaanError("Addresses of that domain may not sign in here.", "forbidden")
    return members.valid_address(address)


def _linked(session: Session, claims: Claims) -> User | None:
    return session.scalar(select(User).filter_by(issuer=claims["iss"], subject=claims["sub"]))


def link(session: Session, user: User, claims: Claims) -> None:
    """For a member who has shown that the account is hers."""
    allowed_address(claims)
    if _linked(session, claims) not in (None, user):
        raise MilaanError("That sign-in belongs to another member.", "forbidden")
    user.issuer, user.subject = claims["iss"], claims["sub"]
    tickets.withdraw_all(session, user, tickets.Purpose.PASSWORD)
    record(session, Action.SET_PASSWORD, "user", [user.id], f"linked to {user.issuer}")


def member_for(session: Session, claims: Claims) -> User:
    """An address leads only to an invitation that is still open, since addresses are passed on."""
    address = allowed_address(claims)
    user = _linked(session, claims) or session.scalar(select(User).filter_by(email=address))
    if user is None:
        # Students have addresses in the college's domain too.
        if not current().oidc_admits_all:
            raise MilaanError("You have not been invited. Ask an administrator.", "forbidden")
        user = members.add_member(session, address, email=address)
    if not user.is_active:
        raise MilaanError("This account is suspended. Ask an administrator.", "forbidden")
    if (user.issuer, user.subject) != (claims["iss"], claims["sub"]):
        if user.is_claimed:
            raise MilaanError(
                "Your address has an account. Sign in with its password, and link it there.",
                "forbidden",
            )
        act_as_holder(session, user.id)
        link(session, user, claims)
    return user
