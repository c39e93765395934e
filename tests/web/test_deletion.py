"""After a deletion, no file in the data folder holds the text, its name or its vectors."""

import io
import json

import pytest
from sqlalchemy import select
from tests.web.work import SOURCE, checked, finished, new_collection

from milaan_engine.search.analysis import analyse
from milaan_store.reports.models import Export
from milaan_worker.sweeper import Sweeper

NAME = "ulookadhvani.txt"
WORD = "गिलहरीनामा"
PRIVATE = f"मेरी दादी ने {WORD} नाम की डायरी में हर फ़सल का हिसाब लिखकर संदूक में रखा था।"
# Long enough to spill over several pages of the database.
TEXT = f"{SOURCE} {PRIVATE} " + " ".join(f"{WORD} का पन्ना {n} फटा है।" for n in range(300))


def traces():
    (analysis,) = analyse([TEXT])
    return {
        "name": NAME.encode(),
        "text": WORD.encode(),
        "escaped text": json.dumps(WORD)[1:-1].encode(),
        "upload": WORD.encode("utf-16-le"),
        "vector": analysis.vectors[2].tobytes()[:48],
    }


def found(home, wanted):
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    return {
        (kind, path.relative_to(home).parts[0])
        for kind, trace in wanted.items()
        for path, content in files.items()
        if trace in content
    }


def upload(field):
    return {field: (io.BytesIO(TEXT.encode("utf-16")), NAME)}


def export_pdf(api, session, check):
    export = api.post(f"/api/v1/checks/{check}/exports").json
    assert finished(api, export["url"])["status"] == "done"
    pdf = session.scalar(select(Export.pdf).filter_by(id=export["id"]))
    return export["file"], pdf[len(pdf) // 2 :][:48]


def assert_erased(home, wanted):
    # The web app erases the database's copies itself; the index is the sweeper's to follow.
    assert {place for _, place in found(home, wanted)} <= {"index"}
    Sweeper(has_index=True).sweep()
    assert found(home, wanted) == set()


@pytest.mark.parametrize("what", ["documents", "collections"])
def test_deleting_a_source_clears_it_from_everyone_s_reports(
    api, api_for, client_for, member, session, home, what
):
    new_collection(api, "other", {"train": "The train leaves at nine."})
    collection, _ = new_collection(api, shared_with_everyone=True)
    job = api.post(f"/api/v1/collections/{collection}/imports", data=upload("file")).json
    wanted = traces()
    assert "upload" in dict(found(home, wanted))
    finished(api, f"/api/v1/imports/{job['id']}")

    other = api_for(member)
    check = checked(other, SOURCE)
    document = check["report"]["matches"][0]["source_document_id"]
    pdf, wanted["pdf"] = export_pdf(other, session, check["id"])
    link = other.post(f"/api/v1/checks/{check['id']}/shares", json={}).json["url"]
    views = [f"/reports/{check['id']}?passage=1", f"/api/v1/checks/{check['id']}/report.html"]
    assert all(WORD in client_for(member).get(view).text for view in views)
    assert dict(found(home, wanted)).keys() >= {"name", "text", "vector", "pdf"}
    assert ("vector", "index") in found(home, wanted)

    api.delete(f"/api/v1/{what}/{document if what == 'documents' else collection}")
    assert_erased(home, wanted)
    assert other.get(pdf).status_code == 404
    for view in [*views, f"{link}?passage=1"]:
        page = client_for(member).get(view)
        assert (page.status_code, WORD in page.text, NAME in page.text) == (200, False, False)


@pytest.mark.parametrize("what", ["checks", "conversations", "documents"])
def test_deleting_a_checked_essay_clears_its_chat_export_and_link(api, session, home, what):
    collection, _ = new_collection(api, documents={"pond": SOURCE})
    ids = {"conversations": api.post("/api/v1/conversations").json["id"]}
    sent = api.post(f"/api/v1/conversations/{ids['conversations']}/files", data=upload("files"))
    check = ids["checks"] = sent.json["turns"][0]["checks"][0]
    finished(api, f"/api/v1/checks/{check}")
    api.put(f"/api/v1/checks/{check}/verdict", json={"verdict": "discuss", "note": PRIVATE})
    wanted = traces()
    _, wanted["pdf"] = export_pdf(api, session, check)
    link = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    if what == "documents":
        kept = api.post(f"/api/v1/checks/{check}/keep", json={"collection_id": collection})
        ids["documents"] = kept.json["id"]
    assert dict(found(home, wanted)).keys() >= {"name", "text", "pdf"}

    assert api.delete(f"/api/v1/{what}/{ids[what]}").status_code == 204
    assert_erased(home, wanted)
    assert api.get(link).status_code == 404
