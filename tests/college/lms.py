"""A learning platform on loopback. `lti1p3platform` makes and checks its messages."""

import html
import re
import threading
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from urllib.parse import urlencode

import requests
from flask import Flask, jsonify, render_template_string, request
from joserfc.jwk import RSAKey
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.service_connector import NamesRoleProvisioningService
from werkzeug.serving import make_server

from milaan_store.lti.launches import LTI

_ROLE = "http://purl.imsglobal.org/vocab/lis/v2"
TEACHER, STUDENT = [f"{_ROLE}/membership#Instructor"], [f"{_ROLE}/membership#Learner"]
ASSISTANT = [*TEACHER, f"{_ROLE}/membership/Instructor#TeachingAssistant"]
OBSERVER = [f"{_ROLE}/membership#Mentor", f"{_ROLE}/institution/person#Instructor"]
TEST_STUDENT = [*STUDENT, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"]
OWN_FORM = {"Origin": "http://localhost"}
_POSTING = """<form method="post" action="{{ launch_url }}">
<input type="hidden" name="id_token" value="{{ id_token }}">
<input type="hidden" name="state" value="{{ state }}"></form>
<script>document.forms[0].submit()</script>"""


@cache
def key_named(_name):
    return RSAKey.generate_key(2048)


@contextmanager
def served(app, host):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    try:
        yield f"http://{host}:{server.port}"
    finally:
        server.shutdown()


def value_in(page, name):
    found = re.search(rf'(?:name="{name}" value|data-{name})="(.*?)"', page.text)
    return found and html.unescape(found[1])


class _Known(Registration):
    """Takes its private key ready: parsing one for each token is most of a launch's time."""

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class _Settings(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return render_template_string(_POSTING, **launch_data)


class _Roster(NamesRoleProvisioningService):
    """Two members a page."""

    members = ()

    def get_member_data_page(self, page=0, **_):
        start = 2 * int(page)
        return {"content": self.members[start : start + 2], "has_next": False}

    def get_context_by_id(self):
        return Context(id=request.view_args["course"], label="", title="")


class Lms:
    def __init__(self, tool):
        self.tool, self.url, self.next_site, self.key = tool, None, None, "own"
        self.asked, self.members, self.items, self.scopes = [], [], [], set()
        self.app = Flask(__name__)
        self.app.add_url_rule("/keys", "keys", lambda: self.settings().get_jwks())
        self.app.add_url_rule("/course", view_func=self._course)
        self.app.add_url_rule("/auth", view_func=self._authorise)
        self.app.add_url_rule("/members/<course>", view_func=self._members)
        self.app.add_url_rule("/token", view_func=self._token, methods=["POST"])
        self.app.add_url_rule("/return", view_func=self._return, methods=["POST"])

    def registration(self, **changed):
        """What the administrator types."""
        addresses = {"login_url": "auth", "token_url": "token", "keys_url": "keys"}
        typed = {"name": "Moodle", "issuer": self.url, "client_id": "milaan", "deployments": "1"}
        return typed | {name: f"{self.url}/{path}" for name, path in addresses.items()} | changed

    def settings(self, key=None):
        known = _Known().set_iss(self.url).set_client_id("milaan").set_deployment_id("1")
        known.set_oidc_login_url(f"{self.tool}/lti/login")
        known.set_launch_url(f"{self.tool}/lti/launch")
        known.set_deeplink_launch_url(f"{self.tool}/lti/launch")
        known.set_tool_key_set_url(f"{self.tool}/lti/keys")
        known.set_platform_public_key(key_named(self.key).as_pem(False).decode())
        known.set_platform_private_key(key_named(key or self.key).private_key)
        return _Settings(registration=known)

    def start(self, person, roles, **options):
        """The address at which a launch begins."""
        self.asked.append({"person": person, "roles": roles, **options})
        login = _Login(None, self.settings())
        login.set_lti_message_hint(str(len(self.asked) - 1))
        return login.initiate_login(person)

    def course_page(self, *asked, **options):
        return f"{self.url}/course?{urlencode({'frame': self.start(*asked, **options)})}"

    def message(self, client, *asked, **options):
        """What a browser would post to Milaan in the end."""
        login = client.get(self.start(*asked, **options).removeprefix(self.tool))
        answer = requests.get(value_in(login, "address"), timeout=60)
        signed = {name: value_in(answer, name) for name in ("id_token", "state")}
        return signed | {"proof": value_in(login, "proof")}

    def launch(self, client, *asked, **options):
        message = self.message(client, *asked, **options)
        return client.post("/lti/enter", data=message, headers=OWN_FORM)

    def _course(self):
        frame = '<iframe src="{{ request.args.frame }}" width="900" height="900"></iframe>'
        return render_template_string(frame)

    def _authorise(self):
        return self._sign(**self.asked[int(request.args["lti_message_hint"])])

    def _sign(self, person, roles, course="hindi", link="essay", key=None, life=300, **options):
        launch = _Launch(SimpleNamespace(get_data=request.args.to_dict()), self.settings(key))
        # Two people whose ids differ only after the slash are namesakes.
        launch.set_user_data(person, roles, person.partition("/")[0], "same@college.example")
        launch.set_launch_context_claim(course, context_title=course.title())
        launch.set_nrps(f"{self.url}/members/{course}")
        launch.set_id_token_expiration(life)
        if link is None:
            launch.set_dl(f"{self.url}/return")
        else:
            launch.set_resource_link_claim(link, title=link.title())
        launch.set_custom_parameters_claim(options.get("custom", {}))
        launch.set_extra_claims({f"{LTI}deployment_id": options.get("deployment", "1")})
        launch.set_extra_claims(options.get("claims", {}))
        return launch.lti_launch()

    def _token(self):
        self.scopes.add(request.form["scope"])
        return self.settings().get_access_token(request.form.to_dict())

    def _members(self, course):
        asked = SimpleNamespace(method="GET", headers=request.headers, get_data=request.args)
        service = _Roster(asked, self.settings(), request.base_url)
        service.members, page = self.members, request.args.get("page", 0, int) + 1
        response = jsonify(service.handle_get_members().result)
        if 2 * page < len(self.members):
            following = f"{self.next_site or self.url}/members/{course}?page={page}&Case=Kept"
            response.headers["Link"] = f'<{following}>; rel="next"'
        return response

    def _return(self):
        self.items = self.settings().validate_deeplinking_resp(request.form)
        return "The activity is added."
