import re
from datetime import timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import select, update
from tests.operations.commands import run
from tests.texts import RIVER
from tests.web.fixtures import PASSWORD
from tests.web.work import checked, new_collection

from milaan_cli.main import milaan
from milaan_store.accounts import members
from milaan_store.accounts.models import Ticket
from milaan_store.accounts.passwords import set_password
from milaan_store.base import now
from milaan_store.users.models import ApiToken


def claim(client, link, name="asha", password=PASSWORD, again=None):
    return client.post(link, data={"name": name, "password": password, "again": again or password})


def sign_in(client, name, password=PASSWORD, **options):
    return client.post("/sign-in", data={"name": name, "password": password}, **options)


def shown_once(client, address, **form):
    """After a redirect, so a reload is a GET and makes nothing."""
    page = client.post(address, data=form, follow_redirects=True)
    assert page.request.method == "GET"
    return page.text


def is_signed_in(client):
    return client.get("/account").status_code == 200


@pytest.fixture
def claimed(session, member):
    set_password(session, member, PASSWORD)
    session.commit()
    return member


@pytest.fixture
def first_link(session):
    link = members.first_start_link(session, "")
    session.commit()
    return link


def test_every_first_start_link_dies_with_the_first_password(session, client_for, first_link):
    second_link = members.first_start_link(session, "")
    browser = client_for()
    assert claim(browser, first_link).status_code == 302
    assert browser.get("/members").status_code == 200
    for link in (first_link, second_link):
        assert claim(client_for(), link, "intruder").status_code == 410
    session.expire_all()
    assert members.first_start_link(session, "") is None
    assert members.member_named(session, "asha").password_hash.startswith("$argon2id$")


@pytest.mark.parametrize(
    "mistake", [{"password": "short"}, {"again": "something else"}, {"name": " "}]
)
def test_a_mistake_does_not_use_the_link_up(client_for, first_link, mistake):
    assert claim(client_for(), first_link, **mistake).status_code == 422
    assert claim(client_for(), first_link).status_code == 302


def test_a_link_expires(session, client_for, first_link):
    session.execute(update(Ticket).values(expires_at=now() - timedelta(seconds=1)))
    assert client_for().get(first_link).status_code == 410


def test_an_invited_member_is_no_administrator_and_takes_no_other_name(client, client_for):
    link = re.search(r"/welcome/[\w-]+", shown_once(client, "/members", name="Asha"))[0]
    assert client.post("/members", data={"name": "ASHA "}).status_code == 409
    browser = client_for()
    assert claim(browser, link, "admin").status_code == 409
    claim(browser, link)
    assert is_signed_in(browser)
    assert browser.get("/members").status_code == 403


def test_signing_in_forgives_the_keyboard_but_not_a_wrong_password(client_for, claimed):
    browser = client_for()
    assert sign_in(browser, "member", "not the password").status_code == 403
    assert sign_in(browser, "admin", "").status_code == 403
    assert not is_signed_in(browser)
    sign_in(browser, " Member ", PASSWORD.replace("\u0921\u093c", "\u095c"))
    assert is_signed_in(browser)


@pytest.mark.parametrize(
    ("wanted", "given"),
    [("/account", "/account"), ("//a.test", "/"), ("/\\a.test", "/"), ("https://a.test", "/")],
)
def test_signing_in_leads_only_to_this_site(client_for, claimed, wanted, given):
    assert sign_in(client_for(), "member", query_string={"next": wanted}).location == given


def test_guessing_is_stopped_for_that_name_alone(client_for, claimed):
    statuses = [sign_in(client_for(), "admin", "guess").status_code for _ in range(11)]
    assert statuses == [403] * 10 + [429]
    assert sign_in(client_for(), "member").status_code == 302


def test_a_copy_of_the_cookie_dies_on_signing_out(app, client):
    copy = app.test_client()
    copy.set_cookie("milaan_session", client.get_cookie("milaan_session").value)
    assert is_signed_in(copy)
    client.post("/sign-out")
    assert not is_signed_in(copy)


def test_changing_the_password_needs_the_old_one_and_ends_other_sign_ins(client_for, claimed):
    here, elsewhere = client_for(claimed), client_for(claimed)
    new = {"password": "a whole new phrase", "again": "a whole new phrase"}
    assert here.post("/account/password", data={**new, "current": "guess"}).status_code == 422
    here.post("/account/password", data={**new, "current": PASSWORD})
    assert is_signed_in(here)
    assert not is_signed_in(elsewhere)
    assert sign_in(client_for(), "member", new["password"]).status_code == 302


def test_a_suspended_member_loses_sign_ins_password_and_tokens(
    client, client_for, api_for, admin, claimed
):
    browser, program = client_for(claimed), api_for(claimed)
    client.post(f"/members/{claimed.id}/suspend")
    assert not is_signed_in(browser)
    refused = sign_in(client_for(), "member")
    assert refused.status_code == 403 and "is suspended" in refused.text
    assert "is suspended" not in sign_in(client_for(), "member", "a guess").text
    assert program.get("/api/v1/me").status_code == 401
    client.post(f"/members/{claimed.id}/restore")
    assert program.get("/api/v1/me").json["name"] == "member"
    assert client.post(f"/members/{admin.id}/suspend").status_code == 403


def test_a_token_is_shown_once_stored_hashed_and_revocable(app, client, session, home):
    secret = re.search(r"mln_[\w-]+", shown_once(client, "/account", name="Moodle"))[0]
    assert secret not in client.get("/account").text
    assert not any(secret.encode() in path.read_bytes() for path in home.glob("milaan.db*"))
    program, header = app.test_client(), {"Authorization": f"Bearer {secret}"}
    assert program.get("/api/v1/me", headers=header).status_code == 200
    client.post(f"/account/tokens/{session.scalar(select(ApiToken.id))}/revoke")
    assert program.get("/api/v1/me", headers=header).status_code == 401


def test_the_cli_invites_lists_and_resets_a_password(client, client_for):
    def users(*arguments, typed=None):
        return CliRunner().invoke(milaan, ["users", *arguments], input=typed)

    claim(client_for(), users("invite", "asha", "--site", "http://localhost").stdout.strip())
    assert "asha\tmember\tactive" in users("list").stdout
    assert users("reset-password", "nobody").exit_code == 1
    assert users("reset-password", typed="short\nshort\n").exit_code == 1
    assert is_signed_in(client)
    assert users("reset-password", typed=f"{PASSWORD}\n{PASSWORD}\n").exit_code == 0
    assert not is_signed_in(client)
    assert sign_in(client_for(), "admin").status_code == 302


def test_members_and_tokens_through_the_api(api, client_for):
    invited = api.post("/api/v1/members", json={"name": "asha"}).json
    address = f"/api/v1/members/{invited['member']['id']}"
    fresh = api.post(f"{address}/password-link").json["link"]
    assert client_for().get(invited["link"]).status_code == 410
    assert client_for().get(fresh).status_code == 200
    assert api.patch(address, json={"is_admin": True}).json["is_admin"]
    assert [row["name"] for row in api.get("/api/v1/members").json["items"]] == ["admin", "asha"]

    made = api.post("/api/v1/tokens", json={"name": "second"}).json
    assert made["token"].startswith("mln_")
    assert api.delete(f"/api/v1/tokens/{made['id']}").status_code == 204
    assert [row["name"] for row in api.get("/api/v1/tokens").json["items"]] == ["test"]


def test_a_reload_leaves_the_link_and_makes_no_second_webhook(client, client_for, api, member):
    link = re.search(r"/welcome/[\w-]+", shown_once(client, f"/members?user={member.id}"))[0]
    assert link not in client.get("/members").text
    assert client_for().get(link).status_code == 200
    assert "whsec_" in shown_once(client, "/webhooks", url="http://a.test", events="check.failed")
    assert "whsec_" not in client.get("/webhooks").text
    assert len(api.get("/api/v1/webhooks").json["items"]) == 1


def test_a_reset_revokes_the_tokens_and_keeps_the_name(session, client_for, api_for, claimed):
    program, link = api_for(claimed), members.password_link(session, claimed, "")
    browser = client_for()
    claim(browser, link, "someone else")
    assert program.get("/api/v1/me").status_code == 401
    assert browser.get("/api/v1/me").json["name"] == "member"


def test_a_first_password_keeps_the_command_line_s_tokens(api, client_for, first_link):
    claim(client_for(), first_link)
    assert api.get("/api/v1/me").json["name"] == "asha"


@pytest.mark.parametrize(("ticked", "status"), [({}, 401), ({"keep_tokens": "on"}, 200)])
def test_one_s_own_change_keeps_tokens_only_if_asked(client_for, api_for, claimed, ticked, status):
    program, form = api_for(claimed), dict.fromkeys(("current", "password", "again"), PASSWORD)
    client_for(claimed).post("/account/password", data=form | ticked)
    assert program.get("/api/v1/me").status_code == status


def test_every_link_for_someone_else_has_the_public_address(api, client, monkeypatch):
    new_collection(api, documents={"river": RIVER})
    check = checked(api, RIVER)["id"]
    monkeypatch.setenv("MILAAN_PUBLIC_URL", "https://college.example/milaan/")
    page = client.post(f"/reports/{check}/shares", follow_redirects=True).text
    assert "https://college.example/milaan/shared/" in page
    links = [
        api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"],
        api.post("/api/v1/members", json={"name": "asha"}).json["link"],
        run("users", "invite", "bela").stdout,
    ]
    assert {link.rsplit("/", 2)[0] for link in links} == {"https://college.example/milaan"}
    monkeypatch.setenv("MILAAN_PUBLIC_URL", "college.example")
    assert "MILAAN_PUBLIC_URL must be" in run("users", "invite", "charu").stderr
