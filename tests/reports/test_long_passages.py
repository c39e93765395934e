import pypdfium2
from hypothesis import given
from hypothesis import strategies as st
from tests.chat.talk import CHESS, FAIR, KITES
from tests.web.work import checked, finished, new_collection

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
