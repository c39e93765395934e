"""First start, members, bulk upload and deletion, as a person does them in Chromium."""

import re

from playwright.sync_api import expect
from tests.servers import wait_until
from tests.web.fixtures import PASSWORD, drop
from tests.web.work import SOURCE

SCRIPT_NAME = "<img src=x onerror=alert(1)>.txt"


def choose_password(page, link, name):
    page.goto(link)
    page.get_by_label("User name").fill(name)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def create_collection(page, name):
    page.get_by_role("link", name="Collections").first.click()
    page.get_by_label("Name of a new collection").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    page.wait_for_load_state()


def test_the_first_start_makes_an_administrator_who_invites_a_member(live, new_page):
    link = wait_until(lambda: re.search(r"http\S+/welcome/[\w-]+", live.output()))[0]
    page, colleague = new_page(), new_page()
    choose_password(page, link, "principal")
    colleague.goto(link)
    expect(colleague.get_by_role("alert")).to_contain_text("has been used")

    page.get_by_role("link", name="Members").click()
    page.get_by_label("User name").fill("मीरा")
    page.get_by_role("button", name="Invite").click()
    choose_password(colleague, page.get_by_label("Link", exact=True).input_value(), "मीरा")
    expect(colleague.get_by_role("link", name="Members")).to_have_count(0)
    colleague.get_by_role("button", name="हिन्दी").click()
    expect(colleague.get_by_role("link", name="संग्रह", exact=True)).to_be_visible()


def test_upload_in_bulk_then_search_and_delete(page, tmp_path):
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    folder = tmp_path / "class"
    for student in ("asha", "ravi"):
        (folder / student).mkdir(parents=True)
        (folder / student / "essay.txt").write_text(f"{student} ने लिखा।", encoding="utf-8")
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans" / "blank.txt").touch()
    text = f"<script>alert(2)</script> {SOURCE}"

    create_collection(page, "कक्षा 10")
    page.get_by_label("Choose a folder").set_input_files(folder)
    page.get_by_label("Choose files").set_input_files(
        {"name": SCRIPT_NAME, "mimeType": "text/plain", "buffer": text.encode()}
    )
    drop(page, tmp_path / "scans")
    for outcome in ("3 added", "1 not added", "scans/blank.txt", "The file is empty."):
        expect(page.locator("#imports")).to_contain_text(outcome)

    page.get_by_role("link", name="See the documents").click()
    page.get_by_role("searchbox").fill("झींगुरपुर")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name=SCRIPT_NAME).click()
    expect(page.locator("article")).to_have_text(text)
    page.get_by_role("button", name="Delete this document").click()
    expect(page.locator("tbody a")).to_have_text(["class/asha/essay.txt", "class/ravi/essay.txt"])

    page.wait_for_load_state()
    page.get_by_label("Choose all on this page").check()
    page.get_by_role("button", name="Delete the chosen ones").click()
    expect(page.get_by_text("This collection is empty.")).to_be_visible()
    page.get_by_role("link", name="Settings and sharing").click()
    page.wait_for_load_state()
    page.get_by_role("button", name="Delete this collection").click()
    expect(page.get_by_text("The collection is deleted.")).to_be_visible()
    assert dialogs == ["confirm"] * 3


def test_each_item_of_a_dropped_dspace_export_is_one_document(page, tmp_path):
    export = tmp_path / "export"
    for title in ("पहला शोध", "दूसरा शोध"):
        # Together they are more than one request takes.
        chapters = {f"{number}.txt": f"{title} का अध्याय {number}।" for number in range(55)}
        value = f'<dcvalue element="title">{title}</dcvalue>'
        described = {"dublin_core.xml": f"<dublin_core>{value}</dublin_core>"}
        (export / title).mkdir(parents=True)
        for name, text in (chapters | described | {"contents": "\n".join(chapters)}).items():
            (export / title / name).write_text(text, encoding="utf-8")
    (export / "notes.txt").write_text(SOURCE, encoding="utf-8")

    create_collection(page, "शोध")
    drop(page, export)
    expect(page.locator("#imports")).to_contain_text("3 added")
    page.get_by_role("link", name="See the documents").click()
    expect(page.locator("tbody a")).to_have_text(["export/notes.txt", "दूसरा शोध", "पहला शोध"])
    page.get_by_role("link", name="पहला शोध").click()
    expect(page.locator("article")).to_contain_text("अध्याय 54")


def test_the_pages_fit_a_phone_in_hindi(live, new_page):
    page = new_page(base_url=live.url, locale="hi-IN", viewport={"width": 360, "height": 740})
    live.sign_in(page, live.new_user(is_admin=True))
    page.goto("/collections")
    page.get_by_label("नए संग्रह का नाम").fill("बहुतलंबानाम" * 10)
    page.keyboard.press("Enter")
    page.wait_for_url("**/add")
    own = page.url.removesuffix("/add")
    for address in (own, f"{own}/add", f"{own}/settings", "/collections", "/members", "/account"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
