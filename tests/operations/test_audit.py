import json
import sqlite3
from contextlib import closing

from sqlalchemy import select
from tests.classes.room import Room
from tests.college.world import with_college
from tests.operations.commands import run
from tests.servers import on_both_databases
from tests.web.test_accounts import claim
from tests.web.test_every_route import routes_of
from tests.web.work import SOURCE, checked, new_collection
from tests.web.world import SECRET, build_world

from milaan_store.audit.models import AuditEvent
from milaan_web.operations import trail


def log(api, **only):
    """Oldest first, once the reads that are on their way have arrived."""
    trail._writer.submit(int).result()
    items = api.get("/api/v1/audit", query_string={"per_page": 200, **only}).json["items"]
    keys = ("user", "via", "action", "kind", "object_id", "detail")
    return [tuple(item[key] for key in keys) for item in reversed(items)]


@on_both_databases
def test_it_tells_who_read_shared_and_deleted_what(database, api, api_for, client_for, member):
    collection, (document,) = new_collection(api, documents={"pond": SOURCE}, members=["member"])
    theirs = api_for(member)
    check = checked(theirs, SOURCE)["id"]
    log(api)
    for _ in range(3):
        client_for(member).get(f"/reports/{check}?passage=1")
        log(api)
    link = theirs.post(f"/api/v1/checks/{check}/shares", json={"days": 2}).json
    log(api)
    client_for().get(link["url"])
    log(api)
    theirs.delete(f"/api/v1/checks/{check}/shares/{link['id']}")
    assert theirs.delete(f"/api/v1/documents/{document}").status_code == 403
    theirs.delete(f"/api/v1/checks/{check}")
    api.patch(f"/api/v1/collections/{collection}", json={"members": []})
    run("corpus", "remove", "pond")
    api.delete(f"/api/v1/collections/{collection}")

    assert log(api) == [
        ("admin", "api", "share", "collection", collection, "with member member"),
        ("member", "api", "read", "check", check, None),
        ("member", "web", "read", "check", check, None),
        ("member", "web", "read", "document", document, "as a source"),
        ("member", "api", "share", "check", check, "link 1, for 2 days"),
        (None, "link", "read", "check", check, "link 1"),
        ("member", "api", "unshare", "check", check, "link 1"),
        ("member", "api", "delete", "check", check, None),
        ("admin", "api", "unshare", "collection", collection, "with member member"),
        ("admin", "cli", "delete", "document", document, f"from collection {collection}"),
        ("admin", "api", "delete", "collection", collection, "documents: 0"),
    ]
    assert len(log(api, user="Member", action="read", kind="check", object_id=check)) == 2
    assert log(api, until="2001-01-01") == log(api, user="nobody") == []
    printed = run("audit", "--action", "delete", "--json").stdout.splitlines()
    assert [json.loads(line)["kind"] for line in printed] == ["collection", "document", "check"]


def test_every_route_that_names_an_object_is_logged(college, app, api, client, session):
    world = with_college(api, build_world(api))
    routes = [route for route in routes_of(app, world) if route.variables]

    def actions_of(route):
        trail._writer.submit(int).result()
        session.execute(AuditEvent.__table__.delete())
        session.commit()
        status = route.send(client).status_code
        trail._writer.submit(int).result()
        return status, set(session.scalars(select(AuditEvent.action)))

    for route in routes:
        if route.method == "GET":
            status, actions = actions_of(route)
            assert actions == ({"read"} if status < 300 else set()), route

    # The innermost first, so that each finds its object still there.
    def lifetime(route):
        outer = ("check_id", "conversation_id", "document_id", "assignment_id", "collection_id")
        names = route.variables
        return -len(names), max(outer.index(name) if name in outer else -1 for name in names)

    deletions = sorted((route for route in routes if route.method == "DELETE"), key=lifetime)
    outcomes = [(route, *actions_of(route)) for route in deletions]
    assert sum(status < 300 for _, status, _ in outcomes) >= 7
    for route, status, actions in outcomes:
        assert bool(actions & {"delete", "unshare"}) == (status < 300), route


def test_only_administrators_read_it_and_learn_no_private_name(
    api, client, api_for, client_for, member
):
    theirs = api_for(member)
    _, (private,) = new_collection(theirs, SECRET, {SECRET: SOURCE})
    _, (own,) = new_collection(api, documents={"<b>pond": SOURCE})
    theirs.get(f"/api/v1/documents/{private}")
    api.get(f"/api/v1/documents/{own}")
    assert len(log(api)) == 2

    page = client.get("/audit?user=&action=read&since=").text
    assert "&lt;b&gt;pond" in page and "<td>member</td>" in page
    assert SECRET not in page + api.get("/api/v1/audit").text + run("audit").stdout
    assert client.get("/audit?since=yesterday").status_code == 422
    assert client_for(member).get("/audit").status_code == 403
    assert theirs.get("/api/v1/audit").status_code == 403


def test_the_command_line_is_logged_too(api):
    collection, (document,) = new_collection(api, documents={"pond": SOURCE})
    check = checked(api, SOURCE)["id"]
    run("export", check, "--format", "html", "-o", "-")
    run("corpus", "list", "--collection", "essays")
    run("backup", "-")
    assert [entry[2:5] for entry in log(api) if entry[1] == "cli"] == [
        ("read", "check", check),
        ("read", "document", document),
        ("read", "collection", collection),
        ("backup", "installation", None),
    ]


def test_a_reader_does_not_wait_for_a_long_writer(api, home):
    _, (document,) = new_collection(api, documents={"pond": SOURCE})
    with closing(sqlite3.connect(home / "milaan.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert api.get(f"/api/v1/documents/{document}").json["text"] == SOURCE
    assert log(api) == [("admin", "api", "read", "document", document, None)]


def test_it_tells_what_was_done_to_an_account(api, client_for):
    invited = api.post("/api/v1/members", json={"name": "new"}).json
    id_, browser = invited["member"]["id"], client_for()
    claim(browser, invited["link"], "asha")
    for change in ({"is_admin": True}, {"is_active": False}, {"is_active": True}, {}):
        api.patch(f"/api/v1/members/{id_}", json=change | {"storage_mb": 9})
    token = api.post("/api/v1/tokens", json={"name": "second"}).json["id"]
    api.delete(f"/api/v1/tokens/{token}")
    run("users", "email", "asha", "asha@college.example")
    assert log(api) == [
        ("admin", "api", "invite", "user", id_, "member"),
        ("admin", "api", "password-link", "user", id_, None),
        ("asha", "link", "rename", "user", id_, "was new"),
        ("asha", "link", "set-password", "user", id_, None),
        ("admin", "api", "set-role", "user", id_, "administrator"),
        ("admin", "api", "set-storage", "user", id_, "9 MB"),
        ("admin", "api", "suspend", "user", id_, None),
        ("admin", "api", "reinstate", "user", id_, None),
        ("admin", "api", "create", "token", token, None),
        ("admin", "api", "delete", "token", token, None),
        ("admin", "cli", "rename", "user", id_, "e-mail address"),
    ]


def test_it_tells_of_reviews_and_an_older_tab_erases_no_note(api, client):
    collection, _ = new_collection(api, documents={"pond": SOURCE})
    check = checked(api, SOURCE)["id"]

    def save(verdict, note, seen):
        form = {"verdict": verdict, "note": note, "seen_note": seen, "seen_verdict": ""}
        status = client.post(f"/reports/{check}/verdict", data=form).status_code
        report = api.get(f"/api/v1/checks/{check}").json["report"]
        return status, report["verdict"], report["note"]

    assert save("discuss", "a\r\nb", "") == (303, "discuss", "a\nb")
    assert save("fine", "", "") == (303, "fine", "a\nb")
    assert save("plagiarism", "mine", "") == (409, "fine", "a\nb")
    assert save("", "", "a\r\nb") == (303, "fine", "")
    client.post(f"/reports/{check}/exclusions", data={"min_words": 12})
    api.patch(f"/api/v1/collections/{collection}", json={"name": SECRET})
    changes = [entry for entry in log(api) if entry[2] != "read"]
    assert [entry[2] for entry in changes] == ["verdict"] * 3 + ["exclude", "rename"]
    assert "min_words: 12" in changes[3][5] and SECRET not in str(changes)


def test_it_tells_that_a_student_was_renamed_and_not_to_what(api):
    room = Room(api)
    room.hand_in(Asha=SOURCE)
    api.patch(f"{room.url}/submissions/{room.rows()[0]['id']}", json={"student": SECRET})
    renamed = ("admin", "api", "rename", "assignment", room.id, "students: rename")
    assert log(api, action="rename") == [renamed]
