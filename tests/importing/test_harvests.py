"""Whole sites, OAI-PMH repositories and DSpace exports."""

import gzip
import io
import shutil
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from click.testing import CliRunner
from sqlalchemy import select, update
from tests.web.work import finished, new_collection

from milaan_cli.main import milaan
from milaan_store.base import now
from milaan_store.corpus.models import Content, Document
from milaan_store.harvests.models import Harvest
from milaan_worker.harvesting import visitor
from milaan_worker.tasks import harvests


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(visitor, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(harvests, "WAIT_SECONDS", 0.02)


@pytest.fixture
def run(api):
    collection, _ = new_collection(api)

    def harvest(url, **fields):
        made = api.post(f"/api/v1/collections/{collection}/harvests", json={"url": url, **fields})
        return finished(api, f"/api/v1/harvests/{made.json['id']}")

    return harvest


def prose(word):
    return f"इस पन्ने पर {word} के बारे में एक छोटा निबंध है, जिसे विद्यार्थी अक्सर पढ़ते हैं।"


def page(word, *links):
    anchors = "".join(f'<a href="{link}"></a>' for link in links)
    body = f"<html><meta charset=utf-8><article><p>{prose(word)}</p></article>{anchors}".encode()

    def answer(handler):
        tag = f'"{word.encode().hex()}"'
        if handler.headers["If-None-Match"] == tag:
            handler.answer(304)
        else:
            handler.answer(200, body, Content_Type="text/html", ETag=tag)

    return answer


def documents(session):
    rows = session.execute(select(Document.name, Content.text, Document.details).join(Content))
    found = {name: (text, details) for name, text, details in rows}
    session.commit()
    return found


def asked(site):
    return [path for path, _ in site.requests]


def test_links_are_followed_within_the_section_and_by_robots(run, site, session):
    site.pages = {
        "/robots.txt": b"User-agent: Milaan\nDisallow: /hi/private",
        "/hi/": page(
            "सूची", "नदी#top", "नदी?utm_source=a", "/en/", "private", "moved", "a.png", "http://["
        ),
        "/hi/%E0%A4%A8%E0%A4%A6%E0%A5%80": page("नदी", "/hi/", "mailto:a@b.example"),
        "/hi/moved": lambda handler: handler.answer(301, Location="/hi/private/2"),
    }
    done = run(f"{site.url}/hi/")
    assert documents(session).keys() == {f"{site.url}/hi/", f"{site.url}/hi/नदी"}
    assert [one["code"] for one in done["failures"]] == ["robots", "robots"]
    assert sorted(asked(site)) == sorted([*site.pages, "/sitemap.xml"])


def test_a_sitemap_is_resumed_after_its_limit_and_refreshed_on_schedule(run, api, site, session):
    def listing(tag, inner, *paths):
        rows = "".join(f"<{inner}><loc>{site.url}{path}</loc></{inner}>" for path in paths)
        return f'<{tag} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{tag}>'.encode()

    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml".encode(),
        "/index.xml": listing("sitemapindex", "sitemap", "/pages.xml.gz", "/index.xml"),
        "/pages.xml.gz": gzip.compress(listing("urlset", "url", "/a", "/b")),
        "/a": page("आम", "/unlisted"),
        "/b": page("बेर"),
    }
    first = run(site.url, max_pages=1)
    assert (first["documents"]["added"], first["is_complete"]) == (1, False)
    second = run(site.url, max_pages=9, refresh_days=7)
    assert (second["documents"]["added"], second["is_complete"]) == (1, True)
    assert asked(site).count("/a") == 1 and "/unlisted" not in asked(site)

    site.pages["/b"] = page("बादाम")
    harvests.queue_due_harvests()
    assert api.get(f"/api/v1/harvests/{first['id']}").json["status"] == "done"
    session.execute(update(Harvest).values(finished_at=now() - timedelta(days=8)))
    session.commit()
    harvests.queue_due_harvests()
    tally = finished(api, f"/api/v1/harvests/{first['id']}")["documents"]
    assert (tally["unchanged"], tally["replaced"]) == (1, 1)
    assert documents(session)[f"{site.url}/b"][0] == prose("बादाम")


def test_nothing_is_fetched_without_robots_or_past_the_guard(run, site, monkeypatch):
    site.pages = {"/robots.txt": lambda handler: handler.answer(500), "/": page("सूची")}
    assert run(site.url)["error"]["code"] == "http-status"
    monkeypatch.delenv("MILAAN_ALLOWED_NETWORKS")
    assert run(site.url)["error"]["code"] == "private-address"
    assert asked(site) == ["/robots.txt"]


def test_the_crawl_delay_is_waited(site, monkeypatch):
    site.pages = {"/robots.txt": b"User-agent: *\nCrawl-delay: 50", "/": b"a"}
    waited = []
    monkeypatch.setattr(visitor.time, "sleep", waited.append)
    visitor.Visitor({}, {}, lambda: None).visit(f"{site.url}/", io.BytesIO())
    assert 25 < max(waited) <= 50


class Repository:
    """Gives one record an answer, and says "later" to the first request for each token."""

    def __init__(self, site, prefix):
        self.prefix, self.records, self.queries = prefix, [], []
        site.pages["/oai"] = self

    def add(self, id_, metadata=None, day="2020-01-01"):
        status = "" if metadata else ' status="deleted"'
        header = (
            f"<header{status}><identifier>{id_}</identifier><datestamp>{day}</datestamp></header>"
        )
        self.records.append(f"<record>{header}<metadata>{metadata or ''}</metadata></record>")

    def __call__(self, handler):
        query = dict(parse_qsl(urlsplit(handler.path).query))
        at = int(query.get("resumptionToken", 0))
        self.queries.append(query)
        if at and self.queries.count(query) == 1:
            return handler.answer(503, Retry_After="0")
        if query["verb"] == "ListMetadataFormats":
            body = (
                f"<metadataFormat><metadataPrefix>{self.prefix}</metadataPrefix></metadataFormat>"
            )
        elif not self.records:
            body = '<error code="noRecordsMatch"/>'
        else:
            token = at + 1 if at + 1 < len(self.records) else ""
            rest = f"<resumptionToken>{token}</resumptionToken>"
            body = f"<ListRecords>{self.records[at]}{rest}</ListRecords>"
        root = '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        date = "<responseDate>2021-05-06T07:08:09Z</responseDate>"
        return handler.answer(200, f"{root}{date}{body}</OAI-PMH>".encode())


def dublin_core(**fields):
    return f"<dc>{''.join(f'<{name}>{value}</{name}>' for name, value in fields.items())}</dc>"


def xoai(title, **bundles):
    def element(name, inner):
        return f'<element name="{name}">{inner}</element>'

    def value(text):
        return element("none", f'<field name="value">{text}</field>')

    dates = element("accessioned", value("2019-01-01")) + element("issued", value("2015"))
    people = element("author", value("लेखिका")) + element("guide", value("निर्देशक"))
    described = (
        element("title", value(title)) + element("date", dates) + element("contributor", people)
    )
    files = "".join(
        element(
            "bundle",
            f'<field name="name">{name}</field>'
            + "".join(element("bitstream", f'<field name="url">{url}</field>') for url in urls),
        )
        for name, urls in bundles.items()
    )
    return f"<metadata>{element('dc', described)}{element('bundles', files)}</metadata>"


THESIS = (
    f"{prose('एक')}\n\n{prose('दो')}",
    {"title": "शोध", "author": "लेखिका", "published": "2015"},
)


def test_dspace_records_are_joined_updated_and_withdrawn(run, site, session):
    site.pages = {"/1.txt": prose("एक").encode(), "/2.txt": prose("दो").encode()}
    one, two = f"{site.url}/1.txt", f"{site.url}/2.txt"
    repository = Repository(site, "xoai")
    repository.add("a", xoai("शोध", ORIGINAL=[one, two], LICENSE=[f"{site.url}/license.txt"]))
    repository.add("b", xoai("दूसरा\x0c", ORIGINAL=[two]))
    repository.add("c", xoai("खाली"))
    done = run(f"{site.url}/oai?verb=Identify", kind="oai", set="col_1")
    assert [one["code"] for one in done["failures"]] == ["no-full-text"]
    assert documents(session)["शोध"] == THESIS and "/license.txt" not in asked(site)
    assert repository.queries[1] == {
        "verb": "ListRecords",
        "metadataPrefix": "xoai",
        "set": "col_1",
    }

    repository.records.clear()
    repository.add("a", xoai("शोध", ORIGINAL=[one]), "2021-06-01")
    repository.add("b", None, "2021-06-01")
    tally = run(f"{site.url}/oai", kind="oai", set="col_1")["documents"]
    assert (tally["replaced"], tally["deleted"]) == (1, 1)
    assert documents(session).keys() == {"शोध"}
    assert any(query.get("from") == "2021-05-06" for query in repository.queries)


def test_a_chapter_that_fails_for_now_is_not_lost_from_its_thesis(run, site, session):
    site.pages = {"/1.txt": prose("एक").encode(), "/2.txt": prose("दो").encode()}
    repository = Repository(site, "xoai")
    record = xoai("शोध", ORIGINAL=[f"{site.url}/1.txt", f"{site.url}/2.txt"])
    repository.add("a", record)
    run(f"{site.url}/oai", kind="oai")

    repository.records.clear()
    repository.add("a", record, "2021-06-01")
    site.pages["/2.txt"] = lambda handler: handler.answer(500)
    assert run(f"{site.url}/oai", kind="oai")["failures"]
    assert documents(session)["शोध"] == THESIS
    site.pages["/2.txt"] = lambda handler: handler.answer(403)
    run(f"{site.url}/oai", kind="oai")
    assert documents(session)["शोध"][0] == prose("एक")


def test_files_are_found_as_eprints_ojs_and_landing_pages_name_them(site, session, admin):
    site.pages = {
        "/1/1/thesis.txt": prose("एक").encode(),
        "/article/download/2/7": prose("दो").encode(),
        "/handle/3": b'<html><meta name="citation_pdf_url" content="/3.txt">',
        "/3.txt": prose("तीन").encode(),
        "/locked.pdf": page("साइन इन"),
    }
    repository, article = Repository(site, "oai_dc"), f"{site.url}/article/view/2"
    repository.add("1", dublin_core(title="eprints", identifier=f"{site.url}/1/1/thesis.txt"))
    repository.add("2", dublin_core(title="ojs", identifier=article, relation=f"{article}/7"))
    repository.add("3", dublin_core(title="landing", identifier=f"{site.url}/handle/3"))
    repository.add("4", dublin_core(title="locked", identifier=f"{site.url}/locked.pdf"))
    result = CliRunner().invoke(milaan, ["corpus", "add", "--oai", f"{site.url}/oai"])
    assert "Added 3 documents to default; 1 failed." in result.output and "sign-in" in result.output
    assert documents(session).keys() == {"eprints", "ojs", "landing"}


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b"<OAI-PMH><ListRecords><record>"])
def test_an_answer_that_is_no_whole_list_fails(run, site, body):
    site.pages["/oai"] = body
    assert run(f"{site.url}/oai", kind="oai")["error"]["code"] == "bad-answer"


def test_a_dspace_export_gives_the_same_as_a_folder_and_as_a_zip(api, session, tmp_path):
    item = tmp_path / "export" / "1"
    item.mkdir(parents=True)
    values = [
        ("title", "none", "शोध"),
        ("contributor", "author", "लेखिका"),
        ("date", "issued", "2015-03"),
    ]
    rows = "".join('<dcvalue element="{}" qualifier="{}">{}</dcvalue>'.format(*v) for v in values)
    files = {
        "dublin_core.xml": f"<dublin_core>{rows}</dublin_core>",
        "handle": "10603/1\n",
        "contents": "z.txt\tbundle:ORIGINAL\r\na.txt\nlicense.txt\tbundle:LICENSE\n",
        "z.txt": prose("एक"),
        "a.txt": prose("दो"),
        "license.txt": prose("अनुमति"),
    }
    for name, text in files.items():
        (item / name).write_text(text)
    assert CliRunner().invoke(milaan, ["corpus", "add", str(item.parent)]).exit_code == 0
    assert documents(session) == {"शोध": THESIS}
    shutil.make_archive(tmp_path / "export", "zip", item.parent)
    upload = {"file": (io.BytesIO((tmp_path / "export.zip").read_bytes()), "export.zip")}
    job = api.post("/api/v1/collections/1/imports", data=upload).json["id"]
    assert finished(api, f"/api/v1/imports/{job}")["unchanged"] == 1
    assert documents(session) == {"शोध": THESIS}
