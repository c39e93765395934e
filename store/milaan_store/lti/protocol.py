"""All that Milaan asks of `pylti1p3`: checking a launch, signing a deep link, reading a roster."""

import json
import logging
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import requests
from joserfc.jwk import RSAKey
from pydantic import ValidationError
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, LtiKeyException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.tool_config import ToolConfDict
from requests.adapters import HTTPAdapter
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.accounts.tickets import signing_key
from milaan_store.fetching import fetch
from milaan_store.lti.launches import ACTIVITY, LOCKS_AT, LTI, Launch, Member
from milaan_store.lti.models import Platform
from milaan_store.lti.platforms import origin_of

log = logging.getLogger(__name__)

# How far a token's time of issue may lie from ours, whatever expiry it claims.
FRESH_SECONDS = 600
# How far the clocks may differ. Moodle's tokens last a minute, and it allows ours no leeway.
SKEW_SECONDS = 120
KEYS_SECONDS = 60
# After a key was not found, as when the platform has just changed it.
NEW_KEYS_SECONDS = 2
MAX_PAGES = 200
# The only scope that Milaan asks for. It cannot write a mark.
_ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


# Checking a private key is slow, and anyone may ask for the public one.
_imported = lru_cache(maxsize=1)(RSAKey.import_key)


def _own_key(session: Session) -> RSAKey:
    pem = signing_key(session, "lti", lambda: RSAKey.generate_key(2048).as_pem(True).decode())
    return _imported(pem)


def public_keys(session: Session) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(_own_key(session).as_pem(False).decode())]}


def registration_of(session: Session, platform: Platform) -> Registration:
    """With the key by which Milaan signs."""
    key, registration = _own_key(session), Registration()
    registration.set_issuer(platform.issuer).set_client_id(platform.client_id)
    registration.set_auth_token_url(platform.token_url)
    registration.set_tool_private_key(key.as_pem(True).decode())
    return registration.set_tool_public_key(key.as_pem(False).decode())


@lru_cache(maxsize=64)
def _keys(url: str, _period: float) -> Any:
    """A class that launches at once causes one request."""
    try:
        return json.loads(fetch(url, max_bytes=10**6, seconds=10)[1])
    except ValueError:
        raise MilaanError("The platform's keyset address gave no keys.", "bad-answer") from None


class _Message(MessageLaunch):
    """Without the library's state and nonce, which need a cookie: `visits` has those."""

    def __init__(self, platform: Platform, token: str) -> None:
        known: Any = {
            "client_id": platform.client_id,
            "auth_login_url": platform.login_url,
            "auth_token_url": platform.token_url,
            "key_set_url": platform.keys_url,
            "deployment_ids": platform.deployments,
        }
        unused: Any = object()
        config = ToolConfDict({platform.issuer: [known]})
        super().__init__(unused, config, session_service=unused, cookie_service=unused)
        self.token, self.client_id, self.keys_seconds = token, platform.client_id, KEYS_SECONDS
        self.set_auto_validation(False)
        # The library gives PyJWT no leeway, so `verified` checks the times.
        options: Any = {f"verify_{claim}": False for claim in ("aud", "iat", "nbf", "exp")}
        self.set_jwt_verify_options(options)

    def _get_request_param(self, key: str) -> str:
        return self.token

    def get_client_id(self) -> str:
        """The library reads only the first of several audiences."""
        claims: Any = self.get_launch_data()
        is_among = isinstance(claims["aud"], list) and self.client_id in claims["aud"]
        return self.client_id if is_among and "azp" in claims else super().get_client_id()

    def fetch_public_key(self, key_set_url: str) -> Any:
        return _keys(key_set_url, time.time() // self.keys_seconds)

    def get_public_key(self) -> tuple[str, str]:
        try:
            return super().get_public_key()
        except LtiKeyException:
            self.keys_seconds = NEW_KEYS_SECONDS
            self.validate_registration()
            return super().get_public_key()


def _is_timely(claims: dict[str, Any]) -> bool:
    at = time.time()
    is_valid = claims.get("nbf", 0) - SKEW_SECONDS <= at < claims["exp"] + SKEW_SECONDS
    return bool(is_valid and abs(at - claims["iat"]) <= FRESH_SECONDS)


def _widened(claims: dict[str, Any]) -> dict[str, Any]:
    """Milaan's own token, for a platform whose clock differs."""
    return claims | {"iat": claims["iat"] - SKEW_SECONDS, "exp": claims["exp"] + SKEW_SECONDS}


def verified(platform: Platform, token: str, nonce: str) -> Launch:
    message = _Message(platform, token)
    try:
        message.validate_jwt_format().validate_registration().validate_jwt_signature()
        claims: Any = message.validate_message().get_launch_data()
        if claims["nonce"] != nonce or claims.get("azp", platform.client_id) != platform.client_id:
            raise LtiException("another nonce or authorised party")
        if not _is_timely(claims):
            raise LtiException("expired, or not issued just now: compare the clocks")
    except MilaanError:
        raise
    # The library raises a bare Exception for another issuer.
    except Exception as error:
        log.warning("A launch from platform %d was refused: %r", platform.id, str(error)[:200])
        raise MilaanError(
            "The platform's message is wrong or out of date. Open the activity again.", "forbidden"
        ) from None
    try:
        launch = Launch.model_validate(claims)
    except ValidationError:
        raise MilaanError(
            "Sign in to the platform, and open Milaan in a course.", "forbidden"
        ) from None
    kind = "LtiDeepLinkingRequest" if launch.deep_linking else "LtiResourceLinkRequest"
    if claims[f"{LTI}message_type"] != kind:
        raise MilaanError("Milaan does not take this kind of launch.", "forbidden")
    return launch


def deep_link(
    session: Session, platform: Platform, launch: Launch, url: str, title: str, key: str
) -> str:
    """The signed answer. It has no line item, and so asks for no column of marks."""
    custom = {ACTIVITY: key, LOCKS_AT: "$ResourceLink.available.endDateTime"}
    resource = DeepLinkResource().set_url(url).set_title(title).set_custom_params(custom)
    settings: Any = launch.deep_linking
    link = DeepLink(registration_of(session, platform), launch.deployment, settings)
    # `data` goes back only if it came.
    claims = {k: v for k, v in link.get_message_jwt([resource]).items() if v is not None}
    return str(link.encode_jwt(_widened(claims)))


class _Guarded(HTTPAdapter):
    """Sends the library's requests through `fetching`. A token follows no redirect."""

    def send(self, request: Any, *_: Any, **__: Any) -> requests.Response:
        body = request.body.encode() if request.body else None
        answer, content = fetch(request.url, body=body, headers=request.headers, redirects=False)
        response = requests.Response()
        response.status_code, response._content = answer.status, content
        response.headers.update(answer.headers)
        return response


class _Service(ServiceConnector):
    """Keeps its access token for one roster."""

    def __init__(self, registration: Registration) -> None:
        client = requests.Session()
        client.trust_env = False
        client.headers.clear()
        for scheme in ("http://", "https://"):
            client.mount(scheme, _Guarded())
        super().__init__(registration, client)
        self.token: str | None = None

    def encode_jwt(self, message: dict[str, Any], private_key: str, headers: dict[str, str]) -> str:
        return super().encode_jwt(_widened(message), private_key, headers)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self.token

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self.token = access_token


def members_of(registration: Registration, url: str, context: str) -> Iterator[Member]:
    service, origin = _Service(registration), origin_of(url)
    try:
        for _ in range(MAX_PAGES):
            page: Any = service.make_service_request([_ROSTER_SCOPE], url, accept=_ROSTER_TYPE)
            if str(page["body"]["context"]["id"]) != context:
                raise ValueError("another course")
            yield from map(Member.model_validate, page["body"]["members"])
            if not (url := page["next_page_url"]):
                return
            if origin_of(url) != origin:
                raise ValueError("the token would go to another site")
    except (LtiException, ValueError, KeyError, TypeError):
        raise MilaanError("The platform gave no usable roster.", "bad-answer") from None
    raise MilaanError("The platform's roster has too many pages.", "too-large")
