import time
from datetime import timedelta
from io import BytesIO

import jwt
import pytest
from sqlalchemy import select, update
from tests.classes.room import OWN, attached
from tests.college.lms import (
    ASSISTANT,
    OBSERVER,
    OWN_FORM,
    STUDENT,
    TEACHER,
    TEST_STUDENT,
    value_in,
)
from tests.operations.commands import run
from tests.servers import on_both_databases

from milaan_store.audit.models import AuditEvent
from milaan_store.backup.restoring import restore_backup
from milaan_store.base import all_tables, now
from milaan_store.classes.models import Assignment, HandIn, Submission
from milaan_store.corpus.models import Collection
from milaan_store.hand_in.models import ClassLink
from milaan_store.lti import protocol, visits
from milaan_store.lti.launches import LTI, Role, role_among
from milaan_store.lti.models import Activity, LinkedAccount, Platform, Visit
from milaan_store.users.models import User
from milaan_worker.runner import run_waiting
from milaan_worker.tasks.lti import erase_what_platforms_told


@pytest.fixture
def frame(app):
    return app.test_client(use_cookies=False)


def press(client, page, what, **fields):
    data = {"visit": value_in(page, "visit"), **fields}
    return client.post(f"/lti/{what}", data=data, headers=OWN_FORM)


def set_up(lms, frame, name="Essay", **options):
    page = press(frame, lms.launch(frame, "Meera", TEACHER, **options), "join")
    return press(frame, page, "set-up", name=name, attempts=2, shows_reports="on")


def hand_in(lms, frame, person, text, **options):
    sent = press(frame, lms.launch(frame, person, STUDENT, **options), "hand-in", text=text)
    run_waiting()
    return sent


def all_of(session, model):
    session.rollback()
    session.expire_all()
    return session.scalars(select(model).order_by(*model.__table__.primary_key)).all()


def stored(session):
    session.rollback()
    return str([session.execute(select(table)).all() for table in all_tables().tables.values()])


@on_both_databases
def test_a_deep_link_a_roster_and_students_who_are_known_for_certain(
    lms, frame, app, session, api_for
):
    people = {"Asha/1": STUDENT, "Meera": TEACHER, "Asha/2": STUDENT, "Asha/3": ["Learner"]}
    lms.members = [
        {"user_id": id_, "name": id_[:4], "roles": roles, "lis_person_sourcedid": id_[5:]}
        for id_, roles in people.items()
    ] + [{"user_id": "Left", "roles": STUDENT, "status": "Inactive"}]
    lms.members.append({"user_id": "Test Student", "roles": TEST_STUDENT})
    answer = set_up(lms, frame, link=None)
    lms.app.test_client().post("/return", data={"JWT": value_in(answer, "JWT")})
    (item,) = lms.items
    assert item["title"] == "Essay" and "lineItem" not in item
    link = {"custom": item["custom"]}

    # No teacher has opened the activity yet.
    hand_in(lms, frame, "Asha/1", OWN[0], **link)
    hand_in(lms, frame, "Asha/1", f"{OWN[0]} {OWN[1]}", **link)
    assert hand_in(lms, frame, "Asha/1", OWN[2], **link).status_code == 403
    hand_in(lms, frame, "Asha/2", OWN[1], **link)
    (assignment,) = all_of(session, Assignment)
    api, url = api_for(assignment.collection.owner), f"/api/v1/assignments/{assignment.id}"
    first, second, copy = all_of(session, Submission)
    assert first.code == second.code != copy.code and first.basis == "platform"
    assert first.check.similarity == 0 and copy.check.similarity > 0.9
    assert api.get(f"{url}/questions").json["items"] == []
    assert api.get(f"{url}/missing").json["items"] == [{"name": "Asha", "number": "3", "email": ""}]
    assert [scope.rpartition("/")[2] for scope in lms.scopes] == ["contextmembership.readonly"]

    window, hers = app.test_client(), lms.launch(frame, "Asha/2", STUDENT, **link)
    assert window.get(f"/lti/reports/{copy.id}").status_code == 410
    report = window.get(press(window, hers, "window", submission=copy.id).location)
    assert "Private source" in report.text
    assert "frame-ancestors 'none'" in report.headers["Content-Security-Policy"]
    assert window.get(f"/lti/reports/{first.id}").status_code == 404
    assert window.get("/assignments").status_code == 302
    assert "college.example" not in stored(session)


def test_wrong_expired_replayed_and_someone_elses_tokens(lms, frame, session, client):
    def enter(message, headers=OWN_FORM):
        return frame.post("/lti/enter", data=message, headers=headers)

    for wrong in (
        {"key": "a stranger's"},
        {"life": -200},
        {"claims": {"iss": "http://other.invalid"}},
        {"claims": {"aud": "another tool"}},
        {"claims": {"aud": ["milaan", "another tool"], "azp": "another tool"}},
        {"claims": {"sub": ""}},
        {"claims": {f"{LTI}context": None}},
        {"claims": {f"{LTI}version": "1.1"}},
        {"deployment": "2"},
    ):
        refused = lms.launch(frame, "Meera", TEACHER, **wrong)
        assert refused.status_code == 403, wrong
        assert f"frame-ancestors {lms.url}" in refused.headers["Content-Security-Policy"]
    assert "deployment ID 2" in refused.text
    hers, his = (lms.message(frame, name, TEACHER) for name in ("Meera", "Ravi"))
    unsigned = f"eyJhbGciOiJub25lIn0.{hers['id_token'].split('.')[1]}."
    for change in (
        {"proof": his["proof"]},
        {"proof": ""},
        {"id_token": unsigned},
        {"id_token": "\0"},
    ):
        assert enter(hers | change).status_code == 403
    for headers in ({}, {"Origin": lms.url}, OWN_FORM | {"Sec-Fetch-Site": "cross-site"}):
        assert enter(hers, headers).status_code == 403
    with pytest.MonkeyPatch.context() as patch:
        # Its expiry lies far ahead, but it was issued an hour ago.
        patch.setattr(time, "time", lambda clock=time.time: clock() - 3600)
        old = lms.message(frame, "Meera", TEACHER, life=7200)
    assert enter(old).status_code == 403
    assert all_of(session, Visit) == []
    page = enter(hers)
    assert page.status_code == 200 and "Set-Cookie" not in page.headers
    assert "has been used" in enter(hers).text
    assert frame.get("/lti/login?iss=http://other.invalid").status_code == 403
    for what in ("visit", "join", "set-up", "hand-in", "window"):
        assert (
            frame.post(f"/lti/{what}", data={"visit": value_in(page, "visit")}).status_code == 403
        )
        assert frame.post(f"/lti/{what}", data={"visit": "x"}, headers=OWN_FORM).status_code == 410
    client.post("/members/platforms/1", data=lms.registration(deployments="2"))
    assert press(frame, page, "join").status_code == 410


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ("membership/Instructor#Lecturer", Role.TEACHER),
        ("membership/Learner#NonCreditLearner", Role.STUDENT),
        ("membership/Learner#Instructor institution/person#Instructor", Role.STUDENT),
        ("membership#Instructor membership/Instructor#TeachingAssistantSection", Role.ASSISTANT),
        ("membership/Instructor#Grader", Role.ASSISTANT),
        ("membership/Mentor#Tutor membership#ContentDeveloper", Role.OTHER),
        ("institution/person#Administrator institution/person#Learner", Role.OTHER),
    ],
)
def test_roles_and_subroles(roles, expected):
    uris = [f"http://purl.imsglobal.org/vocab/lis/v2/{role}" for role in roles.split()]
    assert role_among(uris) == expected


def test_other_clocks_keys_audiences_and_names(lms, frame, monkeypatch):
    answer = value_in(set_up(lms, frame, link=None), "JWT")
    claims = jwt.decode(answer, options={"verify_signature": False})
    # Moodle refuses a token from a clock that is a second ahead.
    assert claims["iat"] < time.time() - 60 and None not in claims.values()
    set_up(lms, frame, "Second")
    for usual in (
        {"life": -5},
        {"claims": {"nbf": time.time() + 100}},
        {"claims": {"aud": ["another tool", "milaan"], "azp": "milaan"}},
        {"claims": {"name": None, "given_name": "Asha", "family_name": None}},
    ):
        assert "You hand in as Asha." in lms.launch(frame, "Asha", STUDENT, **usual).text, usual
    monkeypatch.setattr(protocol, "NEW_KEYS_SECONDS", 0.001)
    lms.key = "a stranger's"
    assert "shares no names" not in lms.launch(frame, "Meera", TEACHER).text
    assert "shares no names" in lms.launch(frame, "Meera", TEACHER, claims={"name": ""}).text
    assert "Send no real essay" in lms.launch(frame, "Test Student", TEST_STUDENT).text
    assert "does not list you" in lms.launch(frame, "Parent", OBSERVER, link=None).text


def test_an_open_page_takes_no_work_once_the_platform_has_locked_it(lms, frame, monkeypatch):
    def opened(person, roles, locks_at):
        return lms.launch(frame, person, roles, custom={"milaan_locks_at": locks_at})

    set_up(lms, frame)
    start, hour = now(), timedelta(hours=1)
    locked = opened("Asha", STUDENT, f"{start + hour:%Y-%m-%dT%H:%M:%SZ}")
    assert press(frame, locked, "visit").status_code == 200
    others = [
        opened("Meera", TEACHER, (start + hour).isoformat()),
        opened("Given longer", STUDENT, (start - hour).isoformat()),
        opened("Ravi", STUDENT, "$ResourceLink.available.endDateTime"),
    ]
    monkeypatch.setattr(visits, "now", lambda: start + 2 * hour)
    assert press(frame, locked, "hand-in", text=OWN[0]).status_code == 410
    assert {press(frame, page, "visit").status_code for page in others} == {200}


@on_both_databases
def test_a_student_who_also_uses_the_class_link(lms, frame, session, api_for):
    set_up(lms, frame)
    (link,) = all_of(session, ClassLink)
    frame.post(f"/hand-in/{link.secret}", data={"student": "Asha", "text": OWN[0]})
    hand_in(lms, frame, "Asha/1", OWN[0])
    hand_in(lms, frame, "Asha/2", OWN[1])
    api = api_for(link.assignment.collection.owner)
    url = f"/api/v1/assignments/{link.assignment_id}"
    rows = sorted(api.get(f"{url}/submissions").json["items"], key=lambda row: row["id"])
    assert [row["perhaps_own"] > 0.9 for row in rows] == [True, True, False]
    assert "through another link too" in lms.launch(frame, "Asha/1", STUDENT).text
    assert "through another link too" not in lms.launch(frame, "Asha/2", STUDENT).text


def test_a_copy_and_another_deployment_never_lead_to_the_original(lms, frame, session, client):
    client.post("/members/platforms/1", data=lms.registration(deployments="1 2", admits_teachers=1))
    assert "has not set this up" in lms.launch(frame, "Asha", STUDENT).text
    assert "yet to set this up" in lms.launch(frame, "Tara", ASSISTANT).text
    set_up(lms, frame, link=None)
    link = {"custom": {"milaan_activity": all_of(session, Activity)[0].key}}
    assert "You hand in as Asha" in lms.launch(frame, "Asha", STUDENT, **link).text
    for copy in ({"course": "next year"}, {"link": "duplicate"}, {"deployment": "2"}):
        assert lms.launch(frame, "Asha", STUDENT, **link, **copy).status_code == 404
        assert "is a copy" in lms.launch(frame, "Meera", TEACHER, **link, **copy).text
        assert set_up(lms, frame, **link, **copy).status_code == 409
        for _ in range(2):
            set_up(lms, frame, f"Copy {copy}", **link, **copy)
        assert "Copy" in lms.launch(frame, "Asha", STUDENT, **link, **copy).text
    assert "Copy" not in lms.launch(frame, "Asha", STUDENT, **link).text
    assert len(all_of(session, Assignment)) == 4


def test_only_a_member_herself_links_her_account(
    lms, frame, app, session, client, client_for, member
):
    member.email = "same@college.example"
    set_up(lms, frame)
    assert [one.user.name for one in all_of(session, LinkedAccount)] == ["meera"]
    pupil = lms.launch(frame, "Asha", STUDENT)
    assert [press(frame, pupil, what).status_code for what in ("join", "set-up")] == [403, 403]
    assert lms.launch(frame, "Parent", OBSERVER).status_code == 403

    page, window = lms.launch(frame, "Tara", ASSISTANT), client_for(member)
    assert press(frame, page, "join").status_code == 403
    assert press(frame, page, "hand-in", text="An essay").status_code == 403
    assert window.post("/lti/link").status_code == 410
    assert "Tara at Moodle" in window.get(press(window, page, "window").location).text
    window.post("/lti/link")
    assert "belongs to meera" in press(frame, page, "visit").text
    fresh = app.test_client()
    assert fresh.get(press(fresh, page, "window").location).status_code == 404
    assert "Linked to your account at Moodle" in fresh.get("/account").text
    session.execute(update(User).filter_by(id=member.id).values(is_active=False))
    session.commit()
    assert press(app.test_client(), page, "window").status_code == 403

    page, fresh = lms.launch(frame, "Principal", TEACHER), app.test_client()
    press(client, page, "window")
    client.post("/lti/link")
    assert fresh.get(press(fresh, page, "window").location).location.startswith("/sign-in")
    client.post("/members/platforms/1", data=lms.registration())
    assert press(frame, lms.launch(frame, "Another", TEACHER), "join").status_code == 403
    logged = {(one.action, one.kind) for one in all_of(session, AuditEvent)}
    assert {("create", "platform"), ("change", "platform"), ("sign-in", "user")} <= logged


def test_the_roster_stays_within_the_guards_and_replaces_no_uploaded_list(
    lms, frame, session, api_for, monkeypatch
):
    def fetched():
        lms.launch(frame, "Meera", TEACHER)
        run_waiting()
        (activity,) = all_of(session, Activity)
        return activity.error_code, [entry["name"] for entry in activity.assignment.class_list]

    lms.members = [{"user_id": n, "name": name, "roles": STUDENT} for n, name in enumerate("ABC")]
    page = set_up(lms, frame)
    monkeypatch.delenv("MILAAN_ALLOWED_NETWORKS")
    run_waiting()
    assert "private address" in press(frame, page, "visit").text
    monkeypatch.setenv("MILAAN_ALLOWED_NETWORKS", "127.0.0.1/32")
    assert fetched() == (None, list("ABC"))
    lms.next_site = lms.tool
    assert fetched() == ("bad-answer", list("ABC"))
    lms.next_site = None
    (assignment,) = all_of(session, Assignment)
    address, file = f"/api/v1/assignments/{assignment.id}/class-list", {"a.csv": "Name\nRavi Das"}
    api_for(assignment.collection.owner).put(address, data={"file": attached(file)})
    assert fetched() == (None, ["Ravi Das"])


def test_what_a_platform_told_is_erased_in_time(lms, frame, session, api_for):
    lms.members = [{"user_id": "Zebracorn", "name": "Zebracorn", "roles": STUDENT}]
    set_up(lms, frame)
    page = hand_in(lms, frame, "Zebracorn", OWN[0])
    (submission,), (assignment,) = all_of(session, Submission), all_of(session, Assignment)
    identity, long_ago = submission.identity, now() - timedelta(days=2)
    session.execute(update(Visit).values(expires_at=long_ago))
    session.execute(update(HandIn).values(finished_at=long_ago))
    session.execute(update(Activity).values(listed_at=long_ago))
    session.commit()
    late = press(frame, page, "hand-in", text="A late essay", language="hi")
    assert late.status_code == 410 and "A late essay" in late.text and 'lang="hi"' in late.text
    erase_what_platforms_told()
    assert not all_of(session, Visit) and all_of(session, HandIn)[0].identity == identity
    address = f"/api/v1/assignments/{assignment.id}/submissions/{submission.id}"
    api_for(assignment.collection.owner).delete(address)
    session.execute(update(Collection).values(retention_days=1))
    session.commit()
    erase_what_platforms_told()
    assert "Zebracorn" not in stored(session) and identity not in stored(session)


def test_a_restore_revives_no_registration_link_or_visit(lms, frame, session, client, tmp_path):
    def restore(**options):
        session.rollback()
        restore_backup(BytesIO((tmp_path / "backup.db").read_bytes()), replace=True, **options)

    page, keys = set_up(lms, frame), frame.get("/lti/keys").json
    assert "d" not in keys["keys"][0]
    run("backup", tmp_path / "backup.db")
    client.post("/members/platforms/1", data=lms.registration(deployments="2"))
    session.delete(all_of(session, LinkedAccount)[0])
    session.commit()
    restore()
    assert all_of(session, Platform)[0].deployments == ["2"] and not all_of(session, LinkedAccount)
    client.post("/members/platforms/1/remove")
    restore()
    assert not all_of(session, Platform) and all_of(session, Assignment)
    restore(keep_access=True)
    assert "Essay" in press(frame, page, "visit").text and frame.get("/lti/keys").json == keys


def test_registering_and_a_lone_teacher(lms, frame, client, session, monkeypatch):
    for wrong in (
        {"client_id": "milaan"},
        {"keys_url": "file:///keys"},
        {"origins": "https://*.example.org"},
        {"origins": "https://a.example;script-src"},
        {"deployments": " "},
        {"issuer": "https://canvas.instructure.com"},
    ):
        typed = lms.registration(name="Typed", client_id="second") | wrong
        refused = client.post("/members/platforms", data=typed)
        assert refused.status_code in (409, 422) and 'value="Typed"' in refused.text
    typed = lms.registration(client_id="second", origins="HTTPS://Canvas.example:443/courses/1")
    client.post("/members/platforms", data=typed)
    login = frame.get("/lti/login", query_string={"iss": lms.url, "client_id": "second"})
    assert login.headers["Content-Security-Policy"].endswith("ancestors https://canvas.example")

    monkeypatch.delenv("MILAAN_KIND")
    for address in ("/members/platforms", "/lti/keys", f"/lti/login?iss={lms.url}", "/lti/link"):
        refused = client.get(address)
        assert refused.status_code == 404
        assert "frame-ancestors 'none'" in refused.headers["Content-Security-Policy"]
    assert "platform" not in client.get("/members").text
