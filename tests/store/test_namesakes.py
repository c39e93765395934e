"""New text replaces old only where the sender meant that document."""

import io
import json
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update
from tests.cli.test_commands import milaan, objects, sources  # noqa: F401
from tests.servers import on_both_databases
from tests.texts import CHESS, LOOM, RIVER
from tests.web.work import checked, finished, new_collection

from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, submit_text
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents
from milaan_store.corpus.models import Content, Document
from milaan_store.imports.operations import cancel_import, get_import, submit_import
from milaan_worker.runner import run_waiting
from milaan_worker.tasks.checks import discard_expired_checks


def stored(session):
    session.rollback()
    return dict(session.execute(select(Document.name, Content.text).join(Content)).all())


def lines(*records):
    return "\n".join(map(json.dumps, records))


def upload(api, collection, name, text, **fields):
    data = {"file": (io.BytesIO(text.encode()), name), **fields}
    job = api.post(f"/api/v1/collections/{collection}/imports", data=data).json
    return finished(api, f"/api/v1/imports/{job['id']}")


SENT = st.tuples(st.sampled_from(["a", "a (2)", "b"]), st.sampled_from("xyz"), st.integers(0, 2))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(SENT, min_size=1, max_size=5), max_size=4))
def test_a_text_goes_only_when_its_origin_sends_another(session, admin, batches):
    collection, latest = ensure_collection(session, admin), {}
    for batch in batches:
        documents = [NewDocument(n, t, origin=f"{o}/{n}" if o else None) for n, t, o in batch]
        add_documents(session, collection, documents)
        latest |= {one.origin: one.text for one in documents if one.origin}
    texts = set(stored_now := session.scalars(select(Content.text)).all())
    session.rollback()
    assert len(stored_now) >= len(latest)
    assert texts >= {*latest.values(), *(t for batch in batches for _, t, o in batch if not o)}


@on_both_databases
def test_two_uploads_of_one_name_are_two_documents_unless_the_sender_says_so(api, session):
    collection, _ = new_collection(api, "Essays", {})
    jobs = [upload(api, collection, "essay.txt", text) for text in (RIVER, LOOM, LOOM)]
    assert [(job["added"], job["unchanged"]) for job in jobs] == [(1, 0), (1, 0), (0, 1)]
    assert upload(api, collection, "essay.txt", CHESS, replace="true")["replaced"] == 1
    assert stored(session) == {"essay.txt": CHESS, "essay.txt (2)": LOOM}


def test_two_kept_texts_of_one_name_both_stay(api, session):
    collection, _ = new_collection(api, "Essays", {"source": CHESS})
    for text in (RIVER, LOOM):
        check = checked(api, text)["id"]
        api.post(f"/api/v1/checks/{check}/keep", json={"collection_id": collection})
    assert set(stored(session).values()) == {CHESS, RIVER, LOOM}


def test_a_second_file_of_one_name_is_compared_with_the_first(milaan, session, monkeypatch):  # noqa: F811
    reports = []
    for folder in (Path("asha").resolve(), Path("bela").resolve()):
        folder.mkdir()
        (folder / "essay.txt").write_text(RIVER, encoding="utf-8")
        monkeypatch.chdir(folder)
        reports += objects(milaan("check", "essay.txt", "--keep", "--json"))
    assert (reports[1]["similarity"], sources(reports[1])) == (1, {"essay.txt"})
    assert stored(session) == {"essay.txt": RIVER, "essay.txt (2)": RIVER}
    assert session.scalars(select(Check)).all() == []


def test_an_id_names_a_record_only_within_its_file_or_outlet(milaan, session):  # noqa: F811
    Path("wire").mkdir()
    Path("wire/a.jsonl").write_text(lines({"id": 1, "text": RIVER}))
    Path("wire/b.jsonl").write_text(lines({"id": 1, "text": LOOM}))
    milaan("corpus", "add", "wire")
    Path("wire/b.jsonl").write_text(lines({"id": 1, "text": CHESS}))
    milaan("corpus", "add", "wire/b.jsonl")
    assert stored(session) == {"1": RIVER, "1 (2)": CHESS}
    for day, text in (("monday", RIVER), ("tuesday", LOOM)):
        Path(f"{day}.jsonl").write_text(lines({"id": 7, "outlet": "Dainik", "text": text}))
        milaan("corpus", "add", f"{day}.jsonl")
    assert stored(session) == {"1": RIVER, "1 (2)": CHESS, "7": LOOM}


def test_a_document_of_an_earlier_release_learns_its_origin(milaan, session):  # noqa: F811
    Path("a.txt").write_text(RIVER, encoding="utf-8")
    milaan("corpus", "add", "a.txt")
    session.execute(update(Document).values(identity=None))
    session.commit()
    assert "1 unchanged" in milaan("corpus", "add", "a.txt").stdout
    Path("a.txt").write_text(LOOM, encoding="utf-8")
    assert "1 replaced" in milaan("corpus", "add", "a.txt").stdout


def test_typed_stories_are_one_only_by_their_id_and_outlet(api, session):
    newsroom = api.post("/api/v1/newsrooms", json={"name": "wire"}).json["id"]
    for story in (
        {"url": "https://a.example/", "text": RIVER},
        {"url": "https://a.example/", "text": LOOM},
        {"id": "1", "outlet": "A", "text": RIVER},
        {"id": "1", "outlet": "B", "text": LOOM},
        {"id": "1", "outlet": "A", "text": CHESS},
    ):
        assert api.post(f"/api/v1/newsrooms/{newsroom}/stories", json=story).status_code == 202
    address = "https://a.example/"
    assert stored(session) == {address: RIVER, f"{address} (2)": LOOM, "1": CHESS, "1 (2)": LOOM}


def test_deleting_a_document_leaves_a_stopped_import(session, admin):
    collection = ensure_collection(session, admin)
    (added,) = add_documents(session, collection, [NewDocument("a.txt", RIVER)])
    job = submit_import(session, admin, collection, "a.txt", io.BytesIO(LOOM.encode()))
    job.position = 1
    session.flush()
    cancel_import(session, job)
    remove_documents(session, collection, [added.document_id])
    session.commit()
    run_waiting()
    assert get_import(session, admin, job.id).upload_id is not None


def test_the_checks_of_a_killed_command_are_erased_once_they_expire(session, admin):
    submit_text(session, admin, "unsaved", RIVER, CheckOptions(expires_at=now()))
    submit_text(session, admin, "saved", RIVER)
    session.commit()
    discard_expired_checks()
    assert session.scalars(select(Check.name)).all() == ["saved"]
