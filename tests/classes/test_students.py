"""Whose file is whose. No check is run here."""

from dataclasses import replace
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Reading
from milaan_store.classes import intake
from milaan_store.classes.arrivals import prepare
from milaan_store.classes.assignments import create_assignment
from milaan_store.classes.groups import find_groups
from milaan_store.classes.loading import load_results
from milaan_store.classes.summaries import Overlap
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.imports.operations import submit_import

ASHA = {"author": "Asha"}
TWO = [Reading("a.zip/07.txt", "one"), Reading("a.zip/08.txt", "two")]


def file(name, text="one", **details):
    return Reading(name, text, details)


def row(text="one", **cells):
    return Reading("f.csv:2", text, cells)


# The uploads, then how many files, students and questions they make.
CASES = {
    "a second download": (
        [TWO, [replace(r, name=r.name.replace("a.", "a (1).")) for r in TWO]],
        2,
        2,
        0,
    ),
    "one equal file twice": ([[file("Rain.txt")], [file("Rain.txt")]], 2, 2, 1),
    "two sections": ([[file("a.zip/07.txt")], [file("b.zip/07.txt", "two")]], 2, 2, 0),
    "everybody's essay": ([[file("essay.txt")], [file("essay.txt", "two")]], 2, 2, 0),
    "named drafts": ([[file("asha_draft1.txt"), file("asha-final.pdf", "two")]], 2, 2, 1),
    "a late file in Classroom's way": (
        [
            [file("c.zip/Asha - Rain.txt"), file("c.zip/Ravi - Rain.txt")],
            [file("Asha - Rain.txt", "two")],
        ],
        3,
        3,
        1,
    ),
    "a file's own author": ([[file("a.docx", **ASHA), file("b.docx", "two", **ASHA)]], 2, 2, 0),
    "namesakes with numbers": ([[row(**ASHA, Roll="1")], [row(**ASHA, Roll="2")]], 2, 2, 0),
    "one roll number twice": ([[row(**ASHA, Roll="5"), row(author="Ravi", Roll="5")]], 2, 2, 0),
    "07 and ७": ([[row(**ASHA, Roll="07")], [row("two", author="asha", Roll="७")]], 2, 1, 0),
    "a name in Hindi": ([[row(**ASHA, Roll="5")], [row("two", author="आशा", Roll="5")]], 2, 2, 1),
    "a name after its id": (
        [[file("x", **ASHA, author_id="1")], [file("asha.txt", "two")]],
        2,
        2,
        1,
    ),
    "namesakes with ids": ([[file("x", **ASHA, author_id=n) for n in "12"]], 2, 2, 0),
    "a row that moved": ([[row(**ASHA, Roll="5")], [file("g.csv:9", **ASHA, Roll="5")]], 1, 1, 0),
    "a candidate's number": (
        [[row(t, **{"Candidate name": "A B", "Candidate no": "4"}) for t in "xy"]],
        2,
        1,
        0,
    ),
}


def take_in(session, assignment, readings):
    intake.take_in(
        session, assignment, intake.finished_hand_in(session, assignment), prepare(readings)
    )


@pytest.mark.parametrize(("uploads", "files", "students", "questions"), CASES.values(), ids=CASES)
def test_files_find_their_students(session, admin, uploads, files, students, questions):
    assignment = create_assignment(session, admin, "Class")
    for readings in uploads:
        take_in(session, assignment, readings)
    results = load_results(session, admin, assignment)
    assert (len(results.rows), results.students, len(results.questions)) == (
        files,
        students,
        questions,
    )
    assert len({one.check.name for one in results.rows}) == files


def test_a_plain_document_cannot_take_a_submissions_place(session, admin):
    assignment = create_assignment(session, admin, "Class")
    take_in(session, assignment, [file("asha.txt")])
    with pytest.raises(MilaanError, match="only submissions"):
        add_documents(session, assignment.collection, [NewDocument("asha.txt", "two")])
    with pytest.raises(MilaanError, match="only submissions"):
        submit_import(session, admin, assignment.collection, "asha.txt", BytesIO(b"two"))


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.sampled_from([None, 7]))))
def test_a_group_is_everyone_that_a_chain_of_direct_links_reaches(links):
    overlaps = [(a, b, Overlap(b, via, 50, 0.5)) for a, b, via in links]
    groups = find_groups(overlaps, {number: number for number in range(10)})
    direct = [set(group.members) for group in groups if group.source is None]
    expected = []
    for pair in ({a, b} for a, b, via in links if via is None and a != b):
        joined = pair.union(*(circle for circle in expected if circle & pair))
        expected = [circle for circle in expected if not circle & pair] + [joined]
    assert sorted(map(sorted, direct)) == sorted(map(sorted, expected))
