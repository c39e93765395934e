import html
import io
import zlib
from itertools import product
from types import SimpleNamespace

import pypdf
import pytest
from tests.reading.samples import (
    ENGLISH,
    ESSAY,
    KRUTI_DEV,
    PARAGRAPHS,
    line,
    merged,
    pdf,
    read,
    recall,
    refusal,
    sample,
    saved,
    scribble,
)

from milaan_engine.reading import parts, read_bytes
from milaan_engine.reading.pdf_layout import lay_out
from milaan_web.errors.explaining import details


@pytest.fixture(scope="module")
def printed(browser):
    """The essay as Chromium prints it on small pages, by font and number of columns."""
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in PARAGRAPHS)
    margins = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
    head = "<p style='font-size:9px;margin:auto'>Annual essays, page <i class=pageNumber></i></p>"
    documents = {}
    with browser.new_page() as page:
        for font, columns in product(["Sans", "Serif"], ["auto", "2"]):
            style = f"font:18px Noto {font} Devanagari;column-count:{columns};text-align:justify"
            page.set_content(f"<!doctype html><div style='{style}'>{body}</div>")
            documents[font, columns] = page.pdf(
                width="18cm",
                height="14cm",
                margin=margins,
                display_header_footer=True,
                header_template=head,
                footer_template="<p class=pageNumber style='font-size:9px;margin:auto'></p>",
            )
    return documents


@pytest.mark.parametrize("name", ["chrome_noto.pdf", "lo_noto.pdf"])
def test_a_good_text_layer_is_used_with_its_lines_joined(name):
    reading = read(name)
    assert recall(reading.text, ESSAY, run=5) >= 0.95
    assert reading.text.count("\n") == ESSAY.strip().count("\n")
    assert [(page.number, page.ocr) for page in reading.pages] == [(1, False)]
    assert not reading.flags


@pytest.mark.parametrize("font", ["Sans", "Serif"])
@pytest.mark.parametrize("columns", ["auto", "2"])
def test_columns_keep_their_order_and_running_heads_go(printed, font, columns):
    reading = read("a.pdf", printed[font, columns])
    assert len(reading.pages) > 1 and not any(page.ocr for page in reading.pages)
    assert recall(reading.text, ESSAY, run=5) >= 0.97
    assert recall(ESSAY, reading.text) >= 0.99
    pages = " ".join(reading.text[page.start : page.end] for page in reading.pages)
    assert pages.split() == reading.text.split()


def test_columns_drawn_row_by_row_are_put_apart():
    left, right = ([f"{side} column has a row {n}" for n in range(6)] for side in ("left", "right"))
    rows = [line(left[n], 60, 700 - 14 * n) + line(right[n], 320, 700 - 14 * n) for n in range(6)]
    assert read("a.pdf", pdf("".join(rows))).text.split() == " ".join(left + right).split()


def test_hyphenated_words_are_mended_and_a_less_than_sign_survives():
    page = line("Where x<y the farmers wait for the mon-") + line("soon to reach them.", y=686)
    assert (
        read("a.pdf", pdf(page)).text == "Where x<y the farmers wait for the monsoon to reach them."
    )


@pytest.mark.parametrize(
    "trick",
    [{"state": "1 g"}, {"size": 1}, {"state": "3 Tr"}, {"state": "/Clear gs"}],
    ids=["white", "tiny", "no ink", "clear"],
)
def test_hidden_text_is_left_out_and_flagged(trick):
    reading = read("a.pdf", pdf(line(ENGLISH) + line("padding padding padding", y=600, **trick)))
    assert recall(reading.text, ENGLISH) == 1 and "padding" not in reading.text
    assert [flag.code for flag in reading.flags] == ["hidden-text"]


def test_white_letters_in_place_of_spaces_change_nothing():
    spelled = " 1 g (z) Tj 0 g ".join(f"({word}) Tj" for word in ENGLISH.split())
    reading = read("a.pdf", pdf(f"BT /F 11 Tf 60 700 Td {spelled} ET"))
    assert reading.text == ENGLISH and reading.flags


def test_white_on_a_dark_band_is_a_heading():
    page = "0 0 .4 rg 50 740 300 30 re f 0 g " + line("Rain", y=750, state="1 g") + line(ENGLISH)
    reading = read("a.pdf", pdf(page))
    assert reading.text == f"Rain\n\n{ENGLISH}" and not reading.flags


def test_only_the_scanned_page_is_read_by_ocr_and_an_illegible_one_is_named():
    pages = [pdf(line(ENGLISH)), sample("scan_noto.pdf"), pdf(""), saved(scribble(), "PDF")]
    data = merged(*pages)
    reading = read("a.pdf", data)
    assert [page.ocr for page in reading.pages] == [False, True, False, False]
    scanned = reading.pages[1]
    assert recall(reading.text[scanned.start : scanned.end], ESSAY) >= 0.95
    assert [(item.code, item.page) for item in reading.unchecked] == [("unread-page", 4)]

    assert parts.pages_to_ocr(data) == [2, 3, 4]
    shared_out = parts.ocr_pages(data, [2]) | parts.ocr_pages(data, [3, 4])
    assert list(read_bytes("a.pdf", data, ocr=shared_out)) == [reading]


def test_a_garbled_text_layer_is_replaced_by_ocr():
    reading = read("garbled_layer.pdf")
    assert reading.pages[0].ocr and recall(reading.text, ESSAY) >= 0.95


def test_a_page_in_a_legacy_font_goes_to_ocr():
    assert parts.pages_to_ocr(pdf(line(ENGLISH), line(KRUTI_DEV))) == [2]


def test_without_ocr_data_a_scan_fails_with_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("MILAAN_OCR_DATA", str(tmp_path))
    failure = refusal("scan.pdf", sample("scan_noto.pdf"))
    assert failure.code == "ocr-missing" and failure.message in details()
    assert "milaan setup" in failure.message
    assert read("lo_noto.pdf").text


def test_bad_pdfs_name_their_cause():
    data = sample("lo_noto.pdf")
    assert refusal("a.pdf", sample("encrypted.pdf")).code == "encrypted"
    assert "cut off" in refusal("a.pdf", data[: len(data) // 2]).message
    assert refusal("a.pdf", data[:1500] + bytes(20) + data[1520:]).code == "damaged"
    assert refusal("a.pdf", pdf("", "")).code == "empty"
    assert refusal("a.pdf", "not a PDF at all").code == "damaged"
    assert refusal("a.pdf", saved(scribble(), "PDF")).code == "illegible"


@pytest.mark.parametrize("last", b"\r\n")
def test_a_page_is_not_damaged_by_how_its_checksum_ends(last):
    contents = (f"BT /F 12 Tf 72 700 Td ({ENGLISH}) Tj ET {' ' * n}%a".encode() for n in range(9))
    contents = (content + bytes([letter]) for content in contents for letter in range(48, 123))
    content = next(one for one in contents if zlib.compress(one)[-1] == last)
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(content.decode())))
    stream = writer.pages[0]["/Contents"].get_object()
    stream._data = zlib.compress(content)
    stream[pypdf.generic.NameObject("/Filter")] = pypdf.generic.NameObject("/FlateDecode")
    writer.write(file := io.BytesIO())
    assert read("a.pdf", file.getvalue()).text == ENGLISH


def test_a_pdf_that_only_forbids_copying_is_read():
    assert recall(read("no_copying.pdf").text, ESSAY) >= 0.99


@pytest.mark.parametrize(
    "trick",
    [
        ".2 .3 .6 rg 50 590 300 30 re f " + line("padding", y=600),
        line("padding", y=600) + "1 g 50 590 300 30 re f",
        line("padding", y=900),
    ],
    ids=["like its ground", "under a shape", "off the page"],
)
def test_text_that_changes_nothing_on_the_page_is_hidden(trick):
    reading = read("a.pdf", pdf(line(ENGLISH) + trick))
    assert (reading.text, [flag.code for flag in reading.flags]) == (ENGLISH, ["hidden-text"])


def test_clear_text_over_its_own_outlines_is_seen():
    reading = read("bold_outlines.pdf")
    assert len(reading.text.split()) > 140 and not (reading.flags or reading.pages[0].ocr)


def test_one_paragraph_with_a_junk_layer_sends_the_page_to_ocr():
    junk = line("WaioO zx IQST YH FO JUzOq jy ya zYzEoaq JzOoWT zB JOaUoc", y=300)
    sound = "".join(line(ENGLISH, y=700 - 14 * row) for row in range(20))
    assert parts.pages_to_ocr(pdf(sound, sound + junk)) == [2]


@pytest.mark.parametrize(
    "extracted", ["गाँव के  कु छ घरों के  पास के वल कु एँ हैं", "गाँव के कुछ घरों के  पास केवल कुएँ हैं"]
)
def test_a_gap_after_a_sign_that_is_drawn_back_is_no_space(extracted):
    span = SimpleNamespace(text=extracted, bbox=(70, 700, 300, 11), font_size=11)
    assert lay_out([(span, False)])[0].text == "गाँव के कुछ घरों के पास केवल कुएँ हैं"


def test_spaces_that_are_drawn_before_their_words_make_no_columns():
    def row(words, y):
        spaces = [(" ", (60 + 40 * n, y, 3, 11)) for n in range(0, len(words), 2)]
        return spaces + [(word, (23 + 40 * n, y, 37, 11)) for n, word in enumerate(words)]

    rows = [[f"w{r}{n}" for n in range(10)] for r in range(6)]
    drawn = [one for r, words in enumerate(rows) for one in row(words, 700 - 14 * r)]
    spans = [(SimpleNamespace(text=text, bbox=box, font_size=11), False) for text, box in drawn]
    assert [one.text for one in lay_out(spans)] == ["\n".join(map(" ".join, rows))]
