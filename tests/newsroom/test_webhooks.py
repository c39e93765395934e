import hmac
import io
import json
import threading
from base64 import b64decode, b64encode

import pytest
from sqlalchemy import update
from tests.newsroom import stories as s
from tests.reading.samples import zipped
from tests.servers import on_both_databases

from milaan_store.checks.models import Check
from milaan_store.jobs.leases import take_back_from
from milaan_store.jobs.operations import cancel
from milaan_store.webhooks.models import Announcement
from milaan_worker.runner import run_waiting
from milaan_worker.tasks import webhooks


class Receiver:
    def __init__(self, site, api):
        self.api, self.status, self.headers, self.received = api, 204, {}, []
        site.pages["/hook"] = self.receive
        added = api.post("/api/v1/webhooks", json={"url": f"{site.url}/hook"}).json
        self.key = b64decode(added["secret"].removeprefix("whsec_"))
        self.address = f"/api/v1/webhooks/{added['id']}"

    def receive(self, handler):
        body = handler.rfile.read(int(handler.headers["Content-Length"]))
        self.received.append((handler.headers, body))
        handler.answer(self.status, **self.headers)

    def messages(self, event):
        for headers, body in self.received:
            signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
            signature = b64encode(hmac.digest(self.key, signed, "sha256")).decode()
            assert headers["webhook-signature"] == f"v1,{signature}"
        messages = [json.loads(body) for _, body in self.received]
        return [message["data"] for message in messages if message["type"] == event]

    def latest(self):
        return self.api.get(f"{self.address}/announcements").json["items"][0]


@pytest.fixture
def receiver(site, api):
    return Receiver(site, api)


def let_the_pause_pass(session):
    session.execute(update(Announcement).values(due_at=None))
    session.commit()
    run_waiting()


@on_both_databases
def test_finished_checks_and_each_new_duplicate_are_announced_once(desk, receiver, api):
    desk.add(s.WIRE[1], s.WIRE[5])
    desk.add(s.WIRE[2])
    desk.add(s.WIRE[3])
    checks = {data["document"] for data in receiver.messages("check.finished")}
    assert checks == {"number", "independent", "original", "rewrite"}
    (duplicate,) = receiver.messages("story.duplicate")
    assert (duplicate["story"]["name"], duplicate["source"]["name"]) == ("number", "original")
    assert duplicate["changes"] == ["number"]
    assert not any("कोसी".encode() in body for _, body in receiver.received)
    assert "secret" not in api.get("/api/v1/webhooks").json["items"][0]


@on_both_databases
def test_a_check_that_fails_is_announced_with_its_cause(receiver, api, api_for, member, session):
    def submit(client, name):
        return client.post("/api/v1/checks", json={"name": name, "text": s.MANGOES}).json["id"]

    cancel(session, session.get_one(Check, submit(api, "stopped")))
    session.commit()
    last_try = {"status": "running", "worker": "gone", "claim": "c", "attempts": Check.max_attempts}
    session.execute(update(Check).filter_by(id=submit(api, "deadly")).values(last_try))
    take_back_from(session, "gone", died=True)
    session.commit()
    alone = submit(api, "alone")
    submit(api_for(member), "private")
    empty = zipped({"a.txt": "", "b.txt": ""})
    api.post("/api/v1/checks", data={"file": (io.BytesIO(empty), "two.zip")})
    run_waiting()

    failed = {data["document"]: data for data in receiver.messages("check.failed")}
    assert len(receiver.received) == len(failed)
    assert {name: data["code"] for name, data in failed.items()} == {
        "stopped": "cancelled",
        "deadly": "worker-died",
        "alone": "empty-corpus",
        "two.zip/a.txt": "empty",
        "two.zip/b.txt": "empty",
    }
    assert failed["alone"]["id"] == alone


def test_an_unreadable_file_of_a_class_is_announced(receiver, api):
    assignment = api.post("/api/v1/assignments", json={"name": "essays"}).json
    file = io.BytesIO(b""), "asha.txt"
    api.post(f"/api/v1/assignments/{assignment['id']}/submissions", data={"file": file})
    run_waiting()
    (failed,) = receiver.messages("check.failed")
    assert (failed["code"], failed["collection_id"]) == ("empty", assignment["collection_id"])


def test_nothing_is_announced_that_the_administrator_may_not_read(
    receiver, desk_for, api_for, member
):
    desk = desk_for(api_for(member))
    desk.add(s.WIRE[2], s.WIRE[0])
    assert len(desk.clusters()) == 1
    assert receiver.received == []


def test_a_refused_announcement_is_tried_again_under_the_same_id(receiver, api, session):
    receiver.status = 503
    api.post(f"{receiver.address}/ping")
    run_waiting()
    assert (len(receiver.received), receiver.latest()["status"]) == (1, "queued")
    receiver.status = 200
    let_the_pause_pass(session)
    assert receiver.latest()["status"] == "done"
    assert len(receiver.messages("ping")) == 2
    assert len({headers["webhook-id"] for headers, _ in receiver.received}) == 1


def test_what_was_given_up_can_be_sent_again(receiver, api, session):
    receiver.status = 500
    api.post(f"{receiver.address}/ping")
    for _ in range(Announcement.max_attempts + 2):
        let_the_pause_pass(session)
    assert len(receiver.received) == Announcement.max_attempts
    assert receiver.latest()["status"] == "failed"
    receiver.status = 200
    api.post(f"{receiver.address}/resend")
    run_waiting()
    assert receiver.latest()["status"] == "done"


def test_a_private_address_is_not_called_unless_it_is_allowed(receiver, api, site, monkeypatch):
    monkeypatch.delenv("MILAAN_ALLOWED_NETWORKS")
    api.post(f"{receiver.address}/ping")
    run_waiting()
    assert (receiver.latest()["error"]["code"], site.connections) == ("private-address", 0)


@on_both_databases
def test_a_receiver_gets_its_pause_and_is_left_alone_once_it_is_gone(secure_site, api, session):
    receiver = Receiver(secure_site, api)
    receiver.status, receiver.headers = 503, {"Retry_After": "3600"}
    api.post(f"{receiver.address}/ping")
    run_waiting()
    let_the_pause_pass(session)
    assert (len(receiver.received), receiver.latest()["error"]["code"]) == (1, "http-status")

    receiver.status, receiver.headers = 410, {}
    api.post(f"{receiver.address}/ping")
    run_waiting()
    api.post("/api/v1/checks", json={"name": "alone", "text": s.MANGOES})
    let_the_pause_pass(session)
    assert (len(receiver.received), receiver.latest()["event"]) == (2, "ping")
    assert api.get("/api/v1/webhooks").json["items"][0]["is_gone"]

    receiver.status = 204
    api.post(f"{receiver.address}/resend")
    run_waiting()
    assert len(receiver.messages("ping")) == 4
    assert api.get("/api/v1/webhooks").json["items"][0]["error"] is None


def test_a_hanging_receiver_stays_visible_as_failing(
    receiver, site, api, client, session, monkeypatch
):
    released = threading.Event()
    site.pages["/hook"] = lambda _: released.wait(30)
    monkeypatch.setattr(webhooks, "SECONDS", 0.3)
    monkeypatch.setattr(webhooks, "SLOW_SECONDS", 0.1)
    api.post(f"{receiver.address}/ping")
    run_waiting()
    let_the_pause_pass(session)
    released.set()
    assert receiver.latest()["error"]["code"] == "too-slow"
    assert "Failing." in client.get("/webhooks").text
