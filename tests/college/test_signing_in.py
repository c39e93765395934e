import re
import time
from io import BytesIO
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests
from aiosmtpd.controller import Controller
from sqlalchemy import select
from tests.college import provider
from tests.newsroom.test_desk import Inbox
from tests.servers import free_port
from tests.web.fixtures import PASSWORD

from milaan_engine.errors import MilaanError
from milaan_store.accounts.identities import allowed_address
from milaan_store.accounts.passwords import set_password
from milaan_store.users.models import User
from milaan_worker.runner import run_waiting

ASHA = "asha@college.example"


@pytest.fixture(scope="module")
def issuer():
    with provider.providing() as address:
        yield address


@pytest.fixture
def visit(issuer, monkeypatch):
    """Goes to the provider, and returns the address to which it sends the browser back."""
    values = {"ISSUER": issuer, "CLIENT_ID": "milaan", "CLIENT_SECRET": "secret"}
    for name, value in (values | {"DOMAINS": "College.example, other.example"}).items():
        monkeypatch.setenv(f"MILAAN_OIDC_{name}", value)

    def go(browser, subject, email=ASHA, verified=True, **changed):
        requests.put(f"{issuer}/users/{subject}", json={"email": email, "email_verified": verified})
        there = urlsplit(browser.get("/sign-in/provider?next=/account").location)
        there = there._replace(query=urlencode(dict(parse_qsl(there.query)) | changed))
        answer = requests.post(there.geturl(), {"sub": subject}, allow_redirects=False)
        return answer.headers["Location"]

    return go


@pytest.fixture
def signed_in_as(visit, client_for):
    def sign_in(*args, **kwargs):
        browser = client_for()
        status = browser.get(visit(browser, *args, **kwargs)).status_code
        me = browser.get("/api/v1/me").json.get("name")
        assert status == (302 if me else 403)
        return me

    return sign_in


def invite(client, rows):
    return client.post("/members/list", data={"file": (BytesIO(rows.encode("utf-8-sig")), "a.csv")})


def test_an_address_opens_only_an_unused_invitation(signed_in_as, client, monkeypatch):
    assert signed_in_as("1") is None
    page = invite(client, f"Name;E-mail\nAsha Verma;{ASHA.upper()}\nTwin;{ASHA}\nRavi;no address")
    assert page.text.count("Not invited") == 2
    (link,) = re.findall(r"/welcome/[\w-]+", page.text)
    assert signed_in_as("2", verified=False) is None
    assert signed_in_as("1") == signed_in_as("1", "renamed@other.example") == "asha verma"
    assert signed_in_as("2") is None and client.get(link).status_code == 410

    monkeypatch.setenv("MILAAN_OIDC_ADMITS_ALL", "true")
    assert signed_in_as("3", "ravi@college.example") == "ravi@college.example"
    assert signed_in_as("4", "ravi@notcollege.example") is None
    for one in client.get("/api/v1/members").json["items"]:
        client.post(f"/members/{one['id']}/suspend")
    assert signed_in_as("1") is None


def test_a_member_with_a_password_links_her_account_herself(
    signed_in_as, visit, member, client, client_for, session
):
    member.email = ASHA
    set_password(session, member, PASSWORD)
    session.commit()
    assert signed_in_as("1") is None
    hers = client_for(member)
    hers.get(visit(hers, "1"))
    assert signed_in_as("1") == member.name
    assert client.get(visit(client, "1")).status_code == 403


def test_wrong_replayed_expired_and_others_answers_sign_nobody_in(
    visit, signed_in_as, client, client_for, monkeypatch
):
    invite(client, f"Email\n{ASHA}")
    hers, his = client_for(), client_for()
    back, own = visit(hers, "1"), visit(his, "2")
    assert his.get(back).status_code == 403
    assert his.get(re.sub(r"code=\w+", "code=wrong", own)).status_code == 403
    assert hers.get(back).location == "/account"
    used = re.search(r"code=\w+", back)[0]
    assert his.get(re.sub(r"code=\w+", used, visit(his, "2"))).status_code == 403
    assert signed_in_as("1", nonce="another") is None
    assert signed_in_as("1", client_id="another") is None

    for wrong in ({"exp": int(time.time()) - 600}, {"iss": "http://other.invalid"}, {"aud": "x"}):
        with monkeypatch.context() as patch:
            patch.setattr(provider, "WRONG", wrong)
            assert signed_in_as("1") is None
    assert signed_in_as("1") == ASHA


def test_google_must_name_the_domain_and_entra_has_its_own_claim(visit):
    google = {"iss": "https://accounts.google.com", "email": ASHA, "email_verified": True}
    with pytest.raises(MilaanError):
        allowed_address(google)
    assert allowed_address(google | {"hd": "college.example"}) == ASHA
    assert allowed_address({"iss": "entra", "email": ASHA, "xms_edov": True}) == ASHA


def test_links_go_by_e_mail(client, client_for, session, monkeypatch):
    visitor, inbox, port = client_for(), Inbox(), free_port()
    assert (
        visitor.get("/forgotten").status_code == visitor.get("/sign-in/provider").status_code == 404
    )
    monkeypatch.setenv("MILAAN_SMTP_URL", f"smtp+plain://127.0.0.1:{port}")
    monkeypatch.setenv("MILAAN_MAIL_FROM", "milaan@college.example")
    monkeypatch.setenv("MILAAN_PUBLIC_URL", "https://milaan.example")
    server = Controller(inbox, "127.0.0.1", port, ready_timeout=60)
    server.start()
    try:
        assert "/welcome/" not in invite(client, f"नाम,ईमेल,विभाग\nआशा,{ASHA},हिंदी").text
        run_waiting()
        answers = [visitor.post("/forgotten", data={"name": n}) for n in ("nobody", ASHA.upper())]
        run_waiting()
    finally:
        server.stop()
    assert {answer.location for answer in answers} == {"/sign-in"}
    assert [mail["To"] for mail in inbox] == [ASHA] * 2
    old, new = (re.search(r"https://milaan.example(\S+)", m.get_content())[1] for m in inbox)
    assert visitor.get(old).status_code == 410
    assert [visitor.post("/forgotten", data={"name": "x"}).status_code for _ in "abcd"][-1] == 429
    visitor.post(new, data={"name": "आशा", "password": PASSWORD, "again": PASSWORD})
    assert visitor.get("/api/v1/me").json["name"] == "आशा"
    assert session.scalar(select(User.department).filter_by(email=ASHA)) == "हिंदी"
