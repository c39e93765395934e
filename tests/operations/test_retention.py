from datetime import timedelta

from sqlalchemy import update
from tests.operations.commands import run
from tests.servers import on_both_databases
from tests.web.work import SOURCE, checked, new_collection

from milaan_store.base import now
from milaan_store.corpus.models import Document
from milaan_worker.tasks.retention import erase_expired_documents

TRAIN = "The night train to Gorakhpur leaves from the third platform at nine."


def age(session, document, **time):
    older = update(Document).filter_by(id=document).values(updated_at=now() - timedelta(**time))
    session.execute(older)
    session.commit()


def period(api, collection):
    return api.get(f"/api/v1/collections/{collection}").json["retention_days"]


@on_both_databases
def test_a_worker_erases_what_is_older_and_nothing_else(database, api, session):
    collection, (young,) = new_collection(api, documents={"train": TRAIN})
    _, (elsewhere,) = new_collection(api, "kept", {"train": TRAIN})
    check = checked(api, SOURCE)["id"]
    old = api.post(f"/api/v1/checks/{check}/keep", json={"collection_id": collection}).json["id"]
    answer = api.put(f"/api/v1/collections/{collection}/retention", json={"retention_days": 30})
    assert answer.json == {"retention_days": 30}
    age(session, old, days=30, minutes=1)
    age(session, young, days=29, hours=23)
    age(session, elsewhere, days=5000)
    assert checked(api, SOURCE)["report"]["similarity"] > 0.9

    erase_expired_documents()
    statuses = [api.get(f"/api/v1/documents/{id_}").status_code for id_ in (old, young, elsewhere)]
    assert statuses == [404, 200, 200]
    assert api.get(f"/api/v1/checks/{check}").status_code == 404
    assert checked(api, SOURCE)["report"]["similarity"] == 0
    (entry,) = api.get("/api/v1/audit?action=delete").json["items"]
    assert (entry["via"], entry["object_id"]) == ("retention", old)


def test_a_period_that_erases_at_once_must_be_confirmed(api, client, session):
    collection, (document,) = new_collection(api, documents={"pond": SOURCE})
    age(session, document, days=100)
    page = f"/collections/{collection}/retention"

    assert api.put(f"/api/v1{page}", json={"retention_days": 3}).status_code == 409
    assert "1 document is older" in client.post(page, data={"days": "3"}).text
    assert run("retention", "essays", "--days", 3, input="n\n").exit_code == 1
    assert period(api, collection) is None

    client.post(page, data={"days": "३", "confirmed": ""})
    assert period(api, collection) == 3
    for wrong in ("0", "-1", "a year", "1.5", "9" * 30):
        assert client.post(page, data={"days": wrong}).status_code == 422
    client.post(page, data={"days": ""})
    assert run("retention", "--apply").stdout == "essays: kept for ever\nErased 0 documents.\n"

    erased = run("retention", "essays", "--days", 3, "--yes", "--apply")
    assert erased.stdout == "essays: kept for 3 days\nErased 1 document.\n"


def test_the_settings_form_drops_nothing_that_it_calls_saved(api, client, session):
    collection, (document,) = new_collection(api, documents={"pond": SOURCE})
    age(session, document, days=100)
    page = f"/collections/{collection}/settings"
    form = {"name": "essays", "scorer": "default", "sharing": "private"}
    assert client.get(page).text.count('name="days"') == 1

    assert client.post(page, data=form | {"sharing": "members", "days": "200"}).status_code == 422
    asked = client.post(page, data=form | {"days": "3"}).text
    assert "1 document is older" in asked and "are saved" not in asked
    assert period(api, collection) is None
    saved = client.post(page, data=form | {"days": "200"}, follow_redirects=True).text
    assert "are saved" in saved and period(api, collection) == 200
