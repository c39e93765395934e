import io
import zipfile

import pytest
from tests.worker.reports import load_report

from milaan_store.checks.operations import CheckOptions, submit_text
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_worker.runner import run_waiting


@pytest.fixture
def add(session, admin):
    """Adds documents as the web app does, without their analysis."""

    def add(collection="default", owner=admin, **texts):
        target = ensure_collection(session, owner, collection)
        added = add_documents(
            session, target, [NewDocument(n, text, origin=n) for n, text in texts.items()]
        )
        session.commit()
        return target, [document.document_id for document in added]

    return add


@pytest.fixture
def work(session):
    def work():
        session.commit()
        run_waiting()
        session.expire_all()

    return work


@pytest.fixture
def check(session, admin, work):
    """The report of a text, by way of the queue."""

    def check(text, user=admin, **options):
        job = submit_text(session, user, "essay", text, CheckOptions(**options))
        work()
        assert job.status == "done", job.error
        return load_report(session, user, job)

    return check


@pytest.fixture
def zipped():
    def zipped(files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        data.seek(0)
        return data

    return zipped
