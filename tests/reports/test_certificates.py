import hashlib
import io

import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image
from tests.chat.talk import CHESS, FAIR
from tests.reading.samples import saved
from tests.reports.theses import WORD, sent, text_of
from tests.servers import on_both_databases
from tests.web.work import SOURCE, finished, new_collection

from milaan_cli.main import milaan
from milaan_store.certificates.operations import FIELDS

TYPED = {
    "institution": "झींगुरपुर विश्वविद्यालय",
    "department": "History",
    "scholar": "Scholar #read(1)",
    "title": "गाँव और पानी",
    "supervisor": "Supervisor",
}


@pytest.fixture
def check(api):
    new_collection(api, "Theses", {"fair": FAIR, "Classmate's pond": SOURCE})
    return sent(api, "thesis.docx", WORD)


def issue(api, check, **body):
    response = api.post(f"/api/v1/checks/{check['id']}/certificates", **body or {"json": TYPED})
    assert response.status_code == 202, response.text
    certificate = finished(api, response.json["url"])
    assert certificate["status"] == "done", certificate
    return certificate, api.get(certificate["file"]).data


@on_both_databases
def test_a_certificate_is_one_page_that_is_confirmed_and_never_changes(api, client_for, check):
    exclusions = f"/api/v1/checks/{check['id']}/exclusions"
    pond = next(one["id"] for one in check["report"]["sources"] if "pond" in one["name"])
    api.patch(exclusions, json={"sources": [pond]})
    refused = api.post(f"/api/v1/checks/{check['id']}/certificates", json=TYPED)
    assert "Give a reason" in refused.json["error"]["message"]
    api.patch(exclusions, json={"reasons": {f"source:{pond}": "Her M.Phil."}})
    certificate, pdf = issue(api, check)
    digest = hashlib.sha256(WORD).hexdigest()
    wanted = [*TYPED.values(), digest, certificate["code"], "Theses (2)", "Her M.Phil.", "level 0"]
    assert [words for words in wanted if words not in text_of(pdf)] == []
    assert len(pypdfium2.PdfDocument(pdf)) == 1

    visitor = client_for()
    typed_code = certificate["code"].lower().replace("-", " ").replace("0", "o")
    before = visitor.get("/confirm", query_string={"code": typed_code}).text
    assert all(words in before for words in (TYPED["title"], digest, "level 0"))
    assert not any(words in before for words in (FAIR[:20], CHESS[:20], "Classmate", "M.Phil"))
    api.patch(exclusions, json={"sources": []})
    api.delete(f"/api/v1/checks/{check['id']}")
    assert api.get(certificate["file"]).data == pdf
    assert api.get(certificate["url"]).json["facts"] == certificate["facts"]

    api.delete(certificate["url"])
    after = visitor.get(f"/confirm/{certificate['code']}").text
    assert "Withdrawn" in after and TYPED["title"] not in after
    assert visitor.get("/confirm/0000-0000-0000").status_code == 404


def test_the_longest_particulars_fit_and_the_logo_is_remembered(api, check):
    longest = {name: ("विश्वविद्यालय " * 30)[:most] for name, most in FIELDS.items()}
    logo = (io.BytesIO(saved(Image.new("RGB", (900, 300), "navy"))), "logo.png")
    for body in ({"data": longest | {"language": "hi", "logo": logo}}, {"json": longest}):
        (page,) = pypdfium2.PdfDocument(issue(api, check, **body)[1])
        assert list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    broken = TYPED | {"logo": (io.BytesIO(b"no picture"), "logo.png")}
    refused = api.post(f"/api/v1/checks/{check['id']}/certificates", data=broken)
    assert "The logo must be" in refused.json["error"]["message"]


def test_the_command_issues_one_in_hindi(check, tmp_path):
    options = [word for name, value in TYPED.items() for word in (f"--{name}", value)]
    options += ["--server", "https://milaan.example", "--language", "hi", "-o", tmp_path / "c.pdf"]
    done = CliRunner().invoke(milaan, ["certify", str(check["id"]), *map(str, options)])
    text = text_of((tmp_path / "c.pdf").read_bytes())
    assert done.stdout.strip() in text and "शोध-निर्देशक" in text
