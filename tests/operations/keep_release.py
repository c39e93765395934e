"""Makes this release's kept database: python -m tests.operations.keep_release

Run it once for each release. Later releases must open what it made.
"""

import json
import lzma
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.web.fixtures import PASSWORD
from tests.web.work import checked, new_collection
from tests.web.world import build_world

from milaan_store import db, schema
from milaan_store.accounts.passwords import set_password
from milaan_store.backup.saving import save_backup
from milaan_store.users.operations import administrator, create_token
from milaan_web.app import create_app

RELEASES = Path(__file__).parent / "releases"
EXAMPLES = Path(__file__).parents[2] / "examples"


def fill():
    """One of everything, a finished check of the example essay, and one that still waits."""
    with db.transaction() as session:
        user = administrator(session)
        set_password(session, user, PASSWORD)
        token = create_token(session, user, "kept")
    api = create_app().test_client()
    api.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    build_world(api)
    rows = map(json.loads, (EXAMPLES / "corpus.jsonl").read_text("utf-8").splitlines())
    new_collection(api, "examples", {row["id"]: row["text"] for row in rows})
    essay = (EXAMPLES / "essay.txt").read_text("utf-8")
    check = checked(api, essay, name="essay.txt")
    waiting = api.post("/api/v1/checks", json={"text": essay}).json["id"]
    keys = ("start", "end", "source", "source_start", "source_end", "kind")
    matches = [{key: match[key] for key in keys} for match in check["report"]["matches"]]
    return {"check": check["id"], "matches": matches, "waiting": waiting, "text": essay}


def main():
    RELEASES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MILAAN_HOME=folder, MILAAN_DATABASE_URL="", MILAAN_BROKER_URL="")
        schema.migrate()
        expected = json.dumps(fill(), ensure_ascii=False, indent=1)
        save_backup(Path(folder) / "kept.db")
        packed = lzma.compress((Path(folder) / "kept.db").read_bytes())
    (RELEASES / f"{version('milaan')}.db.xz").write_bytes(packed)
    (RELEASES / f"{version('milaan')}.json").write_text(expected + "\n", "utf-8")


if __name__ == "__main__":
    main()
