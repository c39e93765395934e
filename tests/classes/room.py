"""An assignment through the API, with jobs run in the test's own process."""

import json
import warnings
import zipfile
from io import BytesIO
from pathlib import Path
from zlib import crc32

from sqlalchemy import update

from milaan_store.base import now
from milaan_store.classes.models import Assignment
from milaan_store.db import transaction
from milaan_worker.runner import run_waiting
from milaan_worker.tasks.classes import wake_classes

ROOT = Path(__file__).parents[2]
# Eight model-written passages on unrelated subjects, which here stand for students' own work.
OWN = [
    json.loads(line)["text"]
    for line in (ROOT / "examples/corpus.jsonl").read_text(encoding="utf-8").splitlines()
]
QUESTION = (
    "प्रश्न: अपने क्षेत्र की किसी एक परंपरा या प्राकृतिक धरोहर का वर्णन लगभग दो सौ शब्दों में "
    "कीजिए और बताइए कि आने वाली पीढ़ियों के लिए उसे बचाना क्यों आवश्यक है।"
)


def _pairs(files):
    """A list of pairs may repeat a name."""
    return files.items() if isinstance(files, dict) else files


def zipped(files):
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, text in _pairs(files):
            archive.writestr(name, text)
    return data.getvalue()


def moodle(essays):
    """A ZIP as Moodle writes it. A student's number follows from the name, as in a new download."""
    folder = "{}_{}_assignsubmission_file/essay.txt"
    return zipped(
        {folder.format(name, crc32(name.encode())): text for name, text in essays.items()}
    )


def attached(files):
    return [
        (BytesIO(data if isinstance(data, bytes) else data.encode()), name)
        for name, data in _pairs(files)
    ]


def add_source(api, name, text, **settings):
    collection = api.post("/api/v1/collections", json={"name": name, **settings}).json["id"]
    added = api.post(
        f"/api/v1/collections/{collection}/documents", json={"name": name, "text": text}
    )
    assert added.status_code < 300, added.text
    return collection


def end_waits():
    with transaction() as session:
        session.execute(update(Assignment).values(waits_until=now()))
    wake_classes()


class Room:
    def __init__(self, api, name="Class 9"):
        self.api = api
        made = api.post("/api/v1/assignments", json={"name": name}).json
        self.id, self.collection_id = made["id"], made["collection_id"]
        self.url = f"/api/v1/assignments/{self.id}"

    def send(self, files, **fields):
        sent = self.api.post(f"{self.url}/submissions", data={"file": attached(files), **fields})
        assert sent.status_code == 202, sent.text
        return self.settle()["hand_ins"][0]

    def hand_in(self, **essays):
        return self.send({"class.zip": moodle(essays)})

    def set_template(self, text):
        self.api.put(f"{self.url}/template", data={"file": attached({"paper.txt": text})})
        return self.settle()["hand_ins"][0]

    def settle(self):
        run_waiting()
        progress = self.api.get(self.url).json["progress"]
        assert progress["is_settled"]
        return progress

    def receipt(self, hand_in):
        return self.api.get(f"{self.url}/uploads/{hand_in['id']}").json

    def questions(self):
        return self.api.get(f"{self.url}/questions").json["items"]

    def post(self, path, **body):
        sent = self.api.post(f"{self.url}/{path}", json=body)
        assert sent.status_code < 300, sent.text
        self.settle()
        return sent.json if sent.data else None

    def rows(self, **query):
        return self.api.get(f"{self.url}/submissions", query_string=query).json["items"]

    def row(self, student):
        (row,) = (row for row in self.rows() if row["student"] == student)
        return row

    def scores(self):
        return {row["student"]: row["similarity"] for row in self.rows()}

    def groups(self):
        found = self.api.get(f"{self.url}/groups").json["items"]
        return [(group["source"], group["students"]) for group in found]

    def check(self, student):
        return self.api.get(f"/api/v1/checks/{self.row(student)['check_id']}").json

    def judge(self, student, verdict, note=""):
        address = f"/api/v1/checks/{self.row(student)['check_id']}/verdict"
        saved = self.api.put(address, json={"verdict": verdict, "note": note})
        assert saved.status_code < 300, saved.text

    def delete(self):
        assert self.api.delete(self.url).status_code == 204
