import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.reading.samples import ENGLISH, ESSAY, PARAGRAPHS, read, recall, refusal, sample, zipped

from milaan_engine.reading import parts, read_bytes
from milaan_engine.reading.authors import authors_of


def test_a_moodle_export():
    a, b, c, d, e = outcomes = list(read_bytes("class.zip", sample("lms_export.zip")))
    assert [o.metadata["author"] for o in outcomes] == [f"Student {x}" for x in "ABCDE"]
    assert a.name == "class.zip/Student A_101_assignsubmission_file/निबंध.docx"
    assert [recall(reading.text, ESSAY) for reading in (a, b, d)] == [1, 1, 1]
    assert c.text == PARAGRAPHS[1]
    assert e.code == "empty"


def test_entries_can_be_shared_out():
    data = sample("lms_export.zip")
    pieces = [o for e in parts.zip_entries(data) for o in read_bytes("a.zip", data, entries=[e])]
    assert pieces == list(read_bytes("a.zip", data))
    assert parts.zip_entries(sample("lo_noto.docx")) == {}


def test_a_hindi_name_without_the_utf8_flag():
    assert read("zip_no_utf8_flag.zip").name == "zip_no_utf8_flag.zip/निबंध.txt"


def test_names_cannot_climb_out_of_the_archive():
    data = zipped(
        {"../../a.txt": ENGLISH, "/b.txt": ENGLISH, "c\\d.txt": ENGLISH, "./a.txt": "two"}
    )
    assert [o.name for o in read_bytes("z", data)] == [
        "z/a.txt",
        "z/b.txt",
        "z/c/d.txt",
        "z/4/a.txt",
    ]


def test_a_students_own_zip_inside_the_class_keeps_the_name():
    inner = zipped({"Draft - one.txt": ENGLISH})
    reading = read("a.zip", zipped({"रवि झा_7_assignsubmission_file_/work.zip": inner}))
    assert reading.metadata == {"author": "रवि झा", "author_id": "7"}


@pytest.mark.parametrize(
    ("paths", "authors"),
    [
        (["Ravi Jha_7_assignsubmission_file_my_essay.docx"], ["Ravi Jha"]),
        (["jharavi_71_9001_a.docx", "roymary_LATE_72_9002_b.pdf"], ["jharavi", "roymary"]),
        (["Water/Ravi Jha - Water.docx", "Water/मीना - Water.docx"], ["Ravi Jha", "मीना"]),
        (["Water - Ravi.docx", "Water - Mary.docx"], ["Ravi", "Mary"]),
        (["essay - Ravi.pdf", "IMG_1 - Mary.jpg", "IMG_2 - Mary(1).jpg"], ["Ravi", "Mary", "Mary"]),
        (["9A/Ravi/essay.txt", "9A/Mary/essay.txt"], ["Ravi", "Mary"]),
        (["9A/a.txt", "9A/b.txt", "9B/c.txt", "9B/d.txt"], [None] * 4),
        (["9A/a.txt", "9A/b.txt", "9B/c.txt", "late/d.txt"], [None] * 4),
        (["Hobby - Roll 1.txt", "Hobby - Roll 2.txt"], ["Roll 1", "Roll 2"]),
        (["Rain - Ravi.txt", "Rain - 9B Mary.txt"], ["Ravi", "9B Mary"]),
        (["anon_Xk3pQ_9001_a.txt", "LATE_anon_b7Rt2_9003_a.txt"], ["anon", "anon"]),
        (["jha21b_71_9001_a.txt", "group2_72_9002_a.txt"], ["jha21b", "group2"]),
        (["rain_9_1001_ravi.txt", "rain_9_1002_mary.txt"], [None] * 2),
        (["Essay - 1.txt", "Essay - 2.txt"], [None] * 2),
        (["essay_2024_001_a.txt", "essay_2024_002_b.txt", "essay_2024_003_c.txt"], [None] * 3),
    ],
)
def test_the_students_name_comes_from_the_path(paths, authors):
    assert [found.get("author") for found in authors_of(paths)] == authors


def test_a_damaged_or_encrypted_entry_costs_only_itself():
    data = bytearray(zipped({"a.txt": ESSAY, "b.txt": ESSAY, "c.txt": ENGLISH}))
    data[60:70] = bytes(10)
    second = data.index(b"PK\1\2", data.index(b"PK\1\2") + 1)
    data[second + 8] |= 1
    a, b, c = read_bytes("a.zip", bytes(data))
    assert (a.code, b.code, c.text) == ("damaged", "encrypted", ENGLISH)


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_gives_outcomes_and_never_an_exception(changes):
    data = bytearray(zipped({"निबंध.txt": ENGLISH, "b.txt": ENGLISH}))
    for place, byte in changes:
        data[place % len(data)] = byte
    assert len(list(read_bytes("a.zip", bytes(data)))) >= max(
        1, len(parts.zip_entries(bytes(data)))
    )


def test_bad_archives_name_their_cause():
    assert refusal("a.zip", sample("lms_export.zip")[:50_000]).code == "damaged"
    assert refusal("a.zip", zipped({"__MACOSX/._a": "x"})).code == "empty"
    assert "ZIP" in refusal("a.rar", b"Rar!\x1a\x07\0").message


def test_canvas_wrapping_is_not_the_students_text():
    page = f"<html><body><h1>Essay one: Ravi Jha</h1><div><p>{ENGLISH}</p></div></body></html>"
    data = zipped({"jharavi_71_text.html": page, "roymary_72_link.html": page})
    text, link = read_bytes("class.zip", data)
    assert text.text.strip() == ENGLISH.strip()
    assert (link.code, link.metadata["author"]) == ("unsupported", "roymary")
