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


QUESTION = "Describe a place in your town that you like to visit, and say who looks after it."
A, B, C, D = PARAGRAPHS[1:5]


@pytest.mark.parametrize(
    ("header", "others"),
    [
        (["निबंध लिखिए (शीर्षक)"], []),
        (["Essay / Title"], []),
        (["उत्तर", "पाठ"], ["पाठ 3", "पाठ 4"]),
        (["उत्तर", "पाठ"], [QUESTION] * 2),
        (["Your town", "Task"], [QUESTION] * 2),
        (["Response 1", "Question 1"], [QUESTION, ENGLISH]),
        (["Response 1", "Right answer 1"], [QUESTION, ENGLISH]),
        (["Your town", "Your town [Feedback]"], [QUESTION, ENGLISH]),
    ],
)
@pytest.mark.parametrize("answers", [[A, B], [A, A]], ids=["honest", "copied"])
def test_only_the_answers_count(header, others, answers):
    rows = [["Name", *header]] + [[f"S{n}", answers[n], *others[n : n + 1]] for n in range(2)]
    readings = list(read_bytes("a.csv", as_csv(rows)))
    if answers == [A, A] and header == ["Your town", "Task"]:
        # Nothing tells the question from the copied answer, so neither is dropped.
        assert all(A in reading.text for reading in readings)
    else:
        assert [reading.text for reading in readings] == answers
        assert readings[0].row.answers == header[:1] and not readings[0].unchecked


def test_an_essay_that_most_of_the_class_copied_is_still_their_answer():
    essays = [A] * 6 + [B, C, D]
    rows = [["Name", "Write", "Any doubts?"]]
    rows += [[f"S{n}", essay, f"{ENGLISH} {n}"] for n, essay in enumerate(essays)]
    assert all(e in text for e, (_, text) in zip(essays, texts("a.csv", as_csv(rows)), strict=True))


def test_a_long_column_that_is_left_out_on_a_guess_is_named():
    rows = [["Name", "Write", "Any doubts?"], ["S1", A, ENGLISH], ["S2", A, QUESTION]]
    [doubt] = next(read_bytes("a.csv", as_csv(rows))).unchecked
    assert doubt.code == "unread-column" and '"Write"' in doubt.reason


@pytest.mark.parametrize(
    ("other", "answer"),
    [
        ("Quiz feedback", "Why?"),
        ("Remarks", "Why?"),
        ("पता", "Why?"),
        ("प्रश्न 1", "प्रतिक्रिया 1"),
    ],
)
def test_prose_that_differs_in_each_row_may_still_be_nobodys_answer(other, answer):
    rows = [["Name", other, answer], *([f"S{n}", f"{n} {ENGLISH}", f"{n} {ESSAY}"] for n in "123")]
    assert [one.row.answers for one in read_bytes("a.xlsx", xlsx(rows))] == [[answer]] * 3
