import pytest
from tests.reading.samples import (
    ENGLISH,
    ESSAY,
    W,
    docx,
    read,
    recall,
    refusal,
    run,
    sample,
    saved,
    scribble,
    words,
)

KINDS = ["docx", "odt", "rtf", "doc"]
WHITE = '<w:color w:val="FFFFFF"/>'


@pytest.mark.parametrize("kind", KINDS)
def test_everything_a_reader_sees_is_read_once(kind):
    reading = read(f"features.{kind}")
    assert reading.text.startswith(ESSAY.strip())
    found = words(reading.text)
    for word in words("विभाजित तालिका पादटिप्पणी डिब्बा जोड़ागया खिसकाया नियंत्रण"):
        assert found.count(word) == 1, word
    assert not {"हटायागया", "छिपाहुआ", "सफेदरंग"} & set(found)
    assert "भारत सरकार Digital India\n\nविद्यालय" in reading.text
    [flag] = reading.flags
    assert flag.code == "hidden-text" and flag.reason.endswith("छिपाहुआ सफेदरंग")


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_off_file_is_refused(kind):
    data = sample(f"features.{kind}")
    assert refusal(f"a.{kind}", data[: len(data) * 2 // 3]).code == "damaged"


@pytest.mark.parametrize("kind", KINDS)
def test_content_decides_the_format_not_the_name(kind):
    assert recall(read("essay.pdf", sample(f"features.{kind}")).text, ESSAY) == 1


@pytest.mark.parametrize("kind", ["docx", "odt", "doc"])
def test_a_password_is_named_as_the_cause(kind):
    assert refusal(f"a.{kind}", sample(f"encrypted.{kind}")).code == "encrypted"


@pytest.mark.parametrize("kind", KINDS)
def test_white_on_a_dark_ground_is_no_trick_and_hidden_text_in_a_plain_table_is(kind):
    reading = read(f"shading.{kind}")
    assert words(reading.text) == ["banner", "header", "cell", "marked", "end"]
    assert [flag.reason.rpartition(": ")[2] for flag in reading.flags] == ["padding"]


def test_white_letters_in_place_of_spaces_and_hidden_ones_inside_words_change_nothing():
    split = run("x", "<w:vanish/>")
    spelled = [run(word[:1]) + split + run(word[1:]) for word in ENGLISH.split()]
    reading = read("a.docx", docx(f"<w:p>{run('z', WHITE).join(spelled)}</w:p>"))
    assert reading.text == ENGLISH
    assert [(flag.code, flag.start) for flag in reading.flags] == [("hidden-text", 1)]


def test_tiny_text_and_text_hidden_by_a_style_are_left_out():
    styles = f"""<w:styles {W}>
        <w:style w:styleId="Base"><w:basedOn w:val="Quiet"/><w:rPr>{WHITE}</w:rPr></w:style>
        <w:style w:styleId="Quiet"><w:basedOn w:val="Base"/></w:style></w:styles>"""
    runs = run(ENGLISH) + run("tiny", '<w:sz w:val="2"/>') + run("x", '<w:rStyle w:val="Quiet"/>')
    reading = read("a.docx", docx(f"<w:p>{runs}</w:p>", {"word/styles.xml": styles}))
    assert reading.text.strip() == ENGLISH and len(reading.flags) == 1


def test_a_document_that_is_all_white_is_not_clean():
    assert "hidden" in refusal("a.docx", docx(f"<w:p>{run(ENGLISH, WHITE)}</w:p>")).message


def test_a_literal_less_than_sign_cuts_nothing_off():
    text = f"x<y and 3 < 5 <b> {ENGLISH}"
    assert read("a.docx", docx(f"<w:p>{run(text)}</w:p>")).text == text


def test_a_pasted_photo_of_a_page_is_read():
    photo = {"word/media/image1.jpg": sample("phone_shadow_exif6.jpg")}
    reading = read("a.docx", docx(f"<w:p>{run('Ravi, class 9')}</w:p>", photo))
    [page] = reading.pages
    assert page.ocr and recall(reading.text[page.start : page.end], ESSAY) >= 0.95


def test_a_name_above_pasted_handwriting_is_not_a_clean_essay():
    data = docx(f"<w:p>{run('Ravi, class 9')}</w:p>", {"word/media/a.png": saved(scribble())})
    assert refusal("a.docx", data).code == "illegible"


def test_a_picture_that_cannot_be_drawn_is_not_passed_over():
    picture = r"{\pict\wmetafile8 " + "01000900" * 900 + "}"
    assert "metafile" in refusal("a.rtf", rf"{{\rtf1 Ravi, class 9{picture}}}").message
    [unread] = read("a.rtf", rf"{{\rtf1 {ENGLISH * 3}{picture}}}").unchecked
    assert unread.code == "unread-page"


def test_rtf_escapes():
    body = rb"{\rtf1\ansi caf\'e9 \{x\} {\uc2\u2332 ??\u2354 ??} \u-10179?\u-8704?{\*\note no}}"
    assert read("a.rtf", body).text == "café {x} जल 😀"


@pytest.mark.parametrize("kind", ["doc", "odt", "rtf", "pdf"])
def test_hindi_has_its_own_size_and_a_colour_shows_only_on_another(kind):
    reading = read(f"sizes.{kind}")
    assert "दिखता हुआ" in reading.text and "whiteonblue" in reading.text
    assert [flag.reason.rpartition(": ")[2] for flag in reading.flags] == ["छिपा आकार blueonblue"]
    # It stands in the header, and in the PDF its spaces are drawn apart from its words.
    assert recall(reading.text, ESSAY.split("\n\n")[3]) >= 0.9


@pytest.mark.parametrize(("behind", "colour", "is_seen"), [(0, "", False), (1, WHITE, True)])
def test_a_picture_hides_what_is_behind_it_and_shows_white_on_it(behind, colour, is_seen):
    anchor = (
        f'<w:r><anchor behindDoc="{behind}"><positionV relativeFrom="paragraph"/><wrapNone/>'
        '<extent cx="6000000" cy="900000"/><pic/></anchor></w:r>'
    )
    reading = read(
        "a.docx", docx(f"<w:p>{run(ENGLISH)}</w:p><w:p>{anchor}{run('xx', colour)}</w:p>")
    )
    assert ("xx" in reading.text, not reading.flags) == (is_seen, is_seen)
