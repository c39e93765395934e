import csv
import io

import pytest
from tests.reading.samples import ENGLISH, ESSAY, PARAGRAPHS, refusal, sample, xlsx

from milaan_engine.reading import Failure, read_bytes

FORM = [
    ["Timestamp", "आपका नाम *", "Roll", "जल संरक्षण पर निबंध लिखिए"],
    ["2024/07/01 10:00", "रवि", 12, ESSAY.strip()],
    ["2024/07/01 10:05", "Mary", 13, ENGLISH],
]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def texts(name, data):
    return [(o.metadata.get("author"), getattr(o, "text", None)) for o in read_bytes(name, data)]


def test_a_form_export():
    assert texts("a.csv", sample("responses_bom.csv")) == [
        ("छात्र क", ESSAY.strip()),
        ("छात्र ख", PARAGRAPHS[1]),
    ]


@pytest.mark.parametrize("above", [[], [["Class 9 answers"], []]], ids=["plain", "title"])
@pytest.mark.parametrize("kind", [",", ";", "\t", "xlsx"])
def test_every_way_of_saving_gives_the_same_documents(kind, above):
    name, data = ("a.xlsx", xlsx(above + FORM)) if kind == "xlsx" else ("a.csv", b"")
    data = data or as_csv(above + FORM, kind)
    assert texts(name, data) == [("रवि", ESSAY.strip()), ("Mary", ENGLISH)]
    first = next(read_bytes(name, data))
    assert (first.name, first.metadata["Roll"]) == (f"{name}:{2 + len(above)}", "12")


def test_an_archive_keeps_its_ids_and_metadata_and_very_long_cells():
    rows = [["ID", "Headline", "Date", "Text"], ["s1", ENGLISH, "2020-04-01", ESSAY * 200]]
    [story] = read_bytes("a.csv", as_csv(rows))
    assert (story.name, story.text) == ("s1", (ESSAY * 200).strip())
    assert story.metadata == {"title": ENGLISH, "published": "2020-04-01"}


def test_all_of_a_students_answers_are_checked_together():
    rows = [["First name", "Surname", "Q1", "Q2"], ["Ravi", "Jha", PARAGRAPHS[1], PARAGRAPHS[2]]]
    assert texts("a.csv", as_csv(rows)) == [("Ravi Jha", "\n\n".join(PARAGRAPHS[1:3]))]


def test_a_table_without_a_header_loses_no_row():
    assert [
        text for _, text in texts("a.csv", as_csv([[p] for p in PARAGRAPHS[1:]]))
    ] == PARAGRAPHS[1:]


def test_an_empty_answer_and_a_row_with_stray_commas_fail_alone():
    data = f'name,answer\nA,\nB,one, two\nC,"{ENGLISH}"\n'.encode()
    assert texts("a.csv", data) == [("A", None), ("B", None), ("C", ENGLISH)]


def test_a_file_cut_inside_a_cell_says_so():
    first, last = read_bytes("a.csv", sample("responses_bom.csv")[:4001].rpartition(b" ")[0])
    assert first.text == ESSAY.strip()
    assert isinstance(last, Failure) and "cut off" in last.message


def test_a_table_of_marks_is_not_taken_for_essays():
    assert refusal("a.csv", "name,marks\nRavi,7\nMary,9\n").code == "no-text-column"
