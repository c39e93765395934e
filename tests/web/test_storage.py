"""Members' storage limits, and erasing a member."""

import io
import json
import lzma

import pytest
from sqlalchemy import func, select
from tests.operations.commands import run
from tests.servers import on_both_databases
from tests.web.work import SOURCE, finished, new_collection
from tests.web.world import SECRET, build_world

from milaan_store.base import all_tables

# 0.6 MB: a limit of 1 MB takes it once.
LINE = "The river flows from the hill to the sea. "
LARGE = (LINE * 15_000).strip()


@pytest.fixture
def limited(api, api_for, member):
    assert api.patch(f"/api/v1/members/{member.id}", json={"storage_mb": 1}).json["storage_mb"] == 1
    return api_for(member)


@on_both_databases
def test_no_way_in_passes_the_limit_and_deleting_makes_room(database, limited):
    collection, (document,) = new_collection(limited, documents={"first": LARGE})
    room = limited.post("/api/v1/assignments", json={"name": "class"}).json["id"]
    wire = limited.post("/api/v1/newsrooms", json={"name": "wire"}).json["id"]

    def text():
        return {"json": {"name": "second", "text": LARGE}}

    def file():
        return {"data": {"file": (io.BytesIO(LARGE.encode()), "a.txt")}}

    for address, body in [
        ("checks", text()),
        ("checks", file()),
        (f"collections/{collection}/documents", text()),
        (f"collections/{collection}/imports", file()),
        (f"assignments/{room}/submissions", file()),
        (f"newsrooms/{wire}/stories", {"json": {"text": LARGE}}),
    ]:
        refused = limited.post(f"/api/v1/{address}", **body)
        assert refused.json["error"]["code"] == "storage-limit", address
    assert limited.get("/api/v1/me").json["stored_bytes"] == len(LARGE)

    newer = {"name": "first", "text": LARGE.upper(), "replace": True}
    assert limited.post(f"/api/v1/collections/{collection}/documents", json=newer).status_code < 300
    limited.delete(f"/api/v1/documents/{document}")
    assert limited.post("/api/v1/checks", **file()).status_code == 202
    assert limited.post("/api/v1/checks", **text()).status_code == 422


def test_an_import_that_unpacks_past_the_limit_stops_and_resumes(limited, member):
    collection, _ = new_collection(
        limited, documents={"first": LINE * ((2**20 - 2000) // len(LINE))}
    )
    lines = "\n".join(json.dumps({"id": n, "text": f"{SOURCE} {n}"}) for n in range(20))
    packed = {"file": (io.BytesIO(lzma.compress(lines.encode())), "a.jsonl.xz")}
    job = limited.post(f"/api/v1/collections/{collection}/imports", data=packed).json["id"]
    assert finished(limited, f"/api/v1/imports/{job}")["error"]["code"] == "storage-limit"
    assert run("users", "storage", "member", "--default").stdout == "1.0 of 2,000 MB\n"
    limited.post(f"/api/v1/imports/{job}/resume")
    assert finished(limited, f"/api/v1/imports/{job}")["added"] == 20


def test_the_page_sets_a_limit_and_refuses_nonsense(client, limited, member):
    for typed, status, limit in (("५०", 302, 50), ("lots", 422, 50), ("", 302, 2000)):
        sent = client.post(f"/members/{member.id}/storage", data={"storage_mb": typed})
        assert sent.status_code == status
        assert limited.get("/api/v1/me").json["storage_mb"] == limit


@on_both_databases
def test_erasing_a_member_leaves_nothing_but_the_log(database, api, api_for, member, session, home):
    address = f"/api/v1/members/{member.id}"
    api.patch(address, json={"is_admin": True})
    build_world(api_for(member))
    assert api.delete(address).status_code == 409
    api.patch(address, json={"is_active": False})
    assert api.delete(address).status_code == 204

    tables = all_tables().tables.items()
    filled = {name for name, t in tables if session.scalar(select(func.count()).select_from(t))}
    assert filled == {"users", "api_tokens", "signing_keys", "audit_events"}
    assert not any(SECRET.encode() in path.read_bytes() for path in home.glob("milaan.db*"))
    entries = api.get("/api/v1/audit?per_page=200").json["items"]
    assert {entry["user"] for entry in entries} >= {"admin", f"#{member.id}"}
    assert "was member" in {entry["detail"] for entry in entries}


def test_the_command_asks_and_never_erases_the_administrator(member):
    assert run("users", "erase", "admin", "--yes").exit_code == 1
    assert run("users", "erase", "member", input="n\n").exit_code == 1
    assert run("users", "erase", "member", input="y\n").exit_code == 0
    assert "member" not in run("users", "list").stdout
