"""Whatever a person sees is in the text, or is listed as unread."""

import io
import random
from functools import partial

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from tests.reading.placings import DRAWN, TYPED, A, Case, R, img, mail, p, word
from tests.reading.samples import (
    ENGLISH,
    PARAGRAPHS,
    docx,
    read,
    recall,
    sample,
    saved,
    scribble,
    zipped,
)

from milaan_engine.reading import Failure, parts, read_bytes

COLOURS = [("black", "white"), ("white", "#1b5e20"), ("#202060", "#ffe9a8"), ("#ddd", "#111")]
ENGLISH_ESSAY = (
    f"{ENGLISH} Children from the neighbouring villages carry water home before school begins. "
    "A retired postmaster keeps a diary of every shower that has fallen since his youth."
)
# What a reader cannot take in is named. All the rest must be found.
NAMED = {"ansi.txt", "base64.txt", "picture elsewhere.html", "metafile.docx", "blurred.docx"}
NAMED |= {"linked picture.html", "box.xlsx"}


@pytest.fixture(scope="module")
def case_of(browser):
    with browser.new_page(device_scale_factor=1.5) as page:

        def print_pdf(markup):
            page.set_content(
                f"<!doctype html><body style='font:15px Noto Sans Devanagari'>{markup}"
            )
            return page.pdf(format="A4", print_background=True)

        def words(text):
            cells = "".join(f"<p style='margin:0;width:fit-content'>{w}</p>" for w in text.split())
            page.set_content(f"<div style='font:18px/32px Noto Sans Devanagari'>{cells}</div>")
            widths = page.locator("p").evaluate_all("all => all.map(one => one.offsetWidth)")
            column = Image.open(io.BytesIO(page.locator("div").screenshot()))
            return [column.crop((0, 48 * n, 1.5 * w, 48 * n + 48)) for n, w in enumerate(widths)]

        def make(seed):
            chance = random.Random(seed)
            copied, *others = chance.sample(PARAGRAPHS[1:], 4)
            style = "color:{};background:{};".format(*chance.choice(COLOURS))
            font = f"{chance.randint(14, 19)}px/32px Noto {chance.choice(['Sans', 'Serif'])}"
            style += f"font:{font} Devanagari;width:{chance.randint(450, 700)}px;padding:0 9px"
            page.set_content(f"<div style='{style}'>{copied}</div>")
            picture = Image.open(io.BytesIO(page.locator("div").screenshot())).convert("RGB")
            typed = " ".join(others[: chance.randint(1, 3)])
            return Case(copied, ENGLISH_ESSAY, typed, picture, print_pdf, partial(words, copied))

        yield make


@pytest.mark.parametrize("name", [*TYPED, *DRAWN])
def test_a_copied_paragraph_is_found_or_named(case_of, name):
    case = case_of(f"1 {name}")
    data = (TYPED | DRAWN)[name](case)
    outcomes = list(read_bytes(name, data.encode() if isinstance(data, str) else data))
    is_named = any(isinstance(one, Failure) or one.unchecked for one in outcomes)
    text = " ".join(getattr(one, "text", "") for one in outcomes)
    copied = case.english if name.startswith("english") else case.copied
    is_found = recall(text, copied, run=3) >= (0.6 if name in DRAWN else 0.98)
    if name in NAMED:
        assert is_found or is_named, outcomes
    else:
        assert is_found and not is_named, outcomes
        assert any(one.flags for one in outcomes) == (name == "picture over text.pdf")


def photograph(seed):
    """Soft shapes under grain."""
    chance = random.Random(seed)
    picture = Image.new("RGB", (700, 500), "skyblue")
    for _ in range(60):
        x, y, size = chance.randrange(700), chance.randrange(500), chance.randrange(10, 200)
        ImageDraw.Draw(picture).ellipse((x, y, x + size, y + size), tuple(chance.randbytes(3)))
    grain = Image.frombytes("RGB", picture.size, chance.randbytes(700 * 500 * 3))
    return Image.blend(picture.filter(ImageFilter.GaussianBlur(2)), grain, 0.15)


def logo():
    picture = Image.new("RGB", (520, 200), "white")
    ImageDraw.Draw(picture).ellipse((10, 30, 150, 170), "orange", "navy", 6)
    ImageDraw.Draw(picture).text((170, 70), "Vidya Mandir", "navy", font_size=50)
    return picture


def test_photographs_and_logos_raise_nothing(case_of):
    case = case_of(2)
    pictures = [photograph(1), logo()]
    media = {f"word/media/{n}.png": saved(one) for n, one in enumerate(pictures)}
    whole_page = img(photograph(2).resize((700, 950))).replace("500px", "100%;break-before:page")
    printed = case.print_pdf(case.typed + "".join(map(img, pictures)) + whole_page)
    for reading in (read("a.docx", docx(p(case.typed), media)), read("a.pdf", printed)):
        assert not (reading.unchecked or reading.flags or any(one.ocr for one in reading.pages))
        assert recall(case.typed, reading.text) >= 0.97


def test_handwriting_beside_any_amount_of_typed_text_is_listed(case_of):
    case = case_of(3)
    in_word = read(
        "a.docx", word(case, p(case.typed * 9), "image", "media/a.png", saved(scribble()))
    )
    in_pdf = read("a.pdf", case.print_pdf(case.typed * 2 + img(scribble())))
    assert [one.code for one in in_word.unchecked] == ["unread-page"]
    assert [one.code for one in in_pdf.unchecked] == ["partly-read-page"]


def test_what_is_cropped_off_a_picture_is_not_read(case_of):
    case = case_of(4)
    tall = ImageOps.expand(case.picture, (0, 0, 0, case.picture.height), "white")
    fill = f'<a:fill {A} {R}><a:blip r:embed="r0"/><a:srcRect t="50000"/></a:fill>'
    assert read("a.docx", word(case, fill, "image", "media/a.png", saved(tall))).text == case.typed


def test_a_phones_heic_photo_is_read():
    assert recall(read("paragraph.heic").text, PARAGRAPHS[1]) >= 0.9


@pytest.mark.parametrize("kind", ["doc", "pptx", "odp"])
def test_libreoffices_files_give_their_text_and_their_pictures(kind):
    reading = read(f"pictured.{kind}")
    assert recall(reading.text, f"{PARAGRAPHS[1]} {PARAGRAPHS[2]}") >= 0.9
    assert not (reading.unchecked or reading.flags)


@pytest.mark.parametrize("names", ["moodle", "pages", "mail", "class"])
def test_one_students_photos_are_one_essay_and_a_classs_are_not(names):
    moodle = "Ravi Jha_101_assignsubmission_file/IMG_{}.jpg"
    pattern = {"moodle": moodle, "pages": "Ravi page {}.jpg"}.get(names, "IMG_{}.jpg")
    blank = saved(ImageOps.invert(Image.new("L", (300, 300))))
    photos = {pattern.format(10): blank, pattern.format(9): sample("paragraph.heic")}
    file = ("a.eml", mail("", attached=photos)) if names == "mail" else ("a.zip", zipped(photos))
    outcomes = list(read_bytes(*file))
    assert len(outcomes) == (2 if names == "class" else 1)
    if names == "moodle":
        assert list(parts.zip_entries(file[1])) == [pattern.format(9)]
    if names != "class":
        [essay] = outcomes
        assert [one.page for one in essay.unchecked] == [2] and len(essay.metadata["photos"]) == 2
        assert recall(essay.text, PARAGRAPHS[1]) >= 0.9
