"""In Chromium, in a frame on another site, with third-party cookies blocked."""

import json

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from tests.classes.room import OWN
from tests.college.lms import STUDENT, TEACHER, Lms, served
from tests.web.fixtures import PASSWORD

from milaan_store.accounts.passwords import set_password
from milaan_worker.runner import run_waiting


@pytest.fixture
def page(browser, chromium, tmp_path):
    profile = tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    blocking = {"profile": {"cookie_controls_mode": 1, "block_third_party_cookies": True}}
    (profile / "Default" / "Preferences").write_text(json.dumps(blocking))
    # Playwright turns the partitioning of storage off, which no user's browser does.
    with browser.browser_type.launch_persistent_context(
        profile, executable_path=chromium, locale="en-IN", args=["--disable-features=None"]
    ) as context:
        context.set_default_timeout(90_000)
        yield context.pages[0]


def opened(page, address):
    page.goto(address)
    return page.frame_locator("iframe")


def check_with_axe(page):
    frame = page.frames[-1]
    frame.wait_for_load_state()
    frame.evaluate(AXE_SCRIPT)
    found = frame.evaluate("axe.run()")["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []


def push(button):
    """A click can miss another site's frame until Chromium has drawn it."""
    button.press("Enter")


def in_new_window(page, button):
    with page.context.expect_page() as window:
        push(button)
    return window.value


def test_from_a_deep_link_to_a_students_report(lms, page, member, session):
    member.is_admin = True
    set_password(session, member, PASSWORD)
    session.commit()
    frame = opened(page, lms.course_page("Meera", TEACHER, link=None))
    window = in_new_window(page, frame.get_by_role("button", name="Sign in and link"))
    window.wait_for_selector("#password")
    window.evaluate("document.cookie = 'any=1; Path=/; SameSite=None; Secure'")
    assert [one.evaluate("document.cookie") for one in (window, page.frames[-1])] == ["any=1", ""]
    check_with_axe(page)
    window.fill("#name", member.name)
    window.fill("#password", PASSWORD)
    window.press("#password", "Enter")
    expect(window.get_by_text("Meera at Moodle")).to_be_visible()
    check_with_axe(window)
    window.get_by_role("button", name="Link them").click()
    expect(window.get_by_text("Linked to your account at Moodle")).to_be_visible()
    check_with_axe(window)
    window.goto(f"{lms.tool}/members/platforms")
    check_with_axe(window)
    window.close()

    push(frame.get_by_role("button", name="Continue"))
    frame.get_by_label("Name", exact=True).fill("Essay")
    frame.get_by_label("Students see their own report").press("Space")
    check_with_axe(page)
    push(frame.get_by_role("button", name="Open hand-in"))
    expect(frame.get_by_text("The activity is added.")).to_be_visible()
    link = {"custom": lms.items[0]["custom"]}

    frame = opened(page, lms.course_page("Asha", STUDENT, **link))
    push(frame.get_by_role("button", name="हिन्दी"))
    expect(frame.get_by_text("Asha के नाम से")).to_be_visible()
    check_with_axe(page)
    essay = {"name": "निबंध.txt", "mimeType": "text/plain", "buffer": OWN[0].encode()}
    frame.locator("#files").set_input_files(essay)
    push(frame.get_by_role("button", name="जमा करें"))
    expect(frame.locator("#reading")).to_be_visible()
    run_waiting()
    expect(frame.get_by_text("जमा हो गया")).to_be_visible()
    check_with_axe(page)
    window = in_new_window(page, frame.locator("button[name=submission]"))
    expect(window.get_by_text(OWN[0][:30])).to_be_visible()
    assert window.url == f"{lms.tool}/lti/reports/1"

    frame = opened(page, lms.course_page("Meera", TEACHER, **link))
    window = in_new_window(page, frame.get_by_role("button", name="Open the class"))
    expect(window.get_by_role("table")).to_contain_text("Asha")
    check_with_axe(page)
    window.goto(f"{window.url}/hand-in")
    check_with_axe(window)


def test_another_site_frames_nothing_and_plants_no_launch(lms, page, app):
    hers = lms.message(app.test_client(), "Ravi", TEACHER)
    fields = "".join(f'<input name="{name}" value="{value}">' for name, value in hers.items())
    other = Lms(lms.tool)
    form = f'<form method="post" action="{lms.tool}/lti/{{}}">{fields}<button>Go</button></form>'
    other.app.add_url_rule("/post/<step>", "post", lambda step: form.format(step))
    with served(other.app, "localhost") as site:
        for step in ("launch", "enter"):
            page.goto(f"{site}/post/{step}")
            page.click("button")
            expect(page.get_by_role("alert")).to_contain_text("did not begin here")
        check_with_axe(page)
        unregistered = lms.course_page("Ravi", TEACHER).replace(lms.url, site, 1)
        for address in (unregistered, f"{lms.url}/course?frame={lms.tool}/sign-in"):
            with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
                page.goto(address)


def test_a_frame_without_storage_offers_a_window(lms, page):
    page.add_init_script("if (window !== top) Storage.prototype.setItem = () => { throw Error() }")
    frame = opened(page, lms.course_page("Meera", TEACHER))
    window = in_new_window(page, frame.get_by_role("button", name="Continue"))
    expect(window.get_by_role("heading")).to_have_text("Link your Milaan account")
    check_with_axe(page)
