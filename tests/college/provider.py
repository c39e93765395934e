"""`oidc-provider-mock`, on loopback."""

from contextlib import contextmanager
from operator import attrgetter

import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from oidc_provider_mock import run_server_in_thread
from oidc_provider_mock._app import OpenIDCode

# Claims that it signs in place of the right ones.
WRONG = {}


def _to_present_authlib(patch):
    """It shares our Authlib, and 1.10 has renamed what it calls."""
    for name in ("redirect_uri", "data"):
        moved = property(attrgetter(f"payload.{name}"))
        patch.setattr(FlaskOAuth2Request, name, moved, raising=False)
    hooks = {
        "resolve_client_private_key": lambda self, _: self.get_jwt_config(None)["key"],
        "get_client_algorithm": lambda self, _: self.get_jwt_config(None)["alg"],
        "get_client_claims": lambda self, _: {"iss": self.get_jwt_config(None)["iss"], **WRONG},
    }
    for name, hook in hooks.items():
        patch.setattr(OpenIDCode, name, hook)


@contextmanager
def providing():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        _to_present_authlib(patch)
        yield f"http://localhost:{server.server_port}"
