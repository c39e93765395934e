"""The administrator's page of sources, and the download of a dump."""

import io

import pytest
from click.testing import CliRunner
from tests.importing.wiki import dump_of, page
from tests.web.work import finished, new_collection

from milaan_cli.main import milaan
from milaan_engine.errors import MilaanError
from milaan_store.imports import addresses
from milaan_store.websearch import settings
from milaan_worker.importing import resuming

DATA = bytes(range(256)) * 1000


def test_wikipedia_is_loaded_once_for_all_and_no_private_namesake_is_opened(
    api, api_for, client, member, site, monkeypatch
):
    monkeypatch.setattr(addresses, "HINDI_WIKIPEDIA", f"{site.url}/hi.xml.bz2")
    site.pages["/hi.xml.bz2"] = dump_of([page("a", "पहला लेख")])
    new_collection(api, "Hindi Wikipedia")
    assert client.post("/sources/wikipedia", data={"contact": ""}).status_code == 422
    for _ in range(2):
        client.post("/sources/wikipedia", data={"contact": "office@school.example"})
    assert finished(api, "/api/v1/imports/1")["added"] == 1
    ((_, headers),) = site.requests
    assert "office@school.example" in headers["User-Agent"]
    seen = api_for(member).get("/api/v1/collections").json["items"]
    assert [one["name"] for one in seen] == ["Hindi Wikipedia (2)"]


def test_wikimedia_is_not_asked_without_a_contact(api, site, monkeypatch):
    monkeypatch.setattr(settings, "WIKIMEDIA_HOSTS", ("127.0.0.1",))
    site.pages["/hi.xml.bz2"] = dump_of([page("a", "पहला लेख")])
    url, (collection, _) = f"{site.url}/hi.xml.bz2", new_collection(api)
    refused = api.post(f"/api/v1/collections/{collection}/imports", json={"url": url})
    assert refused.status_code == 422 and "milaan web contact" in refused.text
    result = CliRunner().invoke(milaan, ["corpus", "add", url])
    assert result.exit_code and "milaan web contact" in result.output
    assert site.connections == 0
    CliRunner().invoke(milaan, ["web", "contact", "office@school.example"])
    assert CliRunner().invoke(milaan, ["corpus", "add", url]).exit_code == 0


def breaking(handler):
    handler.answer(200, DATA[:150_000], Content_Length=str(len(DATA)), ETag='"one"')


def serving(tag, data):
    def answer(handler):
        if handler.headers["If-Range"] != tag:
            return handler.answer(200, data, ETag=tag)
        start = int(handler.headers["Range"].removeprefix("bytes=").rstrip("-"))
        whole = f"bytes {start}-{len(data) - 1}/{len(data)}"
        return handler.answer(206, data[start:], Content_Range=whole)

    return answer


@pytest.mark.parametrize(
    ("tag", "data"), [('"one"', DATA), ('"two"', DATA[::-1])], ids=["same", "new"]
)
def test_a_download_heeds_429_and_resumes_only_the_same_file(site, home, monkeypatch, tag, data):
    monkeypatch.setattr(resuming, "BREAK_SECONDS", 0)
    answers = [
        lambda handler: handler.answer(429, Retry_After="0"),
        breaking,
        lambda handler: handler.answer(429, Retry_After="3600"),
        serving(tag, data),
    ]
    site.pages["/a.bz2"] = lambda handler: answers.pop(0)(handler)
    file = io.BytesIO()
    with pytest.raises(MilaanError, match="429"):
        resuming.download_resuming(f"{site.url}/a.bz2", file, {}, lambda: None)
    resuming.download_resuming(f"{site.url}/a.bz2", file, {}, lambda: None)
    assert file.getvalue() == data and site.requests[-1][1]["Range"] != "bytes=0-"
    assert not list(home.glob("downloads/*.part"))
