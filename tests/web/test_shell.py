"""What the frame does for every feature: language, errors and limits."""

import pytest

from milaan_engine.errors import Worded
from milaan_web.errors.explaining import explain
from milaan_web.limits import MAX_ANONYMOUS_BYTES

HINDI = {"Accept-Language": "hi-IN,en;q=0.8"}


def test_the_browser_s_language_holds_until_one_is_chosen(client):
    assert "संग्रह" in client.get("/collections", headers=HINDI).text
    chosen = client.post("/language", data={"language": "en", "next": "/collections?page=1"})
    assert chosen.location == "/collections?page=1"
    assert "संग्रह" not in client.get("/collections", headers=HINDI).text


def test_an_error_gives_its_cause_in_hindi_and_keeps_its_detail(api):
    body = {"name": "essays", "scorer": "magic"}
    message = api.post("/api/v1/collections", json=body, headers=HINDI).json["error"]["message"]
    assert message.startswith("आकलन की ऐसी कोई विधि नहीं है।")
    assert "magic" in message


@pytest.mark.parametrize(
    ("message", "hindi"),
    [
        (
            Worded("Page {number} was not read. {cause}", number=3, cause="The picture is blank."),
            "पृष्ठ 3 नहीं पढ़ा गया। तस्वीर कोरी है।",
        ),
        (
            Worded("{name}: {cause}", name="{0} 5%.txt", cause="The file is empty."),
            "{0} 5%.txt: फ़ाइल ख़ाली है।",
        ),
        (
            Worded("{name}: {cause}", name="a.txt", cause="Something new."),
            "इसमें कोई पाठ नहीं है। (a.txt: Something new.)",
        ),
    ],
)
def test_a_detail_in_hindi_keeps_its_names_and_figures(app, message, hindi):
    with app.test_request_context(headers=HINDI):
        assert explain("empty", message) == hindi


def test_a_wrong_address_or_method_answers_in_the_caller_s_form(client, api):
    page = client.get("/collections/99999999999999999999")
    assert (page.status_code, page.mimetype) == (404, "text/html")
    assert api.get("/api/v1/nothing").json["error"]["code"] == "not-found"
    refused = api.put("/api/v1/checks")
    assert (refused.json["error"]["code"], "POST" in refused.allow) == ("method", True)


def test_a_lost_database_is_named_without_its_address(client, api, monkeypatch, tmp_path):
    monkeypatch.setenv("MILAAN_DATABASE_URL", f"sqlite:///{tmp_path}/unplugged/milaan.db")
    page, answer = client.get("/collections"), api.get("/api/v1/checks")
    assert (page.status_code, answer.status_code) == (503, 503)
    assert "The database is not answering" in page.text
    assert "unplugged" not in page.text + answer.text


def test_a_stranger_cannot_make_the_server_read_a_large_form(client_for):
    form = {"name": "a", "password": "x" * MAX_ANONYMOUS_BYTES}
    assert client_for().post("/sign-in", data=form).status_code == 413


def test_the_cookie_is_hidden_from_scripts_and_kept_to_https_where_that_is_used(app):
    cookie = app.test_client().get("https://localhost/sign-in").headers["Set-Cookie"]
    assert all(part in cookie for part in ("Secure", "HttpOnly", "SameSite=Lax"))
