"""Puts the web app together."""

from importlib import import_module
from importlib.metadata import version
from typing import Any

from apiflask import APIFlask
from flask import request
from flask.json.provider import DefaultJSONProvider
from flask_babel import Babel
from werkzeug.routing import IntegerConverter

from milaan_engine.settings import current
from milaan_store.accounts.tickets import signing_key
from milaan_store.base import storable
from milaan_store.db import transaction
from milaan_store.settings import is_college
from milaan_web import features
from milaan_web.access import init_access, public
from milaan_web.addresses import API_PREFIX, page_url, way_back
from milaan_web.api.conventions import complete_spec
from milaan_web.context import close_db
from milaan_web.errors.explaining import explain
from milaan_web.errors.handlers import init_errors
from milaan_web.headers import add_security_headers
from milaan_web.language import current_language
from milaan_web.limits import init_limits
from milaan_web.pages import fingerprint
from milaan_web.translations import DOMAIN, format_decimal, when


class _Id(IntegerConverter):
    """A longer number is no row's id, and the database would refuse to look for it."""

    regex = r"[0-9]{1,9}"


class _Json(DefaultJSONProvider):
    ensure_ascii = False
    sort_keys = False

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        # An error may quote half a surrogate pair from the request, which UTF-8 cannot carry.
        return storable(super().dumps(obj, **kwargs))

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        try:
            return super().loads(s, **kwargs)
        except RecursionError:
            raise ValueError("nested too deeply") from None


class _App(APIFlask):
    def log_exception(self, exc_info: Any) -> None:
        # Flask would log the address, which may hold a share link's or an invitation's secret.
        ids = {name: id_ for name, id_ in (request.view_args or {}).items() if name.endswith("_id")}
        self.logger.error("%s %s %s", request.method, request.endpoint, ids, exc_info=exc_info)


def create_app() -> APIFlask:
    """The database must have been migrated."""
    app = _App(
        "milaan_web",
        title="Milaan",
        version=version("milaan"),
        spec_path=f"{API_PREFIX}/openapi.json",
        # The interactive documentation would load its scripts from another host.
        docs_path=None,
        json_errors=False,
    )
    app.json = _Json(app)
    app.url_map.converters["int"] = _Id
    app.config.update(AUTO_404_RESPONSE=False, AUTO_VALIDATION_ERROR_RESPONSE=False)
    app.spec_processor(complete_spec)
    public(app.view_functions["openapi.spec"])
    with transaction() as session:
        app.secret_key = signing_key(session, "session")

    init_access(app)
    init_limits(app)
    init_errors(app)
    _init_templates(app)
    app.after_request(add_security_headers)
    app.teardown_appcontext(close_db)
    modules = [import_module(f"milaan_web.{module}") for module in features.MODULES]
    for blueprint in dict.fromkeys(module.blueprint for module in modules):
        # APIFlask expects this of any blueprint that has a `before_request`, even a plain one.
        vars(blueprint).setdefault("enable_openapi", False)
        app.register_blueprint(blueprint)
    return app


def _init_templates(app: APIFlask) -> None:
    Babel(app, locale_selector=current_language).domain_instance = DOMAIN
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        explain=explain, navigation=features.NAVIGATION, page_url=page_url, way_back=way_back
    )
    app.jinja_env.globals.update(is_college=is_college, institution=lambda: current().institution)
    app.jinja_env.globals.update(fingerprint=fingerprint)
    app.jinja_env.filters.update(when=when, number=format_decimal)
    app.context_processor(lambda: {"language": current_language()})
