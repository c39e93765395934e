"""Signing in and out, password links, and one's own account."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from flask_limiter.util import get_remote_address
from sqlalchemy import select
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_store.accounts import members, passwords, storage, tokens
from milaan_store.users.models import User
from milaan_web import access
from milaan_web.access import public
from milaan_web.addresses import local_address
from milaan_web.context import db, me
from milaan_web.limits import limiter

blueprint = Blueprint("accounts", __name__, template_folder="templates")


@blueprint.context_processor
def _lengths() -> dict[str, int]:
    return {"max_name": members.MAX_NAME_LENGTH, "min_password": passwords.MIN_LENGTH}


def _guessed_wrong(_response: Response) -> bool:
    return g.get("wrong_password", False)


def _name() -> str:
    return members.normal_name(request.form.get("name", ""))


def _name_and_address() -> str:
    return f"{get_remote_address()} {_name()}"


def _verify(user: User | None, password: str) -> bool:
    g.wrong_password = not passwords.is_password_of(user, password)
    return not g.wrong_password


def _new_password() -> str:
    if request.form["password"] != request.form["again"]:
        raise MilaanError(gettext("The two passwords differ."), "invalid")
    return request.form["password"]


@blueprint.get("/sign-in")
@public
def sign_in() -> str:
    claimed = db().scalar(select(User.id).where(User.password_hash.is_not(None)).limit(1))
    return render_template("accounts/sign_in.html", unclaimed=claimed is None)


# A whole school shares one address, so the tight limit is for a name at an address.
@blueprint.post("/sign-in")
@public
@limiter.limit("10 per 15 minutes", key_func=_name_and_address, deduct_when=_guessed_wrong)
@limiter.limit("50 per 15 minutes", key_func=_name, deduct_when=_guessed_wrong)
@limiter.limit("100 per 15 minutes", deduct_when=_guessed_wrong)
def check_password() -> ResponseReturnValue:
    user = members.find_member(db(), _name())
    if not _verify(user, request.form["password"]) or user is None:
        flash(gettext("The user name or the password is wrong."), "error")
        return render_template("accounts/sign_in.html"), 403
    if not user.is_active:
        flash(gettext("This account is suspended. Ask an administrator."), "error")
        return render_template("accounts/sign_in.html"), 403
    access.sign_in(user)
    return redirect(local_address(request.args.get("next")))


@blueprint.post("/sign-out")
def sign_out() -> Response:
    access.sign_out()
    return redirect(url_for(".sign_in"))


@blueprint.get(f"{members.WELCOME_PATH}/<secret>")
@public
def welcome(secret: str) -> str:
    return render_template("accounts/welcome.html", user=members.link_holder(db(), secret))


@blueprint.post(f"{members.WELCOME_PATH}/<secret>")
@public
def claim(secret: str) -> Response:
    is_first = not db().scalar(select(User.id).where(User.password_hash.is_not(None)).limit(1))
    user = members.claim(db(), secret, request.form.get("name", ""), _new_password())
    access.sign_in(user)
    return redirect(url_for("sources.index") if is_first and user.is_admin else local_address(None))


@blueprint.get("/account")
def profile() -> str:
    listed = db().scalars(tokens.tokens_of(me())).all()
    return render_template(
        "accounts/profile.html",
        tokens=listed,
        secret=cookie.pop("new_token", None),
        used=storage.stored_bytes(db(), me()) / storage.MB,
        limit=storage.limit_mb(me()),
    )


@blueprint.post("/account/password")
@limiter.limit("10 per 15 minutes", key_func=lambda: str(me().id), deduct_when=_guessed_wrong)
def change_password() -> Response:
    if not _verify(me(), request.form["current"]):
        raise MilaanError(gettext("The current password is wrong."), "invalid")
    passwords.set_password(db(), me(), _new_password(), keep_tokens="keep_tokens" in request.form)
    access.sign_in(me())
    flash(gettext("Your password is changed, and you are signed out everywhere else."), "success")
    return redirect(url_for(".profile"))


@blueprint.post("/account")
def create_token() -> Response:
    _, secret = tokens.add_token(db(), me(), request.form["name"])
    db().commit()
    # It is shown after a redirect, so that reloading makes no second one.
    cookie["new_token"] = secret
    return redirect(url_for(".profile"), 303)


@blueprint.post("/account/tokens/<int:token_id>/revoke")
def revoke_token(token_id: int) -> Response:
    tokens.remove_token(db(), me(), token_id)
    db().commit()
    return redirect(url_for(".profile"))
