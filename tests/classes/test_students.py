"""Whose file is whose. No check is run here."""

from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Reading
from milaan_store.classes import intake
from milaan_store.classes.assignments import create_assignment
from milaan_store.classes.groups import find_groups
from milaan_store.classes.roster import submissions_of
from milaan_store.classes.summaries import Overlap
from milaan_store.corpus.documents import NewDocument, add_documents
from milaan_store.imports.operations import submit_import

ASHA = {"author": "Asha"}


def file(name, text="one", **details):
    return Reading(name, text, details)


# The uploads, then how many files and how many students they make.
CASES = {
    "a second download": ([[file("a.zip/07.txt")], [file("a (1).zip/07.txt")]], 1, 1),
    "a roll number's draft": ([[file("07.txt")], [file("07.txt", "two")]], 2, 1),
    "two sections": ([[file("a.zip/07.txt")], [file("b.zip/07.txt", "two")]], 2, 2),
    "everybody's essay": ([[file("essay.txt")], [file("essay.txt", "two")]], 2, 2),
    "equal texts in two folders": ([[file("a/essay.txt"), file("b/essay.txt")]], 2, 2),
    "named drafts": ([[file("asha_draft1.txt"), file("asha-final.pdf", "two")]], 2, 1),
    "a loose file after a ZIP": ([[file("a.zip/asha.txt")], [file("Asha.docx", "two")]], 2, 1),
    "namesakes in folders": ([[file("a/asha.txt"), file("b/asha.txt")]], 2, 2),
    "namesakes with numbers": (
        [[file("f:2", **ASHA, Roll="1")], [file("f:3", **ASHA, Roll="2")]],
        2,
        2,
    ),
    "one roll number in two sections": (
        [[file("f:2", **ASHA, Roll="5"), file("f:3", author="Ravi", Roll="5")]],
        2,
        2,
    ),
    "a roll number that a latecomer repeats": (
        [[file("f:2", **ASHA, Roll="5")], [file("f:3", author="Ravi", Roll="5")]],
        2,
        2,
    ),
    "a roll number with the name in Hindi": (
        [[file("f:2", **ASHA, Roll="5")], [file("f:3", "two", author="आशा झा", Roll="5")]],
        2,
        1,
    ),
    "a name after its number": (
        [[file("x", **ASHA, author_id="1")], [file("asha.txt", "two")]],
        2,
        1,
    ),
    "a form's row that moved": ([[file("f.csv:2", **ASHA)], [file("g.csv:9", **ASHA)]], 1, 1),
    "a form without names": ([[file("f.csv:2"), file("f.csv:3")], [file("f (1).csv:2")]], 2, 2),
}


@pytest.mark.parametrize(("uploads", "files", "students"), CASES.values(), ids=CASES)
def test_files_find_their_students(session, admin, uploads, files, students):
    assignment = create_assignment(session, admin, "Class")
    for readings in uploads:
        intake.take_in(session, assignment, intake.prepare(readings))
    found = submissions_of(session, assignment)
    assert (len(found), len({one.code for one in found})) == (files, students)
    assert len({one.check.name for one in found}) == files


def test_a_plain_document_cannot_take_a_submissions_place(session, admin):
    assignment = create_assignment(session, admin, "Class")
    intake.take_in(session, assignment, intake.prepare([file("asha.txt")]))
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
