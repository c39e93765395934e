"""An assignment is also a collection, and a source of other people's reports."""

import io
import zipfile

import pytest
from click.testing import CliRunner
from tests.chat.talk import Talk
from tests.classes.room import OWN, Room, attached, moodle
from tests.web.work import checked, finished, new_collection

from milaan_cli.main import milaan
from milaan_store.classes.name_lines import Names

SIGNED = f"नाम: आशा वर्मा, रोल नंबर R-17\n{OWN[0]}\nAsha Verma"
FORM = f'नाम,Roll no.,उत्तर\nआशा वर्मा,R-17,"{SIGNED}"\nबेला,R-18,"{SIGNED}"\nZoya,R-19,\n'
NAMES = ("आशा", "R-17", "Zoya", "Asha")


@pytest.fixture
def room(api):
    room = Room(api)
    room.send({"responses.csv": FORM})
    return room


def test_hidden_names_show_to_nobody_by_any_way_and_come_back(
    api, api_for, client, client_for, member, room
):
    collection = f"/collections/{room.collection_id}"
    api.patch(f"/api/v1{collection}", json={"members": [member.name]})
    listed = attached({"list.csv": "Name\nZoya Khan\nZoya Ali"})
    api.put(f"{room.url}/class-list", data={"file": listed})
    reader, theirs = client_for(member), checked(api_for(member), OWN[0])
    asha, bela = room.row("आशा वर्मा"), room.row("बेला")
    check, page = asha["check_id"], f"/assignments/{room.id}"
    documents = api.get(f"/api/v1{collection}/documents?q=आशा").json["items"]
    document = f"/documents/{documents[0]['id']}"
    link = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    for_both = [
        page,
        f"{page}/groups",
        f"{page}/pair?first={asha['id']}&second={bela['id']}",
        f"{room.url}/submissions",
        f"{room.url}/groups",
        f"{room.url}/table.csv",
        f"{room.url}/reports.zip",
        f"/reports/{check}",
        f"/reports/{room.row('Zoya')['check_id']}",
        f"/api/v1/checks/{check}",
        "/api/v1/checks",
        *(prefix + path for prefix in ("", "/api/v1") for path in (document, "/dashboard/reports")),
        collection,
        f"/api/v1{collection}/documents",
        "/dashboard",
        "/api/v1/dashboard/reports.csv",
        link,
    ]
    visits = [
        *((viewer, address) for viewer in (client, reader) for address in for_both),
        (client, f"{page}/submissions/{asha['id']}"),
        (client, f"{page}/uploads"),
        (client, f"{page}/students"),
        (client, f"{room.url}/missing"),
        (client, "/api/v1/audit"),
        (reader, f"/reports/{theirs['id']}"),
        (reader, f"/api/v1/checks/{theirs['id']}"),
    ]

    def shown(viewer, address):
        response = viewer.get(address)
        assert response.status_code == 200, address
        if not address.endswith(".zip"):
            return response.text
        archive = zipfile.ZipFile(io.BytesIO(response.data))
        return "".join(name + archive.read(name).decode() for name in archive.namelist())

    def naming():
        texts = [(address, shown(viewer, address)) for viewer, address in visits]
        listing = CliRunner().invoke(milaan, ["corpus", "list", "--collection", "Class 9"])
        texts.append(("corpus list", listing.stdout))
        found = reader.get(f"/api/v1{collection}/documents?q=आशा वर्मा").json["total"]
        places = [place for place, text in texts if any(name in text for name in NAMES)]
        return places + ["search"] * bool(found)

    api.patch(room.url, json={"names_hidden": True})
    assert naming() == []
    api.patch(room.url, json={"names_hidden": False})
    assert naming() == [*(address for _, address in visits), "corpus list", "search"]


@pytest.mark.parametrize(
    ("student", "line", "hidden"),
    [
        ("raogita", "Gita Rao\nHindi 9B", "Gita Rao"),
        ("गीता राव", "GITA RAO (9-B)", "GITA RAO"),
        ("Participant 12", "Gita Rao\nClass 9", "Gita Rao"),
        ("Participant 12", "गीता राव, कक्षा 9", "गीता राव"),
        ("essay", "छात्रा का नाम गीता राव", "गीता राव"),
        ("essay", "नाम:\nगीता राव", "गीता राव"),
        ("essay", "Name\tGita Rao", "Gita Rao"),
        ("essay", "लेखिका - गीता राव", "गीता राव"),
        ("essay", "आपकी आज्ञाकारी शिष्या,\nगीता राव", "गीता राव"),
        ("essay", "gitarao2011@mail.example", "gitarao2011"),
        ("essay", "I study in class 9.\nहम देश का नाम रोशन करें, यही कामना है।", ""),
    ],
)
def test_a_name_line_is_found_however_the_upload_names_its_writer(student, line, hidden):
    text = f"{line}\n{OWN[0]}"
    spans = Names([student]).spans_in(text, [student])
    assert " ".join(text[start:end] for start, end in spans) == hidden


def test_a_submission_is_not_copied_out_from_under_its_assignment(api, room):
    archive, _ = new_collection(api)
    address = f"/api/v1/checks/{room.row('बेला')['check_id']}/keep"
    status = api.post(address, json={"collection_id": archive}).status_code
    api.delete(f"/api/v1/collections/{archive}")
    assert (status, len(room.rows())) == (409, 3)


def test_an_unreadable_file_from_the_chat_is_hidden_and_deleted_with_its_class(api):
    talk = Talk(api)
    talk.say(files={"9B.zip": moodle({"Asha": OWN[0], "Bela": OWN[0], "Zoya": ""})})
    talk.say(request="class-from-these")
    talk.say("hide names")
    listed = api.get("/api/v1/dashboard/reports")
    assert (listed.json["total"], "Zoya" in listed.text) == (3, False)
    (assignment,) = api.get("/api/v1/assignments").json["items"]
    api.delete(f"/api/v1/assignments/{assignment['id']}")
    assert api.get("/api/v1/checks").json["total"] == 0


def test_hiding_reaches_the_chat_that_made_the_class_the_audit_page_and_old_pdfs(api, client):
    talk, essay = Talk(api), f"Name: Sunaina Tiwari\n{OWN[0]}"
    talk.say(files={"9B.zip": moodle({"Sunaina Tiwari": essay, "Bela": essay, "Esha": OWN[4]})})
    loose = api.get("/api/v1/checks").json["items"][-1]["id"]
    talk.say(request="class-from-these")
    talk.say("why does Sunaina match?")
    (assignment,) = api.get("/api/v1/assignments").json["items"]
    address = f"/api/v1/assignments/{assignment['id']}"
    checks = [loose, *(row["check_id"] for row in api.get(f"{address}/submissions").json["items"])]
    pdfs = [finished(api, api.post(f"/api/v1/checks/{id_}/exports").json["url"]) for id_ in checks]
    pages = [talk.url, "/", "/api/v1/conversations", "/api/v1/audit", "/api/v1/checks"]
    pages += [f"/api/v1/checks/{loose}", f"/reports/{loose}?passage=1"]

    def naming():
        return [page for page in pages if "Sunaina" in client.get(page).text]

    assert naming() == pages
    api.patch(address, json={"names_hidden": True})
    assert naming() == []
    assert {api.get(pdf["file"]).status_code for pdf in pdfs} == {404}
    api.patch(address, json={"names_hidden": False})
    assert naming() == pages


def test_hidden_names_change_no_score_and_a_late_essay_is_hidden_too(api, room):
    before = sorted(row["similarity"] or 0 for row in room.rows())
    api.patch(room.url, json={"names_hidden": True})
    room.hand_in(**{"Farid Khan": f"फ़रीद ख़ान, कक्षा 9\n{OWN[4]}"})
    late = room.rows(sort="received")[1]
    assert sorted(row["similarity"] or 0 for row in room.rows()) == [0, *before]
    text = api.get(f"/api/v1/checks/{late['check_id']}").json["report"]["text"]
    assert text == f"XXXXX XXXX, कक्षा 9\n{OWN[4]}"
