import ssl

import pytest
import trustme
from sqlalchemy import select
from tests.importing.conftest import site
from tests.servers import wait_until

from milaan_store.db import transaction
from milaan_store.newsroom.models import Intake
from milaan_worker.runner import run, run_waiting, take

__all__ = ["site"]


class Desk:
    """A newsroom, through the API. Its jobs run in the test's own process."""

    def __init__(self, api, name="desk"):
        self.api = api
        self.id = api.post("/api/v1/newsrooms", json={"name": name}).json["id"]
        self.address = f"/api/v1/newsrooms/{self.id}"

    def add(self, *records):
        answers = [self.api.post(f"{self.address}/stories", json=record) for record in records]
        assert {answer.status_code for answer in answers} == {202}, answers[0].text
        self.settle()
        return [answer.json["id"] for answer in answers]

    def settle(self):
        wait_until(lambda: run_waiting() or not self.api.get(self.address).json["busy"], 120)

    @staticmethod
    def place():
        """As `settle`, but the checks are left to wait."""
        with transaction() as session:
            intakes = session.scalars(select(Intake.id)).all()
        for id_ in intakes:
            if attempts := take(Intake, id_)[1]:
                run(attempts)

    def stories(self, **query):
        found = self.api.get(f"{self.address}/stories", query_string=query).json["items"]
        return {story["name"]: story for story in found}

    def clusters(self, **query):
        found = self.api.get(f"{self.address}/clusters", query_string=query).json["items"]
        return [[(story["name"], story["kind"]) for story in each["stories"]] for each in found]


@pytest.fixture
def desk_for():
    return Desk


@pytest.fixture
def desk(api):
    return Desk(api)


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context for `localhost`, whose certificate Milaan trusts."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def secure_site(site, tls):
    def accept():
        connection, peer = site.socket.accept()
        return tls.wrap_socket(connection, server_side=True), peer

    site.get_request, site.url = accept, f"https://localhost:{site.server_port}"
    return site
