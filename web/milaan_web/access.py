"""Every route needs a signed-in user, and every change a CSRF token, unless it says otherwise."""

from dataclasses import dataclass
from typing import Any

import flask_login
from flask import Flask, current_app, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_store.accounts import tickets
from milaan_store.accounts.tickets import Purpose
from milaan_store.users.models import User
from milaan_store.users.operations import user_for_token
from milaan_web.addresses import is_api_request, wants_json, way_back
from milaan_web.context import db
from milaan_web.limits import View, limit_body

csrf = CSRFProtect()
logins = flask_login.LoginManager()


@dataclass
class SignIn(flask_login.UserMixin):
    """The cookie holds a ticket rather than the user's id, so that signing out kills copies too."""

    id: str
    user: User


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def save_session(self, app: Flask, session: Any, response: Any) -> None:
        # Another site's form brings no cookie, and a new one would end the sign-in.
        if not g.get("is_from_elsewhere"):
            super().save_session(app, session, response)


def init_access(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="milaan_session",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_CHECK_DEFAULT=False,
        # A chat stays open all day.
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.session_interface = _Cookies()
    csrf.init_app(app)
    logins.init_app(app, add_context_processor=False)
    app.context_processor(lambda: {"current_user": g.get("user")})
    app.before_request(_admit)


def public(view: View) -> View:
    """Opens a view to people who have not signed in."""
    vars(view)["is_public"] = True
    return view


def cookieless(view: View) -> View:
    """A public view that no cookie may reach, and so no CSRF token. It needs a guard of its own."""
    vars(view)["is_cookieless"] = True
    return public(view)


def is_public(endpoint: str) -> bool:
    view = current_app.view_functions[endpoint]
    return _is_static(endpoint) or getattr(view, "is_public", False)


def sign_in(user: User) -> None:
    ticket = tickets.issue(db(), user, Purpose.SIGN_IN)
    db().commit()
    session.clear()
    flask_login.login_user(SignIn(ticket, user))


def sign_out() -> None:
    tickets.withdraw(db(), flask_login.current_user.id)
    db().commit()
    flask_login.logout_user()


@logins.user_loader
def _load_sign_in(ticket: str) -> SignIn | None:
    user = tickets.holder(db(), ticket, Purpose.SIGN_IN)
    return SignIn(ticket, user) if user else None


def _is_static(endpoint: str) -> bool:
    return endpoint.rpartition(".")[2] == "static"


def _admit() -> Response | None:
    if _is_static(request.endpoint or ""):
        return None
    by_token = is_api_request() and "Authorization" in request.headers
    g.user = token_user() if by_token else getattr(flask_login.current_user, "user", None)
    if request.endpoint is None:
        return None
    if g.user is None and not is_public(request.endpoint):
        if wants_json():
            raise MilaanError("Sign in, or send a valid API token.", "unauthorized")
        return redirect(url_for("accounts.sign_in", next=way_back()))
    limit_body(signed_in=g.user is not None)
    # A browser never adds a bearer token by itself, so such a request cannot be forged.
    view = current_app.view_functions[request.endpoint]
    if not (by_token or getattr(view, "is_cookieless", False)):
        csrf.protect()
    return None


def token_user() -> User | None:
    given = request.authorization
    is_bearer = given is not None and given.type == "bearer"
    return user_for_token(db(), given.token or "") if given and is_bearer else None
