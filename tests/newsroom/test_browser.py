"""An editor's day, in a real browser against `milaan serve`."""

import json

import pytest
from playwright.sync_api import expect
from tests.newsroom import stories as s
from tests.newsroom.feeds import rss
from tests.servers import wait_until
from tests.web.fixtures import serving


@pytest.fixture
def editor(new_page, site, tmp_path):
    """A server of its own, which may call the feed and the receiver on loopback."""
    with serving(tmp_path) as live:
        page = new_page(base_url=live.url)
        live.sign_in(page, live.new_user(is_admin=True))
        yield page


def say(page, words):
    page.fill("#text", words)
    page.press("#text", "Enter")


def test_the_newsrooms_job(editor, site):
    page, announced = editor, []

    def receive(handler):
        announced.append(json.loads(handler.rfile.read(int(handler.headers["Content-Length"]))))
        handler.answer(204)

    site.pages = {"/rss": rss(("7", s.NEGATED)), "/hook": receive}
    lines = "\n".join(map(json.dumps, s.WIRE)).encode()
    page.set_input_files(
        "#files", {"name": "wire.jsonl", "mimeType": "text/plain", "buffer": lines}
    )
    say(page, "put these on the wire")
    expect(page.locator("#thread")).to_contain_text("wire has 1 cluster of stories")
    expect(page.locator(".timeline li").first).to_contain_text("Kosi Samachar")
    say(page, "एजेंसी की ख़बरें दिखाओ")
    expect(page.locator("#thread .wire > li")).to_have_count(3)

    page.get_by_role("link", name="Newsrooms").click()
    page.get_by_role("link", name="Webhooks").click()
    page.get_by_label("Web address").fill(f"{site.url}/hook")
    page.get_by_role("button", name="Add", exact=True).click()
    assert page.input_value("#secret").startswith("whsec_")

    page.get_by_role("link", name="Newsrooms").first.click()
    page.get_by_role("link", name="wire 7 stories").click()
    page.get_by_role("link", name="Feeds").click()
    page.get_by_label("Address of an RSS or Atom feed").fill(f"{site.url}/rss")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#live")).to_contain_text("1 story")
    wait_until(lambda: any(message["type"] == "story.duplicate" for message in announced), 90)

    page.get_by_role("link", name="Add stories").click()
    page.get_by_label("The story's text").fill(s.LIBRARY)
    page.get_by_label("Time of publication").fill("soon")
    page.get_by_role("button", name="Add the story").click()
    expect(page.get_by_label("The story's text")).to_have_value(s.LIBRARY)
    page.get_by_label("Time of publication").fill("2024-03-11 09:00")
    page.get_by_role("button", name="Add the story").click()
    expect(page.get_by_text("No story in this newsroom was found")).to_be_visible()

    page.get_by_role("link", name="wire", exact=True).click()
    expect(page.locator(".wire > li")).to_have_count(9)
    page.get_by_label("Agency", exact=True).select_option("PTI")
    expect(page.locator(".wire > li")).to_have_count(1)
    expect(page.locator(".wire > li")).to_contain_text("11:00 UTC+01:00")

    page.get_by_role("link", name="Say which outlets are yours").click()
    page.get_by_label("Kosi Samachar").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#lifted .theirs")).to_have_count(5)
    rewrite = page.locator("#lifted .theirs", has_text="Rewrite")
    expect(rewrite).to_contain_text("5 hours later")
    with page.expect_download() as download:
        rewrite.get_by_role("button", name="Evidence as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    rewrite.get_by_role("link", name="Side by side").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Headline").fill("पुल गिरा")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text("पुल गिरा")

    page.get_by_role("link", name="wire", exact=True).click()
    page.get_by_role("link", name="Clusters").click()
    members = page.locator(".timeline > li")
    expect(members).to_have_count(7)
    expect(members.first).to_contain_text("Earliest")
    expect(members.filter(has_text="नगर पत्रिका")).to_contain_text("A negation differs")
    members.filter(has_text="21 मजदूर").first.locator("h3 a").click()
    expect(page.locator(".fact mark")).to_have_text(["12", "21"])
    expect(page.locator(".side-by-side .prose")).to_have_count(2)

    page.get_by_role("button", name="हिन्दी").click()
    expect(page.get_by_role("heading", name="बदले हुए तथ्य")).to_be_visible()
    page.get_by_role("link", name="रिपोर्ट खोलें").click()
    expect(page.get_by_role("heading", name="Nagar Patrika · कोसी पर")).to_be_visible()
