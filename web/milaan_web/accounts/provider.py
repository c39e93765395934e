"""Signing in at an OpenID Connect provider."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import OAuth
from flask import Blueprint, abort, current_app, flash, g, redirect, request, url_for
from flask import session as cookie
from flask_babel import gettext
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_engine.settings import current
from milaan_store.accounts import identities
from milaan_web import access
from milaan_web.access import public
from milaan_web.addresses import local_address, site_address
from milaan_web.context import db
from milaan_web.limits import limiter

log = logging.getLogger(__name__)

blueprint = Blueprint("provider", __name__)
blueprint.add_app_template_global(identities.is_set_up, "has_provider")

PATH = "/sign-in/provider"
SECONDS = 10
# Each return makes Milaan call the provider. A whole college may be behind one address.
RATE = "600 per 10 minutes"


def _client() -> Any:
    if not identities.is_set_up():
        abort(404)
    if "provider" not in current_app.extensions:
        settings = current()
        issuer = str(settings.oidc_issuer).rstrip("/")
        current_app.extensions["provider"] = OAuth(current_app).register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "default_timeout": SECONDS,
            },
        )
    return current_app.extensions["provider"]


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    # The errors of `requests` are OSErrors.
    except (AuthlibBaseError, OSError, ValueError) as error:
        log.warning("The sign-in provider: %r", error)
        raise MilaanError("Signing in at the provider failed. Try again.", "forbidden") from None


@blueprint.get(PATH)
@public
@limiter.limit(RATE)
def start() -> Response:
    """A member who is signed in links her account. No form could lead to another host."""
    client = _client()
    cookie["provider"] = g.user and g.user.id, local_address(request.args.get("next"))[:1000]
    # On a staff room's computer, someone else may still be signed in at the provider.
    prompt = {"prompt": "select_account", "max_age": 0} if g.user else {}
    with _talking():
        return client.authorize_redirect(f"{site_address().rstrip('/')}{PATH}/return", **prompt)


@blueprint.get(f"{PATH}/return")
@public
@limiter.limit(RATE)
def finish() -> Response:
    client = _client()
    linking, way_on = cookie.pop("provider", (None, None))
    with _talking():
        claims = client.authorize_access_token().get("userinfo")
        if not claims:
            raise ValueError("no ID token")
    if g.user and g.user.id == linking:
        identities.link(db(), g.user, claims)
        db().commit()
        flash(gettext("You can now sign in with your institution's account."), "success")
        return redirect(url_for("accounts.profile"))
    access.sign_in(identities.member_for(db(), claims))
    return redirect(local_address(way_on))
