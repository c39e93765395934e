import pytest
from tests.chat.talk import Talk
from tests.newsroom.stories import HOCKEY, LIBRARY, MANGOES, record
from tests.newsroom.test_desk import EXCLUSIVE, OURS, REPRINT, THEFT


def test_what_is_added_to_a_newsroom_by_its_name_goes_on_its_wire(api, desk):
    Talk(api).say("add these to desk", {"mangoes.txt": MANGOES})
    assert list(desk.stories()) == ["mangoes.txt"]


def test_a_newsroom_is_made_and_a_story_taken_off_its_wire_again(api):
    talk = Talk(api)
    talk.say('make a new newsroom "Kosi"')
    talk.say(MANGOES)
    talk.say("put this on the wire")
    assert "1 story in Kosi" in talk.say(request="stories")["answer"]
    talk.say("undo")
    assert "0 stories in Kosi" in talk.say(request="stories")["answer"]


def test_the_desk_asks_who_lifted_what(api, client, desk):
    theirs = record("feature", LIBRARY, "Nagar Patrika", "2024-03-08 09:00")
    agency = record("agency", HOCKEY, "PTI", "2024-03-08 09:00")
    draft = record("draft", LIBRARY, OURS, None, url=None)
    desk.add(EXCLUSIVE, THEFT, REPRINT, theirs, agency, draft)
    talk = Talk(api)
    assert "does not know yet" in talk.say(request="lifted")["answer"]
    talk.mean("our-outlets", "हमारा अख़बार कोसी समाचार है, और हम PTI लेते हैं")
    talk.press(client, "/desk")
    saved = api.get(desk.address).json
    assert (saved["outlets"], saved["agencies"]) == ([OURS], ["PTI"])
    lifted = talk.say(request="lifted")["answer"]
    for told in ("1 story reuses", "Sandhya Times", "45 min later", "as PDF", "Credited: 1"):
        assert told in lifted
    credited = talk.mean("lifted", "did Nagar Patrika lift ours")["answer"]
    assert "0 stories reuse" in credited and "Reused by Nagar Patrika" in credited
    assert "0 stories reuse" in talk.mean("lifted", "आज हमारी खबरें किसने उठाईं?")["answer"]
    assert talk.say("download the report")["request"] == "lifted"
    today = talk.mean("stories", "show today's stories")["answer"]
    assert "1 story in desk. That is only for" in today
    assert "Leans on Nagar Patrika" in talk.say(request="leaning")["answer"]
    assert "1 story in desk" in talk.mean("stories", "edit the bridge story")["answer"]
    talk.say(request="help")
    talk.mean("delete", "delete the bridge story")
    talk.press(client, f"/stories/{desk.stories()['exclusive']['id']}/delete")
    assert "exclusive" not in desk.stories()


@pytest.mark.parametrize("outlet", ["India Today", "आज तक"])
def test_a_day_in_an_outlets_name_is_no_day(api, desk, outlet):
    api.patch(desk.address, json={"outlets": [OURS]})
    desk.add(EXCLUSIVE, THEFT | {"outlet": outlet})
    talk = Talk(api)
    assert "1 story reuses" in talk.mean("lifted", f"did {outlet} lift ours")["answer"]
    assert "1 story in desk" in talk.mean("stories", f"show stories from {outlet}")["answer"]


def test_a_feed_and_an_alert_are_set_and_stopped(api, client, desk, site, monkeypatch):
    monkeypatch.setenv("MILAAN_SMTP_URL", site.url.replace("http", "smtp"))
    monkeypatch.setenv("MILAAN_MAIL_FROM", "milaan@example.org")
    talk = Talk(api)
    for name, words, key, value in (
        ("alerts", "mail desk@example.org daily", "daily", True),
        ("feeds", f"add the feed {site.url}/rss.", "url", f"{site.url}/rss"),
    ):
        talk.mean(name, words)
        talk.press(client, f"/{name}")
        assert [one[key] for one in api.get(f"{desk.address}/{name}").json["items"]] == [value]
        talk.press(client, "/remove")
        assert api.get(f"{desk.address}/{name}").json["items"] == []
