import json
from datetime import timedelta
from io import BytesIO

import pypdfium2
import pytest
from click.testing import CliRunner
from sqlalchemy import func, select, update
from tests.chat.talk import CHESS, FAIR, KITES
from tests.reading.samples import read, saved
from tests.servers import on_both_databases
from tests.web.work import checked, finished, new_collection

from milaan_cli.main import milaan
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.corpus.collections import ensure_collection, share_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.jobs.operations import retry
from milaan_store.reports.models import Export, ShareLink

PRIVATE = "मेरे पिताजी की नौकरी पिछले जाड़े में छूट गई थी।"


@pytest.fixture
def check(api):
    """Copies a sentence pair from a classmate, whose essay also holds something private."""
    new_collection(api, "Class 9", {"Sunaina.txt": f"{PRIVATE} {FAIR}"})
    return checked(api, f"{FAIR}\n\n{CHESS}", name="essay.txt")["id"]


def exclude(api, check, **changes):
    response = api.patch(f"/api/v1/checks/{check}/exclusions", json=changes)
    assert response.status_code == 200, response.text
    return response.json


def share(api, check):
    return api.post(f"/api/v1/checks/{check}/shares", json={"days": 1}).json


def run_again(api, session, check):
    retry(session, session.get_one(Check, check))
    session.commit()
    return finished(api, f"/api/v1/checks/{check}")


@on_both_databases
def test_the_runner_up_replaces_an_excluded_source_and_choices_outlive_a_new_search(api, session):
    new_collection(api, documents={"one": FAIR, "two": f"{KITES} {FAIR}"})
    job = checked(api, f"{FAIR} {CHESS}")
    best, second = job["report"]["sources"]
    assert second["words"] == 0
    report = exclude(api, job["id"], sources=[best["id"]])
    assert report["sources"][0] == {**best, "id": second["id"], "name": second["name"]}
    assert exclude(api, job["id"], sources=[best["id"], second["id"]])["similarity"] == 0
    again = run_again(api, session, job["id"])
    assert again["similarity"] == again["report"]["similarity"] == 0


def test_the_ugc_level_uses_the_preset_whatever_the_reviewer_ticks(api):
    new_collection(api, documents={"fair": FAIR})
    report = checked(api, f"{CHESS} “{FAIR}” (वर्मा, 1998) {KITES}")["report"]
    assert report["similarity"] > 0.3
    assert report["ugc"] == {"similarity": 0, "level": 0}


def test_an_essay_in_quotation_marks_stays_flagged_and_says_why(api, client):
    new_collection(api, documents={"fair": FAIR})
    check = checked(api, f"“{FAIR}” (वर्मा, 1998)")["id"]
    report = exclude(api, check, preset="ugc")
    assert report["similarity"] > 0.9 and report["ugc"]["level"] == 3
    assert "Cited quotations still count" in client.get(f"/reports/{check}").text


def test_the_report_shows_a_trick(api, client):
    new_collection(api, documents={"fair": FAIR})
    check = checked(api, FAIR.replace("ा", "ा\u200b"))["id"]
    assert "Invisible characters inside words" in client.get(f"/reports/{check}").text


def test_a_share_link_hides_names_unmatched_text_and_the_note(api, client, client_for, check):
    api.put(f"/api/v1/checks/{check}/verdict", json={"verdict": "discuss", "note": "Ask Zubin"})
    secrets = ["Sunaina", "Class 9", "पिताजी", "Zubin"]
    own = client.get(f"/reports/{check}?passage=1").text
    assert all(secret in own for secret in secrets)
    shared = client_for(None).get(share(api, check)["url"] + "?passage=1").text
    assert "Private source 1" in shared
    assert shared.count("कार्तिक") == 3
    assert not any(secret in shared for secret in secrets)


def test_a_share_link_names_a_published_source(api, client_for, session, admin):
    page = NewDocument("पशु मेला", FAIR, {"url": "https://hi.example/mela"})
    add_documents(session, ensure_collection(session, admin), [page])
    session.commit()
    url = share(api, checked(api, FAIR)["id"])["url"]
    assert "https://hi.example/mela" in client_for(None).get(url).text


@on_both_databases
def test_a_share_link_gains_nothing_and_ends(api, client_for, session, check):
    link, visitor = share(api, check), client_for(None)
    new_collection(api, "later", {"chess": CHESS})
    assert run_again(api, session, check)["similarity"] == 1
    assert "100%" not in visitor.get(link["url"]).text.replace("60–100%", "")
    assert "no longer in the report" in visitor.get(link["url"] + "?passage=2").text
    api.delete(f"/api/v1/checks/{check}/shares/{link['id']}")
    assert visitor.get(link["url"]).status_code == 404

    url = share(api, check)["url"]
    assert visitor.get(url).status_code == 200
    session.execute(update(ShareLink).values(expires_at=now() - timedelta(seconds=1)))
    session.commit()
    assert visitor.get(url).status_code == 404


def test_unsharing_hides_excerpts_in_the_page_the_exports_and_the_link(
    api, client, session, member
):
    collection = ensure_collection(session, member)
    add_documents(session, collection, [NewDocument("Sunaina", f"{PRIVATE} {FAIR}")])
    share_collection(session, collection, [], everyone=True)
    session.commit()
    check = checked(api, FAIR, name="essay")["id"]
    pdf = finished(api, api.post(f"/api/v1/checks/{check}/exports").json["url"])
    link = share(api, check)["url"] + "?passage=1"
    pages = [f"/reports/{check}?passage=1", f"/api/v1/checks/{check}/report.html"]
    assert all("पिताजी" in client.get(page).text for page in pages)

    share_collection(session, collection, [])
    session.commit()
    for page in [*pages, link, f"/api/v1/checks/{check}/report.json"]:
        text = client.get(page).text
        assert "कार्तिक" in text
        assert "पिताजी" not in text and "Sunaina" not in text
    assert client.get(link).text.count("कार्तिक") == 2
    assert api.get(pdf["file"]).status_code == 404


@on_both_databases
def test_deleting_a_source_erases_the_pdfs_that_quote_it(api, session, check):
    finished(api, api.post(f"/api/v1/checks/{check}/exports").json["url"])
    api.post(f"/api/v1/checks/{check}/exports")
    exports = select(func.count()).select_from(Export)
    assert session.scalar(exports) == 2
    (collection,) = api.get("/api/v1/collections").json["items"]
    api.delete(f"/api/v1/collections/{collection['id']}")
    assert session.scalar(exports) == 0


def test_the_pdf_shapes_devanagari_and_keeps_markup_as_text(api):
    new_collection(api, documents={"fair": FAIR})
    markup = '#read("/etc/hostname") *bold*'
    check = checked(api, f"{FAIR}\n\n{CHESS}\n\n{markup}")["id"]
    export = finished(api, api.post(f"/api/v1/checks/{check}/exports").json["url"])
    page = pypdfium2.PdfDocument(BytesIO(api.get(export["file"]).data))[0]
    assert markup in page.get_textpage().get_text_range()
    # The text layer is right even when the letters are drawn wrongly, so read the picture.
    seen = read("page.png", saved(page.render(scale=3).to_pil())).text
    assert "सिखाई" in seen and "पूर्णिमा" in seen


def test_the_command_exports_each_format(api, check, tmp_path):
    api.put(f"/api/v1/checks/{check}/verdict", json={"verdict": "fine", "note": "cited"})
    for suffix in ("pdf", "html", "json"):
        arguments = ["export", str(check), "-o", str(tmp_path / f"r.{suffix}"), "--language", "hi"]
        assert CliRunner().invoke(milaan, arguments).exit_code == 0
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "कोई आपत्ति नहीं" in html
    assert not any(outside in html for outside in ("<script", "<link", "src=", "url("))
    report = json.loads((tmp_path / "r.json").read_bytes())
    assert (report["verdict"], report["note"]) == ("fine", "cited")
    missing = CliRunner().invoke(milaan, ["export", "999"])
    assert (missing.exit_code, missing.output) == (1, "Error: There is no such check.\n")


def test_a_share_link_shows_no_word_that_only_the_private_source_has(api, client_for):
    line = "नाम {} कक्षा {} विद्यालय राजकीय उच्च माध्यमिक विद्यालय रामपुर विषय हिंदी निबंध। "
    theirs = line.format("सुनैना तिवारी", "नौवीं") + FAIR.replace("पशु", "मवेशी")
    ours = line.format("सुनीता त्रिपाठी", "दसवीं") + FAIR
    new_collection(api, "Last year", {"essay": theirs})
    check = checked(api, ours)
    url, visitor = share(api, check["id"])["url"], client_for(None)
    numbers = range(1, len(check["report"]["passages"]) + 1)
    shown = "".join(visitor.get(f"{url}?passage={number}").text for number in numbers)
    private = set(theirs.split()) - set(ours.split())
    assert "Private source 1" in shown
    assert [word for word in private if word in shown] == []
