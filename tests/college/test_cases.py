import re

import pytest
from sqlalchemy import select
from tests.chat.talk import Talk
from tests.classes.room import OWN, Room
from tests.reading.samples import line, pdf
from tests.reports.theses import sent
from tests.web.work import new_collection

from milaan_store.audit.models import AuditEvent
from milaan_store.users.models import User
from milaan_web.operations import trail


@pytest.fixture
def appoint(college, session, client, client_for):
    def make(name, department="", **roles):
        session.add(user := User(name=name))
        session.commit()
        client.post(f"/members/{user.id}/roles", data={"department": department, **roles})
        return user, client_for(user)

    return make


def test_only_its_officer_opens_a_cases_original_pages(appoint, api_for):
    (user, teacher), (officer, judge) = appoint("teacher"), appoint("officer", is_officer=1)
    new_collection(api := api_for(user), documents={"own": OWN[0]})
    check = sent(api, "t.pdf", data := pdf(line("The wells of my village are all dry by May.")))
    referral = {"officer": officer.id, "reason": "See page 1."}
    case = teacher.post(f"/reports/{check['id']}/case", data=referral).location
    assert f'src="{case}/report/pages/1"' in judge.get(f"{case}/report/pages").text
    assert judge.get(f"{case}/report/pages/1").mimetype == "image/jpeg"
    assert judge.get(f"{case}/report/files/1").data == data
    _, other = appoint("other", is_officer=1)
    paths = ("pages", "pages/1", "files/1")
    assert {other.get(f"{case}/report/{path}").status_code for path in paths} == {404}


def test_deleting_a_chat_warns_of_its_case(appoint, api_for):
    (user, teacher), (officer, _) = appoint("teacher"), appoint("officer", is_officer=1)
    new_collection(api := api_for(user), documents={"own": OWN[0]})
    talk = Talk(api)
    (check,) = talk.say(files={"essay.txt": OWN[0]})["checks"]
    teacher.post(f"/reports/{check}/case", data={"officer": officer.id, "reason": "Copied."})
    assert "Cases here: 1" in teacher.get(f"/chat/{talk.id}").text
    assert "Cases here" not in teacher.get(f"/chat/{Talk(api).id}").text


def test_a_case_keeps_the_report_the_reply_and_the_decision(appoint, api_for, client, app, session):
    user, teacher = appoint("teacher", "Hindi")
    officer, judge = appoint("officer", is_officer=1)
    (_, head), (_, other) = appoint("head", " hindi", is_head=1), appoint("other", is_officer=1)
    room, student = Room(api_for(user)), app.test_client(use_cookies=False)
    room.hand_in(Asha=f"Zebracorn is my secret. {OWN[0]}", Ravi=OWN[0])
    check = room.row("Ravi")["check_id"]
    referral = {"officer": officer.id, "reason": "Like Asha's."}
    assert (
        teacher.post(f"/reports/{check}/case", data=referral | {"officer": user.id}).status_code
        == 404
    )
    case = teacher.post(f"/reports/{check}/case", data=referral).location
    room.api.patch(f"/api/v1/checks/{check}/exclusions", json={"min_words": 1000})

    assert "Asha" in judge.get(f"{case}/report?passage=1").text
    assert judge.get(f"/reports/{check}").status_code == 404
    assert {one.get(f"{case}/report").status_code for one in (other, head, client)} == {404}
    trail._writer.submit(int).result()
    read = select(AuditEvent.object_id).filter_by(user_id=officer.id, action="read", kind="check")
    assert check in session.scalars(read).all()

    figures = head.get("/department").text
    row = re.search(r'<td class="name">teacher</td>(.*?)</tr>', figures, re.DOTALL)[1]
    assert re.findall(r">(\d+)<", row)[:3] == ["1", "2", "0"] and "Ravi" not in figures
    assert ">officer<" not in figures and teacher.get("/department").status_code == 403

    def new_link():
        return re.search(r"/reply/[\w-]+", judge.post(f"{case}/link", follow_redirects=True).text)[
            0
        ]

    old, link = new_link(), new_link()
    assert student.get(old).status_code == 404
    assert ">Too late</textarea>" in student.post(old, data={"reply": "Too late"}).text
    seen = student.get(link).text + student.get(f"{link}/report?passage=1").text
    assert "Private source" in seen and "Asha" not in seen and "Zebracorn" not in seen
    unanswered = re.search(r'name="seen" value="(\w+)"', judge.get(case).text)[1]
    reply = "मैंने पहले लिखा। " * 500
    assert student.post(link, data={"reply": reply}).status_code == 303
    assert student.post(link, data={"reply": "Another"}).status_code == 409
    assert teacher.post(f"{case}/take-back").status_code == 409

    hasty = {"decision": "upheld", "grounds": "He gave no reply.", "seen": unanswered}
    refused = judge.post(f"{case}/decision", data=hasty)
    assert refused.status_code == 409
    assert reply.strip() in refused.text and ">He gave no reply.</textarea>" in refused.text
    decision = {"decision": "dismissed", "grounds": "His notebook is older."}
    assert teacher.post(f"{case}/decision", data=decision).status_code == 403
    assert [judge.post(f"{case}/decision", data=decision).status_code for _ in "ab"] == [303, 409]
    for page in (student.get(link), teacher.get(case)):
        assert "His notebook" in page.text and reply.strip() in page.text

    client.post(f"/members/{officer.id}/roles", data={"department": ""})
    assert judge.get(case).status_code == 404
    pages = {name: f"submissions/{room.row(name)['id']}" for name in ("Ravi", "Asha")}
    warned = [
        "Cases here: 1" in teacher.get(f"/assignments/{room.id}/{page}").text
        for page in ("settings", pages["Ravi"], pages["Asha"])
    ]
    assert warned == [True, True, False]
    documents = room.api.get(f"/api/v1/collections/{room.collection_id}/documents").json["items"]
    assert sum("Cases here: 1" in teacher.get(f"/documents/{d['id']}").text for d in documents) == 1
    (talk := Talk(room.api)).say("class results")
    assert "Cases here: 1" in talk.say("delete Ravi's file")["answer"]
    room.delete()
    assert student.get(link).status_code == 404
