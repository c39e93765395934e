import pytest
from tests.importing.conftest import site
from tests.servers import wait_until

from milaan_worker.runner import run_waiting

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
