"""A form that saves all its fields must not undo what another tab has saved."""

import pytest
from lxml import html
from tests.classes.room import Room
from tests.newsroom.conftest import Desk
from tests.web.work import new_collection

COLLECTION = {"name": "essays", "scorer": "default", "sharing": "private"}
WEB = {"cache_days": "30", "contact": "library@college.example"}
STORY = {"title": "The bridge", "text": "The old bridge was closed on Monday after a crack."}
PLATFORM = {"name": "Moodle", "client_id": "milaan", "deployments": "1"} | {
    name: f"https://lms.example/{name}" for name in ("issuer", "login_url", "token_url", "keys_url")
}


@pytest.mark.parametrize(
    ("page", "action", "newer", "older"),
    [
        (
            "/collections/1/settings",
            "/collections/1/settings",
            {**COLLECTION, "days": "30"},
            {**COLLECTION, "sharing": "everyone"},
        ),
        (
            "/members/roles",
            "/members/1/roles",
            {"department": "Hindi"},
            {"department": "", "is_officer": "on"},
        ),
        ("/sources", "/sources/web", WEB, {**WEB, "is_on": "on", "wikipedia": "on"}),
        (
            "/assignments/1/settings",
            "/assignments/1/sources",
            {"search": "chosen", "collection": "1"},
            {"search": "all"},
        ),
        (
            "/assignments/1/hand-in",
            "/assignments/1/hand-in",
            {"attempts": "1"},
            {"attempts": "3", "shows_reports": "on"},
        ),
        ("/assignments/1/settings", "/assignments/1/pool", {"course": "BA"}, {"course": "MA"}),
        ("/assignments/1/settings", "/collections/2/retention", {"days": "400"}, {"days": "30"}),
        ("/newsrooms/3/desk", "/newsrooms/3/desk", {"more": "Ours"}, {"more": "Theirs"}),
        (
            "/stories/1/edit",
            "/stories/1/edit",
            {**STORY, "text": "The old bridge was opened again on Friday."},
            {**STORY, "title": "A crack"},
        ),
        (
            "/members/platforms",
            "/members/platforms/1",
            {**PLATFORM, "deployments": "1 2"},
            {**PLATFORM, "admits_teachers": "on"},
        ),
    ],
    ids=[
        "sharing",
        "roles",
        "web search",
        "sources",
        "hand-in",
        "pool",
        "retention",
        "desk",
        "story",
        "platform",
    ],
)
def test_an_older_tab_saves_nothing_until_it_is_reloaded(
    college, api, client, page, action, newer, older
):
    def load():
        forms = html.fromstring(client.get(page).text).xpath("//form[input[@name='seen']]")
        form = next(form for form in forms if form.action in (None, action))
        # Or Back would put the older choices beside a new fingerprint.
        assert form.get("autocomplete") == "off"
        return form.fields["seen"]

    def save(form, seen):
        headers = {"Referer": f"http://localhost{page}"}
        data = {**form, "seen": seen}
        return client.post(action, data=data, headers=headers, follow_redirects=True).text

    new_collection(api, "essays")
    Room(api)
    Desk(api).add(STORY)
    client.post("/members/platforms", data=PLATFORM)
    first = load()
    assert "Nothing was saved" not in save(newer, first)
    second = load()
    assert "Nothing was saved" in save(older, first)
    assert load() == second != first
    assert "Nothing was saved" not in save(older, second)
    assert load() != second
