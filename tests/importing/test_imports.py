"""Dumps and web addresses, through the API and the CLI."""

import io

import pytest
from click.testing import CliRunner
from sqlalchemy import event, func, select
from tests.importing.wiki import dump_of, page, xml_of
from tests.web.work import finished

from milaan_cli.main import milaan
from milaan_engine.reading import limits
from milaan_store.corpus.models import Content, Document
from milaan_store.imports.models import Import, ImportBatch
from milaan_store.uploads.models import Upload
from milaan_worker.runner import run_waiting

SENTENCE = "बावड़ी की सीढ़ियाँ गर्मियों में भी ठंडे पानी तक ले जाती थीं और गाँव के लोग वहाँ मिलते थे।"
ARTICLE = f"""<html><meta charset="utf-8"><title>बावड़ी</title><body><nav><a href="/">मुखपृष्ठ</a></nav>
<article><p>{SENTENCE} {SENTENCE.replace("गाँव", "नगर")}</p></article></body></html>""".encode()


@pytest.fixture
def imports(api):
    collection = api.post("/api/v1/collections", json={"name": "sources"}).json["id"]
    return f"/api/v1/collections/{collection}/imports"


def run(api, imports, data=None, url=None):
    body = {"json": {"url": url}} if url else {"data": {"file": (io.BytesIO(data), "w (1).bz2")}}
    return finished(api, f"/api/v1/imports/{api.post(imports, **body).json['id']}")


def texts(session):
    return dict(session.execute(select(Document.name, Content.text).join(Content)).all())


def serve_html(handler):
    handler.answer(200, ARTICLE, Content_Type="text/html; charset=utf-8")


def test_a_newer_dump_replaces_only_what_was_revised(api, imports, session):
    first = run(api, imports, dump_of([page("a", "[[पहला]] लेख"), page("b", "दूसरा लेख")]))
    assert (first["status"], first["added"]) == ("done", 2)
    second = run(api, imports, dump_of([page("a", "[[पहला]] लेख"), page("b", "नया लेख", 2)]))
    assert (second["unchanged"], second["replaced"]) == (1, 1)
    assert texts(session) == {"a - विकि": "पहला लेख", "b - विकि": "नया लेख"}
    assert session.scalar(select(func.count(Upload.id))) == 0


def test_a_cut_off_dump_gives_what_it_has_and_says_so(api, imports):
    job = run(api, imports, xml_of([page("a", "पहला लेख"), page("b", "दूसरा लेख")])[:-40])
    assert (job["added"], job["failed"], job["failures"][0]["code"]) == (1, 1, "bad-dump")


def test_markup_that_hangs_the_parser_fails_its_own_article_only(api, imports, monkeypatch):
    monkeypatch.setattr(limits, "READER_SECONDS", 5)
    job = run(api, imports, dump_of([page("a", "<div " * 20_000), page("b", "दूसरा लेख")]))
    assert (job["added"], job["failures"][0]["name"]) == (1, "a - विकि")


def test_a_stopped_dump_resumes_with_nothing_missing_or_doubled(api, imports, session, database):
    data = dump_of(page(str(number), f"लेख {number}") for number in range(1100))
    job = api.post(imports, data={"file": (io.BytesIO(data), "wiki.xml.bz2")}).json
    address = f"/api/v1/imports/{job['id']}"
    stops = [lambda: api.post(f"{address}/cancel")]

    # The owner presses Stop as soon as the first batch has been committed.
    @event.listens_for(database, "checkin")
    def stop_once(connection, _record):
        if stops and connection.execute(f"SELECT 1 FROM {ImportBatch.__tablename__}").fetchall():
            stops.pop()()

    run_waiting()
    assert api.get(address).json["error"]["code"] == "cancelled"
    assert 0 < session.scalar(select(Import.position)) < 1100
    api.post(f"{address}/resume")
    assert finished(api, address)["added"] == 1100
    assert texts(session) == {f"{number} - विकि": f"लेख {number}" for number in range(1100)}


def test_a_page_is_added_under_its_address_without_its_menus(api, imports, session, site):
    site.pages = {"/%E0%A4%B2%E0%A5%87%E0%A4%96.php": serve_html}
    url = f"{site.url}/%E0%A4%B2%E0%A5%87%E0%A4%96.php#top"
    assert run(api, imports, url=url)["added"] == 1
    text = texts(session)[f"{site.url}/लेख.php"]
    assert SENTENCE in text
    assert "मुखपृष्ठ" not in text
    assert session.scalar(select(Document.details))["url"] == url


def test_a_private_address_fails_visibly_and_can_be_tried_again(api, imports, site, monkeypatch):
    site.pages = {"/wiki.xml.bz2": dump_of([page("a", SENTENCE)])}
    with monkeypatch.context() as patch:
        patch.delenv("MILAAN_ALLOWED_NETWORKS")
        job = run(api, imports, url=f"{site.url}/wiki.xml.bz2")
    assert (job["status"], job["error"]["code"]) == ("failed", "private-address")
    assert site.connections == 0
    api.post(f"/api/v1/imports/{job['id']}/resume")
    assert finished(api, f"/api/v1/imports/{job['id']}")["added"] == 1


def test_the_cli_takes_dumps_and_addresses_and_goes_on_past_a_bad_one(session, site, tmp_path):
    path = tmp_path / "wiki.xml.bz2"
    path.write_bytes(dump_of([page("a", "पहला लेख")]))
    site.pages = {"/page": serve_html, "/wiki.xml.bz2": dump_of([page("b", "दूसरा लेख")])}
    sources = [f"{site.url}/gone", str(path), f"{site.url}/page", f"{site.url}/wiki.xml.bz2"]
    result = CliRunner().invoke(milaan, ["corpus", "add", *sources])
    assert result.exit_code == 1
    assert f"{site.url}/gone: 127.0.0.1 answered 404." in result.stderr
    assert set(texts(session)) == {"a - विकि", "b - विकि", f"{site.url}/page"}
    assert "3 unchanged" in CliRunner().invoke(milaan, ["corpus", "add", *sources[1:]]).stdout
