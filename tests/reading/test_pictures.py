import functools
import http.server
import threading

import pypdfium2
import pytest
from PIL import Image, ImageOps
from tests.reading.samples import ESSAY, read, recall, refusal, sample, saved, scribble

from milaan_engine.reading import isolation, ocr_data
from milaan_engine.reading.doubts import allow_for
from milaan_engine.reading.ocr_layout import paragraphs_of
from milaan_engine.reading.tesseract import Word
from milaan_engine.results import Findings, Link, Match, SentencePair


def printed_paragraph():
    page = pypdfium2.PdfDocument(sample("chrome_noto.pdf"))[0]
    return page.render(scale=2, grayscale=True, crop=(0, 590, 0, 60)).to_pil()


def test_a_shadowed_phone_photo_lying_on_its_side():
    reading = read("phone_shadow_exif6.jpg")
    assert recall(reading.text, ESSAY) >= 0.95
    assert [(page.number, page.ocr) for page in reading.pages] == [(1, True)]


@pytest.mark.parametrize("change", ["sideways", "skewed", "dark screen", "shadow", "transparent"])
def test_pictures_as_people_take_them(change):
    picture = printed_paragraph()
    if change == "sideways":
        picture = picture.rotate(-90, expand=True)
    elif change == "skewed":
        picture = picture.rotate(8, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    elif change == "dark screen":
        picture = ImageOps.invert(picture)
    elif change == "shadow":
        shaded = (picture.width // 2, 0, *picture.size)
        picture.paste(picture.crop(shaded).point(lambda shade: shade // 3), shaded)
    else:
        picture = Image.merge("LA", [Image.new("L", picture.size), ImageOps.invert(picture)])
    first_paragraph = ESSAY.split("\n\n")[1]
    assert recall(read("a.png", saved(picture)).text, first_paragraph) >= 0.95


def test_a_long_screenshot_is_read_from_top_to_bottom():
    paragraph = printed_paragraph()
    screenshot = Image.new("L", (paragraph.width, 9000), "white")
    for top in (0, 4000, 8700):
        screenshot.paste(paragraph, (0, top))
    reading = read("a.png", saved(screenshot))
    assert (reading.text.count("सर्वेक्षण"), reading.unchecked) == (3, [])


def test_ocr_needs_no_cache_folder(monkeypatch):
    monkeypatch.setenv("MILAAN_OCR_DATA", str(ocr_data.ensure_ocr_data()))
    monkeypatch.setenv("XDG_CACHE_HOME", "/dev/null/cache")
    isolation.stop_children()
    assert "सर्वेक्षण" in read("a.png", saved(printed_paragraph())).text


def test_handwriting_under_a_printed_question_is_named():
    page = Image.new("L", (1300, 900), "white")
    page.paste(printed_paragraph())
    page.paste(scribble(), (100, 350))
    assert [item.code for item in read("a.png", saved(page)).unchecked] == ["partly-read-page"]


def test_blank_illegible_and_cut_off_pictures_name_their_cause():
    assert refusal("a.png", saved(Image.new("L", (800, 800), 230))).code == "empty"
    assert refusal("a.png", saved(scribble())).code == "illegible"
    assert refusal("a.jpg", sample("phone_shadow_exif6.jpg")[:90_000]).code == "damaged"
    assert refusal("a.heic", b"\0\0\0\x18ftypheic" + bytes(40)).code == "damaged"


def test_ocr_data_is_downloaded_and_taken_only_with_the_right_checksum(tmp_path):
    files = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=ocr_data.ensure_ocr_data()
    )
    fetched, kept = tmp_path / "fetched", tmp_path / "kept"
    fetched.mkdir()
    kept.mkdir()
    with http.server.HTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ocr_data.download(f"http://127.0.0.1:{server.server_port}", fetched)
        server.shutdown()
    assert ocr_data.adopt(fetched, kept)
    (kept / "Devanagari.traineddata").unlink()
    (fetched / "Devanagari.traineddata").write_bytes(b"a proxy's error page")
    assert not ocr_data.adopt(fetched, kept) and not list(kept.iterdir())


def test_a_justified_line_is_not_taken_for_two_columns():
    def word(block, row, left, right, text):
        return Word((0, block, 1), row, (left, 40 * row, right, 40 * row + 30), 95, text)

    whole = [word(1, row, 0, 600, f"row{row}") for row in (0, 2, 3)]
    split = [whole[0], word(1, 1, 0, 200, "left"), *whole[1:], word(2, 1, 300, 600, "right")]
    columns = [
        word(n, row, 330 * n, 330 * n + 270, f"{n}{row}") for n in (0, 1) for row in range(4)
    ]
    for words, expected in [
        (split, "row0 left right row2 row3"),
        (columns, "00 01 02 03 10 11 12 13"),
    ]:
        lines = [line for paragraph in paragraphs_of(words) for line in paragraph]
        assert [one.text for line in lines for one in line.words] == expected.split()


@pytest.mark.parametrize(("unsure", "changes"), [([], ["number"]), ([0], ["number"]), ([4], [])])
def test_a_number_that_ocr_was_unsure_of_is_not_called_changed(unsure, changes):
    same = [Link((0, 3), (0, 3), "same")]
    pair = SentencePair(0, 8, 0, 8, "reworded", "P", 5, same, ["number"])
    match = Match(0, 8, 1, 0, 8, "reworded", "P", 5, same, ["number"], pairs=[pair])
    allow_for(Findings([match], []), unsure, [])
    assert match.changes == pair.changes == changes


@pytest.mark.parametrize(("space", "gutter"), [(40, 40), (10, 60)], ids=["justified", "columns"])
def test_rows_are_cut_only_at_a_gap_that_is_wider_than_their_spaces(space, gutter):
    def word(row, n):
        left = n * (50 + space) + (gutter - space) * (n >= 4)
        return Word((0, 1, 1), row, (left, 40 * row, left + 50, 40 * row + 30), 95, f"{row}{n}")

    paragraphs = paragraphs_of(word(row, n) for row in range(3) for n in range(8))
    order = [one.text for lines in paragraphs for line in lines for one in line.words]
    assert order[4] == ("04" if space == gutter else "10")
