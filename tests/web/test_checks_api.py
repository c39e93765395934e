import io

import pytest
from tests.web.work import SOURCE, checked, finished, new_collection

CHECKS = "/api/v1/checks"
JSON = "application/json"


@pytest.fixture
def collection(api):
    return new_collection(api, documents={"pond": SOURCE})[0]


def upload(data, name="essay.txt"):
    return {"file": (io.BytesIO(data), name)}


def test_a_text_is_queued_then_reported_and_not_kept(api, collection):
    text = f"मेरा निबंध। {SOURCE}"
    response = api.post(CHECKS, json={"text": text, "name": "asha.txt"})
    address = f"{CHECKS}/{response.json['id']}"
    assert (response.status_code, response.location) == (202, address)
    assert (api.get(address).json["status"], api.get(address).json["report"]) == ("queued", None)
    report = finished(api, address)["report"]
    assert (report["document"], report["text"]) == ("asha.txt", text)
    match = report["matches"][0]
    assert (match["source"], match["kind"], match["label"]) == ("pond", "copied", "P")
    assert (
        text[match["start"] : match["end"]] == SOURCE[match["source_start"] : match["source_end"]]
    )
    assert report["similarity"] > 0.9
    assert api.get(f"/api/v1/collections/{collection}").json["documents"] == 1
    api.post(f"{address}/keep", json={"collection_id": collection})
    assert api.get(f"/api/v1/collections/{collection}").json["documents"] == 2


def test_a_file_is_read_and_an_unreadable_one_fails_with_its_cause(api, collection):
    good = api.post(CHECKS, data={**upload(SOURCE.encode("utf-16")), "collection_ids": collection})
    bad = api.post(CHECKS, data=upload(b"not a PDF", "essay.pdf"))
    assert finished(api, good.location)["report"]["similarity"] == 1
    failed = finished(api, bad.location)
    assert (failed["status"], failed["error"]["code"], failed["report"]) == (
        "failed",
        "damaged",
        None,
    )
    assert [row["name"] for row in api.get(f"{CHECKS}?status=failed").json["items"]] == [
        "essay.pdf"
    ]


def test_a_file_of_several_documents_leads_to_the_others(api, collection):
    lines = f'{{"id": "a", "text": "{SOURCE}"}}\n{{"id": "b", "text": "{SOURCE}"}}'
    first = finished(api, api.post(CHECKS, data=upload(lines.encode(), "c.jsonl")).location)
    (second,) = first["further_checks"]
    assert finished(api, f"{CHECKS}/{second}")["report"]["document"] == "b"


def test_nothing_to_compare_with_is_a_failure_and_not_nought_per_cent(api):
    assert checked(api, SOURCE)["error"]["code"] == "empty-corpus"


@pytest.mark.parametrize(
    "body", [lambda text: {"json": {"text": text}}, lambda text: {"data": upload(text.encode())}]
)
def test_an_idempotency_key_stands_for_one_request_of_one_user(api, api_for, member, body):
    key = {"Idempotency-Key": "submission-7"}
    first = api.post(CHECKS, headers=key, **body(SOURCE)).json["id"]
    assert api.post(CHECKS, headers=key, **body(SOURCE)).json["id"] == first
    assert api.post(CHECKS, headers=key, **body("another text")).status_code == 409
    assert api_for(member).post(CHECKS, headers=key, **body(SOURCE)).json["id"] != first
    assert api.get(CHECKS).json["total"] == 1


@pytest.mark.parametrize(
    ("request_", "status", "code"),
    [
        ({"json": {"name": "no text"}}, 422, "invalid"),
        ({"json": {"text": " "}}, 422, "empty"),
        ({"json": ["text"]}, 422, "invalid"),
        ({"json": {"text": "a", "scorer": "magic"}}, 422, "unknown-scorer"),
        ({"data": '{"text": "a", "\\ud800": 1}', "content_type": JSON}, 422, "invalid"),
        ({"data": "{", "content_type": JSON}, 400, "bad-request"),
        ({"data": "[" * 100_000, "content_type": JSON}, 400, "bad-request"),
        ({"data": {"text": "a"}}, 415, "media-type"),
        ({"json": {"text": "a"}, "headers": {"Authorization": "Bearer x"}}, 401, "unauthorized"),
    ],
)  # fmt: skip
def test_every_refusal_has_the_one_error_shape(api, request_, status, code):
    response = api.post(CHECKS, **request_)
    assert (response.status_code, response.json["error"]["code"]) == (status, code)
    assert set(response.json["error"]) == {"code", "message", "details"}


def test_an_upload_over_the_limit_is_refused(api, monkeypatch):
    monkeypatch.setenv("MILAAN_MAX_UPLOAD_MB", "1")
    assert api.post(CHECKS, data=upload(bytes(2**20 + 1))).status_code == 413
    assert api.get(CHECKS).json["total"] == 0


def test_hundreds_of_checks_can_be_sent_and_polled_at_once(api):
    sent = [api.post(CHECKS, json={"text": f"text {number}"}) for number in range(200)]
    assert {response.status_code for response in sent} == {202}
    assert {api.get(response.location).status_code for response in sent} == {200}
