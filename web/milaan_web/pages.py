"""What the pages of every feature have in common."""

import hmac
import json

from flask import Blueprint, current_app, request
from flask_babel import gettext

from milaan_engine.errors import MilaanError


def page_blueprint(feature: str, **template_globals: object) -> Blueprint:
    """With the `templates` and `static` folders of the feature's package.

    The globals are for all templates, since the chat shows pieces of every feature.
    """
    blueprint = Blueprint(
        feature,
        f"milaan_web.{feature}",
        template_folder="templates",
        static_folder="static",
        static_url_path=f"/static/{feature}",
    )
    blueprint.record_once(lambda state: state.app.jinja_env.globals.update(template_globals))
    return blueprint


def typed_number(field: str) -> int | None:
    """None if it was left empty. What is no number gives 0, so that it is never taken for none."""
    return request.form.get(field, 0, type=int) if request.form.get(field, "").strip() else None


def fingerprint(shown: object) -> str:
    """Of what a form shows, for its field `seen`. It is keyed, as that may include a secret."""
    key = str(current_app.secret_key).encode()
    return hmac.new(key, json.dumps(shown).encode(), "sha256").hexdigest()


def require_as_seen(shown: object) -> None:
    """A form that saves all its fields would undo what was changed since it was loaded."""
    if request.form.get("seen") not in (None, fingerprint(shown)):
        message = gettext(
            "Nothing was saved: this was changed elsewhere meanwhile. "
            "Look it over, and make your change again."
        )
        raise MilaanError(message, "conflict")
