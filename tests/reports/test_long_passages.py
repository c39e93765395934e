import pypdfium2
from hypothesis import given
from hypothesis import strategies as st
from tests.chat.talk import CHESS, FAIR, KITES
from tests.reports.retelling import SENTENCES, keys_of, match_of, pair_of, store
from tests.web.work import checked, finished, new_collection

from milaan_engine.report.parts import PART_CHARACTERS, cut_into_parts
from milaan_engine.results import Span
from milaan_worker.printing import ROW_CHARACTERS, rows_of

runs = st.lists(
    st.tuples(st.sampled_from(["नदी ", " और\n", "जल। "]), st.integers(1, 3000), st.booleans()).map(
        lambda run: [run[0] * run[1], "linked" if run[2] else "plain"]
    ),
    max_size=3,
)


def letters(runs):
    return [(letter, style) for text, style in runs for letter in text]


@given(runs.filter(bool), runs)
def test_a_passage_is_printed_whole_in_rows_of_bounded_length(ours, theirs):
    rows = rows_of(ours, theirs)
    assert letters(run for row in rows for run in row[0]) == letters(ours)
    assert letters(run for row in rows for run in row[1]) == letters(theirs)
    assert all(len(letters(left + right)) < 2 * ROW_CHARACTERS for left, right in rows)


def test_the_pdf_holds_both_sides_of_a_passage_of_many_rows(api):
    text = " ".join(f"{FAIR} Marker{number}." for number in range(30))
    new_collection(api, documents={"long": text})
    export = api.post(f"/api/v1/checks/{checked(api, text)['id']}/exports").json["url"]
    pdf = pypdfium2.PdfDocument(api.get(finished(api, export)["file"]).data)
    printed = "".join(page.get_textpage().get_text_range() for page in pdf)
    assert {printed.count(f"Marker{number}.") for number in range(30)} == {3}


def test_each_part_of_a_match_that_a_quotation_cuts_shows_its_own_words(api):
    text = f"{FAIR} “{KITES}” {CHESS}"
    new_collection(api, documents={"source": text})
    address = f"/api/v1/checks/{checked(api, text)['id']}"
    report = api.patch(f"{address}/exclusions", json={"quotations": True}).json
    assert [passage["match"] for passage in report["passages"]] == [0, 0]
    for number in (1, 2):
        passage = api.get(f"{address}/passages/{number}").json
        assert passage["source"]["text"] == passage["document"]["text"]


@given(st.lists(st.integers(0, 19_990), max_size=30), st.integers(1, 20_000), st.booleans())
def test_parts_hold_every_word_and_link_once_and_the_whole_source(places, length, in_order):
    text = ("नदी का जल। " * 2000)[:length]
    starts = sorted(place % length for place in places)
    theirs = sorted(places) if in_order else places
    links = [[a, a + 1, b, b + 5, "same"] for a, b in zip(starts, theirs, strict=True)]
    parts = cut_into_parts(text, Span(0, length), Span(0, 20_000), links)
    assert "".join(text[slice(*part.span)] for part in parts) == text
    assert [link for part in parts for link in links[part.links]] == links
    shown = set()
    for (start, end), (first, last), own in parts:
        assert end - start < 2 * PART_CHARACTERS
        assert all(start <= a < end and first <= b < last for a, _, b, _, _ in links[own])
        shown.update(range(first, last))
    assert len(shown) == 20_000


def test_a_long_passage_opens_a_part_at_a_time_and_is_exported_whole(api, client, session):
    sentences = [(f"{KITES} Ours{n}.", f"{KITES} Theirs{n}.", SENTENCES[2][2]) for n in range(120)]
    text, source = (" ".join(sentence[side] for sentence in sentences) for side in (0, 1))
    _, documents = new_collection(api, documents={"long": source})
    check = checked(api, text)["id"]
    pairs = [pair_of(text, source, sentence) for sentence in sentences]
    store(session, check, [match_of(*keys_of(session, documents), pairs, basis="passage")])

    def part(number):
        address = f"/reports/{check}?passage=1&part={number}"
        return client.get(address, headers={"X-Requested-With": "fetch"})

    pages = [part(number).text for number in (1, 2, 3)]
    assert "Part 2 of 3" in pages[1] and "Theirs0." not in pages[1]
    assert 'data-part="3"' in client.get(f"/reports/{check}").text
    assert [part(number).status_code for number in (0, 4)] == [200, 200]
    for html in ("".join(pages), api.get(f"/api/v1/checks/{check}/report.html").text):
        # Once in its stretch, and once in its pair.
        assert {html.count(f"Theirs{n}.") for n in range(120)} == {2}
