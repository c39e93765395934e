"""A form that saves all its fields must not undo what another tab has saved."""

import re

import pytest
from tests.web.work import new_collection

COLLECTION = {"name": "essays", "scorer": "default", "sharing": "private"}
WEB = {"cache_days": "30", "contact": "library@college.example"}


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
    ],
    ids=["sharing", "roles", "web search"],
)
def test_an_older_tab_saves_nothing_until_it_is_reloaded(
    college, api, client, page, action, newer, older
):
    def load():
        return re.search(r'name="seen" value="(\w+)"', client.get(page).text)[1]

    def save(form, seen):
        headers = {"Referer": f"http://localhost{page}"}
        data = {**form, "seen": seen}
        return client.post(action, data=data, headers=headers, follow_redirects=True).text

    new_collection(api, "essays")
    first = load()
    assert "Nothing was saved" not in save(newer, first)
    second = load()
    assert "Nothing was saved" in save(older, first)
    assert load() == second != first
    assert "Nothing was saved" not in save(older, second)
    assert load() != second
