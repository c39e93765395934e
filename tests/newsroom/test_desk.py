"""Ours and theirs, the evidence for a complaint, and alerts."""

import json
from email import message_from_bytes, policy
from random import Random

import pypdfium2
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from sqlalchemy import update
from tests.newsroom import stories as s
from tests.newsroom.test_commands import objects, run
from tests.newsroom.test_webhooks import Receiver
from tests.servers import free_port, on_both_databases
from tests.web.work import finished

from milaan_store.mailing import send_mail
from milaan_store.newsroom.models import Mailing
from milaan_worker.runner import run_waiting

OURS = "Kosi Samachar"
EXCLUSIVE = s.record("exclusive", s.BODY, OURS, "2024-03-09 10:00", title="Bridge falls")
THEFT = s.record("theft", s.OTHER_NUMBER.replace("(भाषा)", ""), "Sandhya Times", "2024-03-09 10:45")
REPRINT = s.record(
    "reprint", f"{s.BODY}\n(साभार: कोसी समाचार)", "Nagar Patrika", "2024-03-09 12:00"
)


def answers(desk, question):
    found = desk.api.get(f"{desk.address}/{question}").json["items"]
    return {(one["source"]["name"], one["story"]["name"]): one["terms"] for one in found}


@on_both_databases
def test_the_first_page_sets_credit_and_agency_copy_apart(desk, api, client):
    api.patch(desk.address, json={"outlets": [OURS.lower()], "agencies": ["PTI"]})
    desk.add(
        THEFT,
        REPRINT,
        EXCLUSIVE,
        s.record("our update", s.UPDATED.replace("(भाषा)", ""), OURS, "2024-03-09 15:00"),
        s.record("agency", s.HOCKEY, "PTI", "2024-03-09 09:00"),
        s.record("our agency copy", s.HOCKEY, OURS, "2024-03-09 09:10"),
        s.record("their agency copy", s.HOCKEY, "Sandhya Times", "2024-03-09 09:20"),
        s.record("their feature", s.LIBRARY, "Sandhya Times", "2024-03-08 09:00"),
        s.record("draft", f"{s.LIBRARY} {s.MANGOES}", OURS, None, url=None),
    )
    assert answers(desk, "lifted") == {
        ("exclusive", "theft"): "uncredited",
        ("exclusive", "reprint"): "credited",
    }
    assert answers(desk, "leaning") == {
        ("agency", "our agency copy"): "agency",
        ("their feature", "draft"): "uncredited",
    }
    (theft,) = api.get(f"{desk.address}/lifted?terms=uncredited").json["items"]
    assert (theft["delay"], theft["changes"]) == (45 * 60, ["number"])
    page = client.get(f"/newsrooms/{desk.id}").text
    for shown in ("45 min later", "Credited: 1", "Subscribed agency copy: 1"):
        assert shown in page
    assert "Nagar Patrika" not in page
    assert "No match found: 3" in client.get(f"/newsrooms/{desk.id}/stories").text


@on_both_databases
def test_a_draft_needs_no_outlet_and_is_not_the_source_of_its_own_story(desk, api, client):
    api.patch(desk.address, json={"outlets": [OURS]})
    desk.add(
        s.record("their feature", s.LIBRARY, "Sandhya Times", "2024-03-08 09:00"),
        {"id": "borrowed", "text": s.LIBRARY},
        {"id": "draft", "text": s.BODY},
        EXCLUSIVE | {"published": "2124-03-09 10:00"},
        THEFT | {"published": "2124-03-09 10:45"},
        s.record("more", s.BODY, "Gaon Varta", "2124-03-09 13:00"),
    )
    assert answers(desk, "leaning") == {("their feature", "borrowed"): "uncredited"}
    assert answers(desk, "lifted") == {("exclusive", n): "uncredited" for n in ("theft", "more")}
    assert client.get(f"/newsrooms/{desk.id}").text.count("Bridge falls") == 1
    draft = desk.stories()["borrowed"]["id"]
    assert "Order not known" not in client.get(f"/stories/{draft}").text


@pytest.mark.parametrize("time", [{}, {"updated": "2024-03-09T15:00+05:30"}])
def test_our_story_without_a_time_is_neither_blamed_nor_disowned(desk, api, time, tmp_path):
    api.patch(desk.address, json={"outlets": [OURS]})
    later = s.record("later", s.BODY, "Gaon Varta", "2124-03-09 18:00")
    records = THEFT, EXCLUSIVE | {"published": None} | time, later
    (tmp_path / "day.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("newsroom", "add", "--newsroom", "desk", tmp_path / "day.jsonl")
    assert answers(desk, "leaning") == {("theft", "exclusive"): "unordered"}
    assert answers(desk, "lifted") == {("exclusive", "later"): "unordered"}


@on_both_databases
def test_our_draft_does_not_lift_our_own_story(desk, api, client):
    api.patch(desk.address, json={"outlets": [OURS]})
    desk.add(EXCLUSIVE, {"id": "draft", "text": s.BODY})
    assert answers(desk, "lifted") == answers(desk, "leaning") == {}
    assert "Earliest" in client.get(f"/newsrooms/{desk.id}/clusters").text


def test_the_pdf_tells_of_an_edit_and_not_of_a_form_saved_as_it_was(desk, api, client):
    def printed():
        export = finished(api, api.post(f"/api/v1/stories/{theirs}/exports").json["url"])
        return pypdfium2.PdfDocument(api.get(export["file"]).data)[0].get_textpage()

    _, theirs = desk.add(EXCLUSIVE, THEFT)
    for time, is_told in ((THEFT["published"], False), ("2024-03-09 11:30", True)):
        saved = client.post(f"/stories/{theirs}/edit", data=THEFT | {"published": time})
        assert saved.status_code == 302
        desk.settle()
        assert ("Edited in Milaan" in printed().get_text_range()) == is_told


def test_one_pdf_has_both_stories_and_goes_with_either(desk, api, tmp_path):
    ours, theirs = desk.add(EXCLUSIVE | {"title": '#panic("x") *Bridge*'}, THEFT)
    export = api.post(f"/api/v1/stories/{theirs}/exports?source={ours}").json
    finished(api, export["url"])
    pages = pypdfium2.PdfDocument(api.get(export["file"]).data)
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    for told in ('#panic("x") *Bridge*', "10:00 IST", "10:45 IST", "45 min later", "Aligned"):
        assert told in text
    assert all(record["url"] in "".join(text.split()) for record in (EXCLUSIVE, THEFT))
    assert (text.count("12 "), text.count("21 ")) >= (2, 2)

    run("newsroom", "ours", "--newsroom", "desk", "--outlet", OURS)
    (lift,) = objects(run("newsroom", "lifted", "--newsroom", "desk", "--json").stdout)
    assert (lift["story"]["story_id"], lift["terms"]) == (theirs, "uncredited")
    run("newsroom", "evidence", theirs, "-o", tmp_path / "a.pdf", "--language", "hi")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    api.delete(f"/api/v1/documents/{ours}")
    assert api.get(export["url"]).status_code == 404


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def inbox(tls, monkeypatch):
    """Behind STARTTLS and a password."""

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"p@ss", handled=False)

    inbox, port = Inbox(), free_port()
    guards = {"require_starttls": True, "auth_required": True, "authenticator": authenticate}
    server = Controller(inbox, "127.0.0.1", port, tls_context=tls, ready_timeout=60, **guards)
    server.start()
    inbox.url = f"smtp://desk:p%40ss@localhost:{port}"
    monkeypatch.setenv("MILAAN_SMTP_URL", inbox.url)
    monkeypatch.setenv("MILAAN_MAIL_FROM", "Milaan <milaan@kosi.example>")
    monkeypatch.setenv("MILAAN_PUBLIC_URL", "https://milaan.kosi.example/")
    yield inbox
    server.stop()


def test_a_subject_keeps_its_spaces_and_a_sender_its_comma(inbox, monkeypatch):
    monkeypatch.setenv("MILAAN_MAIL_FROM", "मिलान डेस्क, पटना <milaan@kosi.example>")
    words, chance = [*s.BODY.split(), "Kosi", "“Times”", "[desk]"], Random(1)
    subjects = [" ".join(chance.choices(words, k=chance.randint(3, 20))) for _ in range(20)]
    for subject in subjects:
        send_mail("desk@kosi.example", subject, s.BODY)
    assert [mail["Subject"] for mail in inbox] == subjects
    assert inbox[0]["From"].addresses[0].display_name == "मिलान डेस्क, पटना"


def let_the_time_come(session):
    session.execute(update(Mailing).values(due_at=None))
    session.commit()
    run_waiting()


@on_both_databases
def test_each_uncredited_lift_is_told_once_at_once_or_daily(desk, api, inbox, site, session):
    receiver = Receiver(site, api)
    api.patch(desk.address, json={"outlets": [OURS]})
    api.post(f"{desk.address}/alerts", json={"address": "now@kosi.example"})
    daily = {"address": "daily@kosi.example", "daily": True, "language": "hi"}
    api.post(f"{desk.address}/alerts", json=daily)
    theft, _ = desk.add(THEFT, REPRINT)
    desk.add(EXCLUSIVE)
    (mail,) = inbox
    assert mail["To"] == "now@kosi.example"
    assert mail["Subject"] == "[desk] Sandhya Times reused “Bridge falls”"
    assert f"https://milaan.kosi.example/stories/{theft}?" in mail.get_content()
    assert "मजदूर" not in mail.get_content()

    desk.add(THEFT | {"text": s.COPY}, s.record("more", s.BODY, "Gaon Varta", "2024-03-09 13:00"))
    let_the_time_come(session)
    assert [one["To"] for one in inbox] == ["now@kosi.example"] * 2 + ["daily@kosi.example"]
    assert inbox[-1]["Subject"].startswith("[desk] 2 ख़बरों")
    assert [told["story"]["name"] for told in receiver.messages("story.lifted")] == [
        "theft",
        "more",
    ]


def test_a_failing_alert_says_why_and_recovers(desk, api, inbox, session, monkeypatch):
    address = f"{desk.address}/alerts"
    two = {"address": "a@kosi.example\nBcc: b@kosi.example"}
    assert api.post(address, json=two).json["error"]["code"] == "invalid"
    alert = api.post(address, json={"address": "a@kosi.example"}).json["id"]
    for broken, cause in (("p%40ss", "password"), ("localhost", "TLS")):
        wrong = "127.0.0.1" if broken == "localhost" else "wrong"
        monkeypatch.setenv("MILAAN_SMTP_URL", inbox.url.replace(broken, wrong))
        assert cause in run("newsroom", "alerts", "test", alert, status=1).stderr
        assert cause in api.get(address).json["items"][0]["error"]
    monkeypatch.setenv("MILAAN_SMTP_URL", inbox.url)
    let_the_time_come(session)
    assert (len(inbox), api.get(address).json["items"][0]["error"]) == (2, None)
    monkeypatch.delenv("MILAAN_SMTP_URL")
    assert (
        api.post(address, json={"address": "b@kosi.example"}).json["error"]["code"]
        == "mail-not-set-up"
    )
