import gzip
import re
from datetime import datetime, timedelta

from sqlalchemy import update
from tests.newsroom import stories as s
from tests.newsroom.feeds import article, atom, rss, summaries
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


@on_both_databases
def test_a_deleted_story_does_not_come_back(desk, site, api):
    site.pages = {"/rss": rss(("1", s.MANGOES))}
    feed = add_feed(desk, f"{site.url}/rss")
    (story,) = desk.stories().values()
    api.delete(f"/api/v1/documents/{story['id']}")
    poll(desk, feed)
    api.delete(f"/api/v1/feeds/{feed}")
    site.pages = {"/rss": rss(("1", f"{s.MANGOES} {s.HOCKEY}"))}
    add_feed(desk, f"{site.url}/rss", outlet="another name")
    assert desk.stories() == {}


@on_both_databases
def test_a_feed_that_is_compressed_on_the_fly_is_read_over_https(desk, secure_site):
    def page(handler):
        packed = gzip.compress(rss(("1", s.MANGOES)))
        parts = (packed[:100], packed[100:], b"")
        body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)
        handler.answer(200, body, Content_Encoding="gzip", Transfer_Encoding="chunked")

    secure_site.pages = {"/rss": page}
    feed = poll(desk, add_feed(desk, f"{secure_site.url}/rss"))
    assert (feed["error"], feed["stories"]) == (None, 1)


def texts_of(desk):
    ids = (story["id"] for story in desk.stories().values())
    return {desk.api.get(f"/api/v1/stories/{id_}").json["text"] for id_ in ids}


def test_a_summary_gives_way_to_its_article_but_not_to_a_paywall(desk, site, client):
    opening, flash = (f"{text.partition('।')[0]}…" for text in (s.BODY, s.HOCKEY))
    site.pages = {
        "/rss": summaries(("/bridge", "पुल ढहा", opening), ("/hockey", "फाइनल", flash)),
        "/bridge": lambda handler: handler.answer(503),
        "/hockey": article(s.FOOTER),
    }
    feed = add_feed(desk, f"{site.url}/rss")
    assert texts_of(desk) == {opening, flash}
    site.pages["/bridge"] = article(s.BODY)
    poll(desk, feed)
    assert texts_of(desk) == {s.BODY, flash}
    assert client.get(f"/newsrooms/{desk.id}/stories").text.count("Only its summary") == 1
    connections = site.connections
    poll(desk, feed)
    assert site.connections == connections + 1


def test_entries_with_one_link_and_no_guid_are_stories_of_their_own(desk, site):
    site.pages = {"/rss": summaries(("/", "आम", s.MANGOES), ("/", "हॉकी", s.HOCKEY))}
    feed = add_feed(desk, f"{site.url}/rss")
    site.pages = {"/rss": summaries(("/", "पांडुलिपि", s.LIBRARY), ("/", "आम", s.BODY))}
    poll(desk, feed)
    assert texts_of(desk) == {s.BODY, s.HOCKEY, s.LIBRARY}


def test_a_time_of_change_does_not_move_an_original_behind_its_copier(desk, site, client):
    def changed(text, time):
        return re.sub(rb"<published>.*</published>", b"", atom(text)).replace(b"20:00", time)

    site.pages = {"/atom": changed(s.BODY, b"04:00")}
    feed = add_feed(desk, f"{site.url}/atom")
    desk.add(s.WIRE[0])
    site.pages = {"/atom": changed(s.UPDATED, b"20:00")}
    poll(desk, feed)
    assert desk.clusters() == [[("tag:kosi.example,2024:1", None), ("copy", "duplicate")]]
    assert desk.stories()["tag:kosi.example,2024:1"]["published"] is None
    assert "Earliest" in client.get(f"/newsrooms/{desk.id}/clusters").text


def test_a_feed_rests_when_it_is_asked_to_and_stops_when_it_is_gone(desk, site, session):
    site.pages = {"/rss": lambda handler: handler.answer(429, Retry_After="7200")}
    feed = poll(desk, add_feed(desk, f"{site.url}/rss"))
    assert datetime.fromisoformat(feed["due_at"]) > now() + timedelta(minutes=110)
    site.pages = {"/rss": lambda handler: handler.answer(410)}
    assert poll(desk, feed["id"])["is_stopped"]
    session.execute(update(Feed).values(due_at=now()))
    session.commit()
    queue_due_feeds()
    desk.settle()
    assert site.connections == 3
    site.pages = {"/rss": rss(("1", s.MANGOES))}
    assert not poll(desk, feed["id"])["is_stopped"]


def test_unsharing_stops_a_feed_and_both_sides_can_remove_it(
    desk_for, api, api_for, member, admin, site, session
):
    desk, site.pages = desk_for(api_for(member)), {}
    desk.api.patch(f"/api/v1/collections/{desk.id}", json={"members": [admin.name]})
    feeds = [
        api.post(f"{desk.address}/feeds", json={"url": f"{site.url}/?key={key}"}).json["id"]
        for key in "ab"
    ]
    desk.api.patch(f"/api/v1/collections/{desk.id}", json={"members": []})
    desk.settle()
    listed = desk.api.get(f"{desk.address}/feeds").json["items"]
    assert {(feed["url"], feed["is_stopped"]) for feed in listed} == {("127.0.0.1", True)}
    assert site.connections == 0
    assert desk.api.post(f"/api/v1/feeds/{feeds[0]}/poll").status_code == 403
    for client, feed in zip((api, desk.api), feeds, strict=True):
        assert client.delete(f"/api/v1/feeds/{feed}").status_code == 204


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
