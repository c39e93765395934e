import hashlib
import io
import json
import re
from email.message import EmailMessage

import numpy as np
import pypdf
import pypdfium2
import pytest
from click.testing import CliRunner
from sqlalchemy import func, select
from tests.chat.talk import FAIR
from tests.reading.samples import line, pdf, read, saved, zipped
from tests.reports.theses import WORD, exported, sent, text_of
from tests.servers import on_both_databases, wait_until
from tests.web.work import finished, new_collection

from milaan_cli.main import milaan
from milaan_store.originals.models import Original, PageMap
from milaan_worker.runner import run_waiting

# Model-written.
COPIED = [
    "The weavers of Chanderpur moved their looms to the river bank in 1874, when the",
    "old quarter burned, and they dyed their yarn there with madder and wild indigo.",
]
OWN = [f"In house {n} of my survey the family drew all its water from a well." for n in range(6)]


def page_of(lines):
    return "".join(line(text, y=700 - 22 * at, size=12) for at, text in enumerate(lines))


MATCHED = page_of([*OWN[:3], *COPIED, *OWN[3:]])
THESIS = pdf(page_of(OWN), MATCHED)


def turned(data):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    writer.pages[-1].rotate(90)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def scanned(data):
    return saved(pypdfium2.PdfDocument(data)[1].render(scale=2.5).to_pil())


@pytest.fixture(autouse=True)
def _source(api):
    new_collection(api, documents={"weavers": " ".join(COPIED), "fair": FAIR})


def pages_of(client, address):
    def mapped():
        page = client.get(f"{address}/pages").text
        run_waiting()
        return page if "data-mapping" not in page else None

    return wait_until(mapped)


@pytest.mark.parametrize("form", [bytes, turned, scanned])
def test_the_highlights_lie_on_the_copied_lines(api, client, form):
    check = sent(api, "thesis", form(THESIS))["id"]
    page = pages_of(client, f"/reports/{check}")
    assert len(re.findall(r'<path d="(?:M[^z"]+z)+"', page)) == 1 and "Not found on" not in page
    assert client.get(f"/reports/{check}/pages/1").data.startswith(b"\xff\xd8")
    assert client.get(f"/reports/{check}/pages/3").status_code == 404

    marked = pypdfium2.PdfDocument(exported(api, check, "?pages=true"))
    last = marked[len(marked) - 1].render(rotation=270 if form is turned else 0)
    red, _, blue = np.array(last.to_pil().convert("RGB"), int).transpose(2, 0, 1)
    rows = np.flatnonzero((red - blue > 25).sum(axis=1) > 200)
    height = pypdfium2.PdfDocument(THESIS)[1].get_height()
    top, bottom = height - rows[[0, -1]] * height / len(red)
    # The two lines stand at 634 and 612 points, and their neighbours at 656 and 590.
    assert 640 < top < 652 and 603 < bottom < 613


@on_both_databases
def test_the_original_is_shared_and_erased_with_its_check(api, client_for, session):
    check = sent(api, "class.zip", zipped({"a.pdf": THESIS, "b.docx": WORD}))
    ours, theirs = check["id"], check["further_checks"][0]
    (listed,) = api.get(f"/api/v1/checks/{ours}/files").json
    assert (listed["digest"], listed["pages"]) == (hashlib.sha256(THESIS).hexdigest(), 2)
    assert api.get(f"/api/v1/checks/{theirs}/files/1").data == WORD
    assert api.post(f"/api/v1/checks/{theirs}/exports?pages=true").status_code in (409, 404)
    link, visitor = api.post(f"/api/v1/checks/{ours}/shares", json={}).json["url"], client_for()
    assert 'data-passage="1"' in pages_of(visitor, link)
    assert visitor.get(f"{link}/files/1").data == THESIS
    api.delete(f"/api/v1/checks/{ours}")
    assert visitor.get(f"{link}/pages/1").status_code == 404
    assert session.scalars(select(Original.name)).all() == ["b.docx"]
    assert session.scalar(select(func.count(PageMap.id))) == 0


def letter_with(**files):
    letter = EmailMessage()
    letter["To"] = "office@example.org"
    letter.set_content(" ".join(OWN * 4))
    for name, data in files.items():
        letter.add_attachment(data, "application", "octet-stream", filename=name)
    return letter.as_bytes()


@pytest.mark.parametrize("way", ["upload", "check", "class"])
def test_a_file_within_others_is_kept_and_a_letter_does_not_keep_its_attachments(
    way, api, session, tmp_path
):
    data = zipped({"in.zip": zipped({"a.pdf": THESIS}), "m.eml": letter_with(**{"b.docx": WORD})})
    (path := tmp_path / "all.zip").write_bytes(data)
    if way == "upload":
        sent(api, "all.zip", data)
    else:
        command = ["check", "--save"] if way == "check" else ["class", "add", "M"]
        assert CliRunner().invoke(milaan, [*command, str(path)]).exit_code == 0
    kept = dict(session.execute(select(Original.name, Original.data)).all())
    assert kept == {"a.pdf": THESIS, "b.docx": WORD, "m.eml": None}


def test_a_class_that_hides_names_hides_its_originals(api, client, session):
    address = (
        f"/api/v1/assignments/{api.post('/api/v1/assignments', json={'name': 'M'}).json['id']}"
    )
    api.post(
        f"{address}/submissions", data={"file": (io.BytesIO(zipped({"Ira.pdf": THESIS})), "c.zip")}
    )
    wait_until(lambda: run_waiting() or api.get(address).json["progress"]["is_settled"])
    check = session.scalar(select(Original.check_id))
    addresses = [f"/reports/{check}/{path}" for path in ("files/1", "pages/1", "pages")]
    assert [client.get(one).status_code for one in addresses] == [200] * 3
    assert api.patch(address, json={"names_hidden": True}).status_code == 200
    assert [client.get(one).status_code for one in addresses] == [404] * 3


def test_several_files_are_one_thesis_with_its_pages_numbered_on(api, client):
    first = sent(api, "t.zip", zipped({"ch10.pdf": THESIS, "ch2.pdf": pdf(page_of(OWN[::-1]))}))
    form = client.get(f"/reports/{first['id']}").text
    places = dict(re.findall(r'name="(place\d+)" value="(\d)"', form))
    joined = client.post(f"/reports/{first['id']}/joined", data=places | {"name": "Wells"}).location
    report = finished(api, f"/api/v1/checks/{joined.rpartition('/')[2]}")["report"]
    assert [(one["page"], one["similarity"] > 0) for one in report["chapters"]] == [
        (1, False),
        (2, True),
    ]
    assert [source["name"] for source in report["sources"]] == ["weavers"]
    assert (
        'data-passage="1"'
        in pages_of(client, joined).partition('id="page3"')[2].partition("</svg>")[0]
    )
    twice = api.post("/api/v1/checks/joined", json={"check_ids": [first["id"]] * 2, "name": "x"})
    assert twice.json["error"]["code"] == "invalid"


def test_the_commands_join_files_and_export_their_pages(tmp_path):
    (tmp_path / "1.pdf").write_bytes(pdf(page_of(OWN[::-1])))
    (tmp_path / "2.pdf").write_bytes(THESIS)
    files = [str(tmp_path / name) for name in ("1.pdf", "2.pdf")]
    done = CliRunner().invoke(milaan, ["check", *files, "--as-one", "Wells", "--save", "--json"])
    report = json.loads(done.stdout)
    assert (report["document"], len(report["chapters"])) == ("Wells", 2)
    export = ["export", str(report["id"]), "--pages", "-o", str(tmp_path / "out.pdf")]
    assert CliRunner().invoke(milaan, export).exit_code == 0
    assert COPIED[0] in text_of((tmp_path / "out.pdf").read_bytes())


def test_a_pdfs_bookmarks_are_its_chapters(api):
    writer = pypdf.PdfWriter(
        clone_from=io.BytesIO(
            pdf(*[page_of([f"Part {'ABCDEFG'[n]}", *OWN[n % 2 :]]) for n in range(7)])
        )
    )
    for page in (0, 4):
        writer.add_outline_item(title=f"Part {'ABCDEFG'[page]}", page_number=page)
    writer.write(file := io.BytesIO())
    chapters = sent(api, "thesis.pdf", file.getvalue())["report"]["chapters"]
    assert [(one["title"], one["page"]) for one in chapters] == [("Part A", 1), ("Part E", 5)]


def test_a_pages_last_footnote_stays_apart_from_the_next_page():
    note = line("1 Dev Sen, Looms of the Plains (Delhi, 1990), p. 4", y=60, size=9)
    text = read("thesis.pdf", pdf(page_of(OWN) + note, page_of(COPIED))).text
    assert "p. 4\n\nThe weavers" in text
