import zipfile

from playwright.sync_api import expect
from tests.classes.room import OWN, QUESTION, moodle
from tests.web.fixtures import drop

SCRIPT = "<img src=x onerror=alert(1)>"


def upload(name, data):
    buffer = data if isinstance(data, bytes) else data.encode()
    return {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}


def test_a_teacher_checks_a_class(page):
    def row(student):
        return page.locator("tbody tr").filter(has=page.get_by_role("rowheader", name=student))

    essays = {"Asha": OWN[0], "बेला": OWN[0], "Chetan": OWN[1], "Esha": OWN[4]}
    answers = {name: f"{QUESTION}\n{text}" for name, text in essays.items()} | {"Zoya": ""}
    page.get_by_role("link", name="Classes").click()
    page.get_by_label("Name of the assignment").fill("कक्षा 9")
    page.set_input_files("#files", upload("class.zip", moodle(answers)))
    page.set_input_files("#template", upload("paper.txt", QUESTION))
    page.get_by_role("button", name="Create and check").click()
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text("Zoya")
    expect(row("Zoya")).to_contain_text("Not checked")
    for student, score in (("Asha", "100%"), ("बेला", "100%"), ("Esha", "0%")):
        expect(row(student).locator(".similarity b")).to_have_text(score)

    row("Esha").get_by_role("combobox").select_option("fine")
    expect(row("Esha").locator("[data-verdict=saved]")).to_be_visible()
    row("Asha").get_by_role("combobox").select_option("discuss")
    expect(page.get_by_role("link", name="1 Awaiting a verdict")).to_be_visible()
    page.get_by_text("Add submissions").click()
    page.set_input_files("#files", upload("late.txt", OWN[4]))
    page.get_by_label("A new student's name").fill("Farid")
    page.get_by_role("button", name="Add and check").click()
    expect(row("Esha").locator(".similarity b")).to_have_text("100%")
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()
    expect(row("Esha").get_by_role("combobox")).to_have_value("fine")

    row("Farid").get_by_role("link", name="Edit").click()
    page.get_by_label("Student's name").fill(SCRIPT)
    page.get_by_role("button", name="Save the name").click()
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()
    page.get_by_role("link", name="Student", exact=True).click()
    expect(page.locator("tbody th > a")).to_have_text([SCRIPT, "Asha", "Chetan", "Esha", "बेला"])
    page.get_by_role("link", name="3 Awaiting a verdict").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    expect(row("Esha")).to_contain_text("Given at 0%")

    with page.expect_download() as table:
        page.get_by_role("link", name="Table (CSV)").click()
    assert "बेला" in table.value.path().read_text(encoding="utf-8-sig")
    with page.expect_download() as reports:
        page.get_by_role("link", name="All reports (ZIP)").click()
    with zipfile.ZipFile(reports.value.path()) as archive:
        assert len(archive.namelist()) == 6

    page.get_by_role("link", name="Who shares text").click()
    expect(page.locator("svg.group")).to_have_count(2)
    page.locator("svg.group", has_text="Asha").click()
    expect(page.locator(".pair .passage.copied")).to_have_count(2)
    page.get_by_role("button", name="Hide names").click()
    expect(page.get_by_role("button", name="Show names")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Asha")

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("link", name="91–100%: 4 checks").click()
    expect(page.locator("tbody tr")).to_have_count(4)
    page.locator("tbody a").first.click()
    page.get_by_role("link", name="कक्षा 9").click()
    page.get_by_role("button", name="हिन्दी").click()
    expect(page.get_by_role("link", name="आपस में मेल")).to_be_visible()


def test_a_folder_of_students_folders_can_be_dropped_on_the_page(page, tmp_path):
    for student, text in (("Asha", OWN[0]), ("Bela", OWN[4])):
        (tmp_path / "9B" / student).mkdir(parents=True)
        (tmp_path / "9B" / student / "essay.txt").write_text(text, encoding="utf-8")
    page.goto("/assignments")
    page.get_by_label("Name of the assignment").fill("9B")
    drop(page, tmp_path / "9B")
    expect(page.locator("#files")).to_be_focused()
    page.get_by_role("button", name="Create and check").click()
    expect(page.locator("tbody th > a")).to_have_text(["Asha", "Bela"])


def test_a_teacher_says_who_is_who_and_comes_back_from_a_report(page):
    rows = [("Ravi Das", 8, OWN[0]), ("रवि दास", 8, f"{OWN[0]} {OWN[1]}"), ("Esha", 9, OWN[4])]
    form = "Name,Roll No,Essay\n" + "".join('{},{},"{}"\n'.format(*row) for row in rows)
    page.goto("/assignments")
    page.get_by_label("Name of the assignment").fill("9C")
    page.set_input_files("#files", upload("form.csv", form))
    page.get_by_role("button", name="Create and check").click()
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()
    page.get_by_role("link", name="See the receipt").click()
    expect(page.get_by_label("Roll number")).to_have_value("Roll No")
    page.get_by_role("button", name="Yes", exact=True).click()
    expect(page.locator(".similarity b")).to_have_text(["0%"] * 3)
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".similarity b").first).to_have_text("100%")
    expect(page.get_by_role("link", name="All reports (ZIP)")).to_be_visible()

    page.get_by_role("link", name="Esha", exact=True).click()
    page.get_by_label("Talk to the writer").check()
    page.get_by_role("button", name="Save the verdict").click()
    expect(page.get_by_text("Saved ·")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Verdict: Esha")).to_have_value("discuss")
