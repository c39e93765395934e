import pytest
from tests.reading.samples import (
    ENGLISH,
    ESSAY,
    KRUTI_DEV,
    KRUTI_DEV_READING,
    read,
    recall,
    refusal,
)


def test_a_news_page_gives_the_article_alone():
    assert read("news_page.html").text == ESSAY.strip()


def test_a_bare_fragment_is_read_whole():
    markup = (
        "<p>पानी <b>जी</b>वन\n है।<br>दूसरी &amp; पंक्ति</p><ul><li>एक<li>दो</ul><script>no</script>"
    )
    assert read("a.html", markup).text == "पानी जीवन है।\nदूसरी & पंक्ति\n\nएक\n\nदो"


@pytest.mark.parametrize(
    "sum_", ["3 < 5", "x<y", "a<b and c is more than d, so c>a", "<3", "p<q = r"]
)
@pytest.mark.parametrize("page", ["<p>{}</p>", "{}", "<nav>menu</nav><article><p>{}</p></article>"])
def test_a_literal_less_than_sign_cuts_nothing_off(page, sum_):
    text = f"{ENGLISH} We know {sum_} here. {ESSAY.splitlines()[2]}"
    assert read("a.html", page.format(text)).text == text


@pytest.mark.parametrize(
    "attribute",
    ['style="display: none"', 'style="color:#FFF"', "hidden", 'class="c1"', 'style="font-size:0"'],
)
@pytest.mark.parametrize("page", ["{}", "<nav>menu</nav><article>{}</article>"])
def test_hidden_text_is_left_out_and_flagged(page, attribute):
    body = f"<p>{ENGLISH} <span {attribute}>padding</span>{ESSAY}</p>"
    reading = read("a.html", "<style>.c1 {color: white}</style>" + page.format(body))
    assert "padding" not in reading.text and recall(reading.text, ESSAY) == 1
    assert [flag.code for flag in reading.flags] == ["hidden-text"]


def test_white_on_a_dark_ground_and_hidden_menus_are_no_trick():
    banner = '<p style="background: navy"><span style="color: white">Rain</span></p>'
    assert read("a.html", banner).text == "Rain"
    page = f"<nav hidden>menu</nav><article><p>{ESSAY}</p></article>"
    assert not read("a.html", page).flags


def test_a_legacy_font_is_converted_by_its_name():
    markup = f'<p><font face="Kruti Dev 010">{KRUTI_DEV}</font> Save Water</p>'
    assert read("a.html", markup).text == f"{KRUTI_DEV_READING} Save Water"


def test_a_page_without_text_is_a_failure():
    assert refusal("a.html", "<html><body><img src=a.png></body></html>").code == "empty"
