"""Makes this release's kept database: python -m tests.operations.keep_release

Run it once for each release. Later releases must open what it made.
"""

import io
import json
import lzma
import os
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from sqlalchemy import update
from tests.texts import LOOM
from tests.web.fixtures import PASSWORD
from tests.web.work import checked, new_collection
from tests.web.world import build_world

from milaan_store import db, schema, settings
from milaan_store.accounts.passwords import set_password
from milaan_store.backup.saving import save_backup
from milaan_store.reports.models import ShareLink
from milaan_store.users.models import User
from milaan_store.users.operations import administrator
from milaan_web.app import create_app

RELEASES = Path(__file__).parent / "releases"
EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = Path(__file__).parents[1] / "files"
# What a list's items lead to.
DETAILS = {
    "collections": ["", "/documents", "/imports"],
    "checks": ["", "/shares"],
    "conversations": [""],
    "assignments": ["/submissions", "/groups"],
    "newsrooms": ["/stories", "/clusters"],
}


def signed_in(name):
    app = create_app()
    app.config["WTF_CSRF_METHODS"] = []
    client = app.test_client()
    client.post("/sign-in", data={"name": name, "password": PASSWORD})
    return client


def fill():
    """One of everything, with a class and a wire, and a finished check of the example essay."""
    with db.transaction() as session:
        set_password(session, administrator(session), PASSWORD)
    api = signed_in("admin")
    build_world(api)
    rows = map(json.loads, (EXAMPLES / "corpus.jsonl").read_text("utf-8").splitlines())
    new_collection(api, "examples", {row["id"]: row["text"] for row in rows})
    essay = (EXAMPLES / "essay.txt").read_text("utf-8")
    check = checked(api, essay, name="essay.txt")["id"]
    return check, api.post("/api/v1/checks", json={"text": essay}).json["id"]


def share(check):
    """A collection with a colleague, and a report by a link that outlasts the tests."""
    with db.transaction() as session:
        session.add(colleague := User(name="colleague"))
        session.flush()
        set_password(session, colleague, PASSWORD)
    api = signed_in("admin")
    new_collection(api, "lent", {"loom": LOOM}, members=["colleague"])
    link = api.post(f"/api/v1/checks/{check}/shares", json={}).json["url"]
    with db.transaction() as session:
        session.execute(update(ShareLink).values(expires_at=datetime(2200, 1, 1, tzinfo=UTC)))
    return urlsplit(link).path


def leave_uploads():
    """Files that no worker has read yet: the address of each one's job."""
    api = signed_in("admin")

    def send(address, path):
        file = io.BytesIO(path.read_bytes()), path.name
        return api.post(f"/api/v1{address}", data={"file": file}).json["id"]

    collection, _ = new_collection(api, "arriving")
    assignment = api.post("/api/v1/assignments", json={"name": "arriving class"}).json["id"]
    send(f"/assignments/{assignment}/submissions", FILES / "responses_bom.csv")
    return {
        "check": send("/checks", EXAMPLES / "essay.txt"),
        "import": send(f"/collections/{collection}/imports", FILES / "features.docx"),
        "assignment": assignment,
    }


def answers(name):
    """All that the API shows this member, by address."""
    api, found = signed_in(name), {}

    def get(address):
        response = api.get(f"/api/v1{address}")
        assert response.status_code in (200, 403), address
        found[address] = response.json
        return response.json

    for kind, details in DETAILS.items():
        for item in get(f"/{kind}")["items"]:
            for detail in details:
                answer = get(f"/{kind}/{item['id']}{detail}")
                for document in answer["items"] if detail == "/documents" else []:
                    get(f"/documents/{document['id']}")
    return found


def keep(check, waiting):
    """Adds the rest, and writes the database with what it must go on showing."""
    expected = {"waiting": waiting, "link": share(check), "uploads": leave_uploads()}
    expected["answers"] = {name: answers(name) for name in ("admin", "colleague")}
    backup = settings.home() / "kept.db"
    save_backup(backup)
    (RELEASES / f"{version('milaan')}.db.xz").write_bytes(lzma.compress(backup.read_bytes()))
    recorded = json.dumps(expected, ensure_ascii=False).encode()
    (RELEASES / f"{version('milaan')}.json.xz").write_bytes(lzma.compress(recorded))


def main():
    RELEASES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MILAAN_HOME=folder, MILAAN_DATABASE_URL="", MILAAN_BROKER_URL="")
        schema.migrate()
        keep(*fill())


if __name__ == "__main__":
    main()
