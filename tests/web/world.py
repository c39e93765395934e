"""One of everything, for the tests that walk every route. A new feature adds its own here."""

import io
import json

import pytest
from tests.reading.samples import line, pdf
from tests.servers import free_port, wait_until
from tests.web.work import SOURCE, finished, new_collection

from milaan_worker.runner import run_waiting

# In every name and text of the owner's, so that one search finds any leak or any live markup.
SECRET = "zebracorn"
SCRIPT = "<script>alert(1)"
MARKED = f"\"'>{SCRIPT} {SECRET}"
POND = "The women of Jhingurpur mended their pond in three summers and planted vetiver around it."
FILE_NAME = f"{SCRIPT} {SECRET}.txt"

# Valid values by field name, so that a request gets past validation to the question of rights.
FIELDS = {
    "name": "another name",
    "text": SOURCE,
    "url": "http://wiki.invalid/page",
    "address": "desk@mail.invalid",
    "verdict": "fine",
    "scorer": "default",
    "retention_days": 30,
    "sharing": "everyone",
    "student": "another student",
    **dict.fromkeys(("institution", "department", "scholar", "title", "supervisor"), "another"),
}

# The query arguments without which a page has nothing to show.
QUERIES = {
    "dashboard_api.chart_csv": ["chart"],
    "reports.pair": ["source"],
    "chat.pair": ["turn", "one", "other"],
    "classes.pair": ["first", "second"],
    "assignments_api.pair": ["first", "second"],
}


def _class(api):
    assignment = api.post("/api/v1/assignments", json={"name": f"class {MARKED}"}).json["id"]
    address = f"/api/v1/assignments/{assignment}"
    text = f"{SOURCE} {MARKED}"
    rows = [{"id": f"{n} {MARKED}", "author": f"{n} {MARKED}", "text": text} for n in "ab"]
    lines = "\n".join(map(json.dumps, rows)).encode()
    api.post(f"{address}/submissions", data={"file": (io.BytesIO(lines), "class.jsonl")})
    wait_until(lambda: run_waiting() or api.get(address).json["progress"]["is_settled"])
    first, second = (row["id"] for row in api.get(f"{address}/submissions").json["items"])
    upload = api.get(f"{address}/uploads").json["items"][0]["id"]
    answer = {"first": first, "second": second, "same": False}
    change = api.post(f"{address}/answers", json=answer).json["id"]
    api.put(f"{address}/hand-in", json={})
    run_waiting()
    return answer | {
        "assignment_id": assignment,
        "submission_id": first,
        "same_as": second,
        "hand_in_id": upload,
        "line_id": api.get(f"{address}/uploads/{upload}").json["lines"][0]["id"],
        "change_id": change,
    }


def _newsroom(api):
    newsroom = api.post("/api/v1/newsrooms", json={"name": f"wire {MARKED}"}).json["id"]
    address = f"/api/v1/newsrooms/{newsroom}"
    marked = dict.fromkeys(("title", "outlet", "author", "url"), MARKED)
    for count in ("तीन", "पाँच"):
        text = f"{SOURCE.replace('तीन', count)} {MARKED}"
        story = api.post(f"{address}/stories", json=marked | {"id": count, "text": text}).json
        marked["outlet"] += " again"
    wait_until(lambda: run_waiting() or not api.get(address).json["busy"])
    api.patch(address, json={"outlets": [MARKED]})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MILAAN_SMTP_URL", "smtp://mail.invalid")
        patch.setenv("MILAAN_MAIL_FROM", "milaan@mail.invalid")
        alert = api.post(f"{address}/alerts", json={"address": f"{SECRET}@mail.invalid"}).json
    # No job runs after this, so the address is never called.
    url = {"url": f"http://127.0.0.1:{free_port()}/{SECRET}"}
    feed = api.post(f"{address}/feeds", json=url | {"outlet": MARKED}).json["id"]
    webhook = api.post("/api/v1/webhooks", json=url).json["id"]
    return {
        "newsroom_id": newsroom,
        "story_id": story["id"],
        "alert_id": alert["id"],
        "feed_id": feed,
        "webhook_id": webhook,
    }


def build_world(api):
    """Returns a value for every variable of every route."""
    collection, (document,) = new_collection(api, MARKED, {MARKED: f"{SOURCE} {POND} {MARKED}"})
    upload = {"file": (io.BytesIO(b""), FILE_NAME)}
    job = api.post(f"/api/v1/collections/{collection}/imports", data=upload).json["id"]
    finished(api, f"/api/v1/imports/{job}")

    site = {"url": FIELDS["url"]}
    harvest = api.post(f"/api/v1/collections/{collection}/harvests", json=site).json["id"]
    api.post(f"/api/v1/harvests/{harvest}/cancel")

    conversation = api.post("/api/v1/conversations").json["id"]
    # A PDF, so that it has pages to show.
    essay = {"files": (io.BytesIO(pdf(line(MARKED, y=750) + line(POND))), FILE_NAME)}
    turns = api.post(f"/api/v1/conversations/{conversation}/files", data=essay).json["turns"]
    check = turns[0]["checks"][0]
    match = finished(api, f"/api/v1/checks/{check}")["report"]["matches"][0]
    api.put(f"/api/v1/checks/{check}/verdict", json={"verdict": "discuss", "note": MARKED})
    messages = f"/api/v1/conversations/{conversation}/messages"
    other = api.post(messages, json={"text": SOURCE}).json["turns"][-1]["checks"][0]
    finished(api, f"/api/v1/checks/{other}")
    compared = api.post(messages, json={"request": "compare"}).json["turns"][-1]
    export = api.post(f"/api/v1/checks/{check}/exports").json
    finished(api, export["url"])
    link = api.post(f"/api/v1/checks/{check}/shares", json={}).json
    particulars = dict.fromkeys(
        ("institution", "department", "scholar", "title", "supervisor"), MARKED
    )
    certificate = api.post(f"/api/v1/checks/{check}/certificates", json=particulars).json
    finished(api, certificate["url"])
    return (
        _class(api)
        | _newsroom(api)
        | {
            "collection_id": collection,
            "document_id": document,
            "import_id": job,
            "harvest_id": harvest,
            "conversation_id": conversation,
            "turn": compared["id"],
            "one": check,
            "other": other,
            "check_id": check,
            "check_ids": [check, check + 1],
            "certificate_id": certificate["id"],
            "code": certificate["code"],
            "source": match["source_id"],
            "number": 1,
            "what": "files",
            "chart": "spread",
            "export_id": export["id"],
            "link_id": link["id"],
            "token": link["url"].rpartition("/")[2],
            "token_id": api.post("/api/v1/tokens", json={"name": MARKED}).json["id"],
            "user_id": api.get("/api/v1/me").json["id"],
        }
    )
