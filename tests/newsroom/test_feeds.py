from sqlalchemy import update
from tests.newsroom import stories as s
from tests.newsroom.feeds import atom, rss
from tests.servers import on_both_databases

from milaan_store.base import now
from milaan_store.newsroom.models import Feed
from milaan_worker.tasks.newsroom import queue_due_feeds


def add_feed(desk, url, **settings):
    answer = desk.api.post(f"{desk.address}/feeds", json={"url": url, **settings})
    assert answer.status_code == 201, answer.text
    desk.settle()
    return answer.json["id"]


def poll(desk, feed):
    desk.api.post(f"/api/v1/feeds/{feed}/poll")
    desk.settle()
    return desk.api.get(f"{desk.address}/feeds").json["items"][0]


@on_both_databases
def test_rss_and_atom_entries_become_stories_of_one_cluster(desk, site, api):
    site.pages = {"/rss": rss(("1", s.BODY), encoding="utf-16"), "/atom": atom(s.BODY)}
    add_feed(desk, f"{site.url}/rss")
    add_feed(desk, f"{site.url}/atom", outlet="कोसी")
    later, first = desk.stories().values()
    assert (first["outlet"], first["agencies"]) == ("कोसी", ["Bhasha"])
    assert first["published"] == "2024-03-09T04:00:00+01:00"
    assert (later["outlet"], later["author"], later["headline"]) == ("नगर पत्रिका", "डेस्क", "ख़बर & 1")
    assert (later["url"], later["kind"]) == (f"{site.url}/news/1", "duplicate")
    assert api.get(f"/api/v1/stories/{later['id']}").json["text"] == s.BODY
    # The entries' links were not followed.
    assert site.connections == 2


def test_a_feed_is_polled_when_it_is_due_and_an_update_replaces(desk, site, session, api):
    site.pages = {"/rss": rss(("1", s.MANGOES))}
    add_feed(desk, f"{site.url}/rss")
    site.pages = {"/rss": rss(("2", s.LIBRARY), ("1", s.HOCKEY))}
    queue_due_feeds()
    desk.settle()
    assert site.connections == 1

    session.execute(update(Feed).values(due_at=now()))
    session.commit()
    queue_due_feeds()
    desk.settle()
    texts = {api.get(f"/api/v1/stories/{x['id']}").json["text"] for x in desk.stories().values()}
    assert texts == {s.LIBRARY, s.HOCKEY}


def test_a_deleted_story_does_not_come_back(desk, site, api):
    site.pages = {"/rss": rss(("1", s.MANGOES))}
    feed = add_feed(desk, f"{site.url}/rss")
    (story,) = desk.stories().values()
    api.delete(f"/api/v1/documents/{story['id']}")
    poll(desk, feed)
    assert desk.stories() == {}


def test_an_unchanged_feed_is_not_sent_again(desk, site):
    asked = []

    def page(handler):
        asked.append(handler.headers["If-None-Match"])
        handler.answer(*((304,) if asked[-1] else (200, rss(("1", s.MANGOES)))), ETag='"v1"')

    site.pages = {"/rss": page}
    feed = poll(desk, add_feed(desk, f"{site.url}/rss"))
    assert (asked, feed["error"], feed["stories"]) == ([None, '"v1"'], None, 1)


def test_a_failure_is_shown_until_the_feed_recovers(desk, site):
    feed = add_feed(desk, f"{site.url}/rss")
    assert poll(desk, feed)["error_code"] == "http-status"
    site.pages = {"/rss": b"<html><body>Moved</body></html>"}
    assert poll(desk, feed)["error_code"] == "not-a-feed"
    site.pages = {"/rss": rss(("1", s.MANGOES))}
    assert poll(desk, feed)["error"] is None


def test_a_private_address_is_not_called_unless_it_is_allowed(desk, site, monkeypatch):
    monkeypatch.delenv("MILAAN_ALLOWED_NETWORKS")
    assert poll(desk, add_feed(desk, f"{site.url}/rss"))["error_code"] == "private-address"
    assert site.connections == 0


def test_only_an_administrator_sets_an_address(desk_for, api_for, member, site):
    desk = desk_for(api_for(member))
    assert desk.api.post(f"{desk.address}/feeds", json={"url": site.url}).status_code == 403
    assert desk.api.post("/api/v1/webhooks", json={"url": site.url}).status_code == 403
