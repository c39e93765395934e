import json
import re

import pytest
from playwright.sync_api import expect
from tests.chat.talk import CHESS, ESSAY, FAIR

from milaan_store.chat.examples import add_examples

SCRIPT = "<script>document.title='run'</script><img src=x onerror=document.title='run'>"


@pytest.fixture
def stocked(live, teacher):
    with live.session() as session:
        add_examples(session, teacher)
        session.commit()


def attach(page, files):
    chosen = [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    page.set_input_files("#files", chosen)


def say(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def total(page):
    return page.locator(".total b").last


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name, exact=True).last.click()
    return started.value.path().read_bytes()


def test_from_upload_to_export(page, stocked):
    attach(page, {"निबंध.txt": ESSAY})
    page.click("#send")
    expect(page.locator(".progress")).to_be_visible()
    expect(page.locator(".result")).to_contain_text("Searched 8 documents")
    first = total(page).inner_text()
    page.get_by_role("button", name="Why was this flagged?").click()
    expect(page.locator(".evidence").first).to_be_visible()
    page.get_by_role("link", name="Open the report").first.click()

    page.locator("#p1").press("Enter")
    expect(page.locator("#chosen")).to_contain_text("भारतीय मानसून")
    page.locator("#chosen mark[data-link]").first.hover()
    expect(page.locator("#chosen mark.lit")).to_have_text(["गर्मियों", "गर्मियों"])
    page.keyboard.press("ArrowRight")
    expect(page.locator("#chosen h2")).to_contain_text("Passage 2")
    page.get_by_role("button", name="Exclude this source").click()
    page.get_by_role("button", name="Common knowledge").click()
    expect(total(page)).not_to_have_text(first)
    page.get_by_role("button", name="Restore").click()
    expect(total(page)).to_have_text(first)
    page.check("#quotations")
    expect(page.locator("#summary")).to_contain_text("Quotations:")

    page.get_by_label("Talk to the writer").check()
    page.fill("#note", "स्रोत पूछने हैं")
    page.click("#save-verdict")
    expect(page.locator("#verdict")).to_contain_text("Saved")
    page.reload()
    expect(page.locator("#quotations")).to_be_checked()
    report = json.loads(download(page, "JSON"))
    assert (report["verdict"], report["note"]) == ("discuss", "स्रोत पूछने हैं")
    assert f"{report['similarity']:.0%}" == total(page).inner_text() != first
    assert download(page, "PDF").startswith(b"%PDF")


def test_a_rule_ticked_in_an_older_tab_keeps_the_newer_ones(page, stocked):
    say(page, ESSAY)
    page.get_by_role("link", name="Open the report").first.click()
    expect(page.locator("#quotations")).not_to_be_checked()
    newer = page.context.new_page()
    newer.goto(page.url)
    newer.check("#quotations")
    expect(newer.locator("#summary")).to_contain_text("Quotations:")

    # In one go, so that each is sent before the answer to the one before.
    page.evaluate("[equations, references, equations].forEach((box) => box.click())")
    expect(page.locator("#quotations")).to_be_checked()
    page.uncheck("#quotations")
    expect(page.locator("#summary")).not_to_contain_text("Quotations:")
    newer.check("#front_matter")
    expect(newer.locator("#references")).to_be_checked()
    ticked = newer.locator("#exclusions :checked").evaluate_all("all => all.map(box => box.id)")
    assert ticked == ["references", "front_matter"]
    page.get_by_role("link", name="Collections").click()
    newer.click("#ugc")
    expect(newer.locator("#min_words")).to_have_value("15")
    page.go_back()
    expect(page.locator("#equations")).to_be_checked()


def test_a_reload_in_mid_check_loses_nothing(page, stocked):
    # The page hears nothing more from the server, whenever the check ends.
    page.route("**/turns?*", lambda route: route.abort())
    say(page, ESSAY * 20)
    expect(page.locator(".progress")).to_be_visible()
    page.unroute("**/turns?*")
    page.reload()
    expect(page.locator(".result")).to_be_visible()
    expect(page.locator("#history li")).to_have_text([re.compile("पानी की कहानी")])


def test_an_empty_installation_on_a_phone_in_hindi(new_page, live, teacher):
    page = new_page(locale="hi-IN", viewport={"width": 360, "height": 740}, has_touch=True)
    live.sign_in(page, teacher)
    overflow = "document.documentElement.scrollWidth - innerWidth"
    page.get_by_role("button", name="उदाहरण निबंध से आज़माएँ").tap()
    page.get_by_role("link", name="रिपोर्ट खोलें").wait_for()
    assert page.evaluate(overflow) <= 0
    page.get_by_role("link", name="रिपोर्ट खोलें").tap()
    page.locator("#p1").tap()
    expect(page.locator("#chosen .sides")).to_be_in_viewport()
    assert page.evaluate(overflow) <= 0


def test_markup_in_a_text_or_a_name_stays_text(page, new_page, tmp_path):
    name = SCRIPT.replace("/", "∕") + ".txt"
    attach(page, {name: f"{FAIR} {SCRIPT} {CHESS}", f"2{name}": f"{SCRIPT} {FAIR}"})
    say(page, "compare these two")
    expect(page.locator(".answer").last).to_contain_text(name)
    say(page, "why?")
    expect(page.locator(".evidence").first).to_contain_text(SCRIPT)
    say(page, "<script>x</script>")
    expect(page.locator(".said").last).to_contain_text("<script>x</script>")
    injected = "body script, body img[onerror]"
    assert page.locator(injected).count() == 0

    page.get_by_role("link", name="Open the report").click()
    page.fill("#note", f"</textarea>{SCRIPT}")
    page.click("#save-verdict")
    expect(page.locator("#verdict")).to_contain_text("Saved")
    page.get_by_text("Share", exact=True).click()
    page.click("#make-link")
    link = page.input_value("#new-link")
    (tmp_path / "export.html").write_bytes(download(page, "HTML"))
    pair = page.locator("#sources").get_by_role("link", name="Side by side").evaluate("a => a.href")
    visitor = new_page()
    for viewer, url in (
        (page, f"{page.url}?passage=1"),
        (page, pair),
        (visitor, f"{link}?passage=1"),
        (visitor, (tmp_path / "export.html").as_uri()),
    ):
        viewer.goto(url)
        expect(viewer.locator("main")).to_contain_text(name)
        expect(viewer.locator("main")).to_contain_text("onerror=document.title='run'> ")
        assert viewer.locator(injected).count() == 0


def test_a_refused_message_stays_in_the_box(page):
    say(page, "\u200b" * 500)
    expect(page.locator("#problem")).to_be_visible()
    assert len(page.input_value("#text")) == 500


def test_a_send_repeated_after_a_lost_reply_is_one_check(page, stocked):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/chat", lose_the_reply, times=1)
    attach(page, {"निबंध.txt": ESSAY})
    page.click("#send")
    expect(page.locator("#problem")).to_be_visible()
    page.click("#send")
    expect(page.locator(".result")).to_have_count(1)
    expect(page.locator("#history li")).to_have_count(1)

    first = total(page).inner_text()
    say(page, "ignore the quotes?")
    page.locator(".answer").last.get_by_role("button", name="Ignore quotations").click()
    expect(total(page)).not_to_have_text(first)
    page.get_by_role("button", name="Undo").click()
    expect(total(page)).to_have_text(first)
