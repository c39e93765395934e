"""What must hold for every route in the URL map, whichever feature added it."""

import io
import re
from dataclasses import dataclass

import pytest
from sqlalchemy import select
from tests.college.world import with_college
from tests.web.world import FIELDS, QUERIES, SCRIPT, SECRET, build_world

from milaan_store.base import all_tables
from milaan_web.access import is_public

PUBLIC = {
    "accounts.check_password",
    "accounts.claim",
    "accounts.sign_in",
    "accounts.welcome",
    "certificates.confirm",
    "cases.for_student",
    "cases.reply",
    "cases.students_report",
    "forgotten.form",
    "forgotten.send",
    "hand_in.form",
    "hand_in.receipt",
    "hand_in.report",
    "hand_in.send",
    "hand_in.send_draft",
    "language.choose",
    "lti.enter",
    "lti.hand_in",
    "lti.join",
    "lti.keys",
    "lti.launch",
    "lti.login",
    "lti.set_up",
    "lti.visit",
    "monitoring.healthz",
    "monitoring.metrics",
    "openapi.spec",
    "provider.finish",
    "provider.start",
    "reports.shared",
    "reports.shared_original",
    "reports.shared_pages",
    "window.open_window",
    "window.report",
}
OPEN_TO_READERS = {
    "collections.document",
    "collections.show",
    "collections_api.list_documents",
    "collections_api.show",
    "collections_api.show_document",
}


@dataclass
class Route:
    endpoint: str
    method: str
    address: str
    variables: set
    body: dict

    def send(self, client):
        body = self.body
        if "data" in body:
            files = {name: (io.BytesIO(b"text"), "a.txt") for name in body["files"]}
            body = {"data": body["data"] | files}
        return client.open(self.address, method=self.method, buffered=True, **body)


def body_for(spec, rule, method, world):
    """For the API, the fields that its OpenAPI document requires. For a page, all of them."""
    values = FIELDS | world
    operation = spec["paths"].get(re.sub(r"<(\w+:)?(\w+)>", r"{\2}", rule.rule), {})
    if method == "GET":
        return {}
    if not operation:
        return {"data": values, "files": ["files", "file"]}
    content = operation[method.lower()].get("requestBody", {}).get("content", {})
    if not content:
        return {}
    media = "application/json" if "application/json" in content else "multipart/form-data"
    schema = spec["components"]["schemas"][content[media]["schema"]["$ref"].rpartition("/")[2]]
    required = schema.get("required", [])
    given = {name: values[name] for name in required if not name.startswith("file")}
    files = [name for name in required if name not in given]
    return {"json": given} if media == "application/json" else {"data": given, "files": files}


def routes_of(app, world):
    urls, spec = app.url_map.bind("localhost"), app.spec
    with app.app_context():
        rules = [rule for rule in app.url_map.iter_rules() if not is_public(rule.endpoint)]
    for rule in rules:
        assert rule.arguments <= world.keys(), f"{rule}: add its variables to tests/web/world.py"
        values = {name: world[name] for name in rule.arguments}
        query = {name: world[name] for name in QUERIES.get(rule.endpoint, ())}
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            address = urls.build(rule.endpoint, values | query, method)
            body = body_for(spec, rule, method, world)
            yield Route(rule.endpoint, method, address, rule.arguments, body)


def contents(session):
    """Without the audit log, to which reading adds."""
    tables = {name: t for name, t in all_tables().tables.items() if name != "audit_events"}
    return {name: session.execute(select(table)).all() for name, table in tables.items()}


@pytest.fixture
def world(api, college):
    return with_college(api, build_world(api))


@pytest.fixture
def routes(app, world):
    found = list(routes_of(app, world))
    assert len(found) > 60
    return found


def test_only_these_routes_are_public(app):
    with app.app_context():
        public = set(filter(is_public, app.view_functions))
    assert {name for name in public if not name.endswith("static")} == PUBLIC


def test_nothing_happens_without_signing_in_or_without_the_csrf_token(
    routes, client_for, client, session
):
    anonymous = client_for()
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    before = contents(session)
    for route in routes:
        response = route.send(anonymous)
        if route.address.startswith("/api/"):
            assert response.status_code == 401, route
        else:
            assert (response.location or "").startswith("/sign-in"), route
        if route.method != "GET":
            assert route.send(client).status_code == 400, route
    assert contents(session) == before


@pytest.mark.parametrize("is_admin", [False, True])
def test_a_second_user_neither_sees_nor_changes_anything(
    routes, client_for, member, session, is_admin
):
    """She is also the head of the owner's department, and an officer with no case."""
    member.is_admin, member.is_head, member.is_officer = is_admin, True, True
    member.department = "Hindi"
    stranger = client_for(member)
    before = contents(session)
    for route in routes:
        if route.variables - ({"user_id", "platform_id"} if is_admin else set()):
            response = route.send(stranger)
            assert response.status_code in (403, 404), route
            assert SECRET not in response.text, route
    assert contents(session) == before
    for route in routes:
        if route.method == "GET":
            assert SECRET not in route.send(stranger).text, route


def test_sharing_a_collection_opens_it_for_reading_and_nothing_else(
    routes, world, api, client_for, member, session
):
    api.patch(f"/api/v1/collections/{world['collection_id']}", json={"members": [member.name]})
    reader = client_for(member)
    before, opened = contents(session), set()
    for route in routes:
        if route.variables and route.send(reader).status_code not in (403, 404):
            opened.add(route.endpoint)
    assert opened == OPEN_TO_READERS
    assert contents(session) == before


@pytest.mark.parametrize("junk", ["", "9" * 30, "\0\u202e%\r\n" + "x" * 900], ids=len)
def test_no_page_breaks_on_nonsense(routes, client, junk):
    names = [*FIELDS, "document", "user", "page", "q", "passage", "days", "min_words", "members"]
    nonsense = dict.fromkeys(names, junk)
    pages = [route for route in routes if not route.address.startswith("/api/")]
    for route in sorted(pages, key=lambda route: ("delete" in route.address, -len(route.address))):
        if route.endpoint != "accounts.sign_out":
            address = route.address.partition("?")[0]
            sent = client.open(address, method=route.method, query_string=nonsense, data=nonsense)
            assert sent.status_code < 500, route


def test_the_owner_reaches_every_page_and_markup_stays_text(routes, world, client):
    """Also shows that the refusals above are not merely addresses that lead nowhere."""
    responses = [route.send(client) for route in routes if route.method == "GET"]
    responses.append(client.get(f"/shared/{world['token']}"))
    responses.append(client.get(f"/confirm/{world['code']}"))
    responses.append(client.get(f"/reports/{world['check_id']}?passage=1"))
    assert [r.request.path for r in responses if r.status_code >= 400] == []
    pages = [response for response in responses if response.mimetype == "text/html"]
    assert sum(SECRET in page.text for page in pages) > 10
    for page in pages:
        assert SCRIPT not in page.text, page.request.path
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert not re.search(r'<(script|link|img)[^>]+(src|href)="(\w+:)?//', page.text)
